/** Where the commands of the built-in tables go, and what they destroy. */
import { describe, expect, test } from "bun:test";
import { realWorld } from "../../../src/recognise/real-world";
import { readCall } from "../../../src/recognise/tools/all-tools";
import { commandLine } from "../../support/project";
import { Sandbox } from "../../support/sandbox";

function kubeconfig(current: string | undefined, servers: Record<string, string>) {
  const names = Object.keys(servers);
  return Bun.YAML.stringify({
    "current-context": current,
    contexts: names.map((name) => ({ name, context: { cluster: `${name}-cluster`, namespace: "shop" } })),
    clusters: names.map((name) => ({ name: `${name}-cluster`, cluster: { server: servers[name] } })),
  });
}

const FILES = {
  ".kube/config": kubeconfig("kind-dev", {
    "kind-dev": "https://127.0.0.1:40123",
    "prod-eu": "https://eu.acme.test",
    minikube: "https://192.168.49.2:8443",
    office: "https://192.168.1.9:6443",
    "kind-of-real": "https://real.acme.test",
  }),
  "work/first.yaml": kubeconfig(undefined, { edge: "https://edge.acme.test" }),
  "work/second.yaml": kubeconfig("edge", { edge: "https://localhost:6443" }),
  "work/data.yaml": "kind: Service\n---\napiVersion: v1\nkind: PersistentVolumeClaim\n",
  "work/web.yaml": "kind: Deployment\n",
  "work/infra/.terraform/environment": "staging\n",
  "work/fly.toml": 'app = "shop"\n',
  "work/wrangler.jsonc": '{ "name": "shop", /* The Worker. */ }',
  "work/.firebaserc": '{ "projects": { "default": "shop-dev", "live": "shop-live" } }',
  "work/pyproject.toml": '[project]\nname = "shop"\n',
};

function operationOf(line: string) {
  const box = new Sandbox();
  for (const [path, content] of Object.entries(FILES)) box.write(path, content);
  const { command, env } = commandLine(line);
  const call = { tool: command[0], args: command.slice(1), cwd: box.work, env: { ...box.env, ...env } };
  const [operation] =
    readCall(
      call,
      realWorld(() => undefined),
    )?.operations ?? [];
  return { ...operation, name: operation.target?.name?.replace(/^.*\/work/, "work") ?? null };
}

describe("targets", () => {
  test.each([
    ["kubectl apply -f web.yaml", "kind-dev", true],
    ["kubectl --context prod-eu apply -f web.yaml", "prod-eu", false],
    ["kubectl apply --context=kind-dev --context=prod-eu", "prod-eu", false],
    ["kubectl run job --context prod-eu -- sync --context kind-dev", "prod-eu", false],
    ["kubectl apply --context minikube", "minikube", true],
    ["kubectl apply --context office", "office", false],
    ["kubectl apply --context kind-of-real", "kind-of-real", false],
    ["kubectl apply --context kind-missing", "kind-missing", false],
    ["kubectl apply --server https://eu.acme.test", "eu.acme.test", false],
    ["kubectl apply -shttps://eu.acme.test", "eu.acme.test", false],
    ["kubectl apply --cluster prod-eu-cluster", "prod-eu-cluster", false],
    ["KUBECONFIG=first.yaml:missing:second.yaml kubectl apply", "edge", false],
    ["KUBECONFIG=first.yaml kubectl apply --kubeconfig second.yaml", "edge", true],
    ["KUBECONFIG=first.yaml kubectl apply", null, false],
    ["helm upgrade shop .", "kind-dev", true],
    ["HELM_KUBECONTEXT=prod-eu helm upgrade shop .", "prod-eu", false],
    ["HELM_KUBECONTEXT=prod-eu helm upgrade shop . --kube-context kind-dev", "kind-dev", true],
    ["helm push shop.tgz oci://charts.acme.test/shop", "charts.acme.test/shop", false],
    ["terraform apply", "work", false],
    ["terraform -chdir=infra apply", "work/infra:staging", false],
    ["TF_WORKSPACE=prod tofu -chdir=infra apply", "work/infra:prod", false],
    ["docker push acme/shop:1.2", "acme/shop", false],
    ["docker buildx build -t localhost:5000/shop:1 --push .", "localhost:5000/shop", false],
    ["fly deploy", "shop", false],
    ["FLY_APP=other fly deploy -a blog", "blog", false],
    ["fly apps destroy blog", "blog", false],
    ["wrangler deploy --env production", "shop-production", false],
    ["firebase deploy", "shop-dev", false],
    ["firebase deploy -P live", "shop-live", false],
    ["supabase db push --db-url postgres://app:a/b@db.acme.test/shop", "db.acme.test/shop", false],
    ["uv publish", "pypi/shop", false],
    ["twine upload --repository-url https://me:pw@pkg.acme.test/ dist/blog-1.0.tar.gz", "pkg.acme.test/blog", false],
    ["gem push shop-web-1.2.0.gem", "rubygems/shop-web", false],
  ])("%s goes to %s", (line, name, local) => {
    const found = operationOf(line);
    expect([found.name, found.target?.local ?? false]).toEqual([name, local]);
  });

  test.each([
    ["kubectl apply", "namespace shop"],
    ["kubectl -nblog apply", "namespace blog"],
    ["kubectl delete pods --all -A", "all namespaces"],
    ["HELM_NAMESPACE=blog helm uninstall web", "namespace blog"],
  ])("%s shows %s", (line, details) => {
    expect(operationOf(line).target?.details).toBe(details);
  });
});

test.each([
  ["kubectl delete namespace shop", true],
  ["kubectl -n shop delete ns/shop", true],
  ["kubectl delete --cascade orphan pod,pvc --all", true],
  ["kubectl delete pod/web persistentvolumes.v1./data", true],
  ["kubectl delete -f data.yaml", true],
  ["kubectl delete -f web.yaml", false],
  ["kubectl delete pod ns", false],
  ["kubectl delete -n pv pod web", false],
  ["kubectl apply -f data.yaml", false],
  ["terraform destroy", true],
  ["tofu apply --destroy", true],
  ["terraform apply -auto-approve -var a=1 -var-file prod.tfvars", true],
  ["TF_CLI_ARGS_apply=-auto-approve terraform apply", true],
  ["terraform apply -auto-approve saved.tfplan", false],
  ["terraform apply -auto-approve=false", false],
  ["terraform apply", false],
  ["supabase db reset --linked", true],
])("whether %s destroys something is %p", (line, destroys) => {
  expect(operationOf(line).harms?.map(({ kind }) => kind) ?? []).toEqual(destroys ? ["destroys"] : []);
});
