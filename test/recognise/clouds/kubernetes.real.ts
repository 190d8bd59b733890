/** The real kubectl against a real API server. scripts/test-clouds installs them and runs this. */
import { expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { type Sandbox, until } from "../../support/sandbox";
import { canRun, linesOf, runApproved, runUnasked, shellWith } from "./real-programs";

/** Both contexts lead to the one server. Under the name `web.acme.test` it counts as a cluster elsewhere. */
const KUBECONFIG = `
current-context: kind-shop
users: [{ name: admin, user: { token: made-up } }]
contexts:
  - { name: kind-shop, context: { cluster: kind, user: admin } }
  - { name: prod-eu, context: { cluster: eu, user: admin, namespace: shop } }
clusters:
  - { name: kind, cluster: { server: "https://127.0.0.1:6443", insecure-skip-tls-verify: true } }
  - { name: eu, cluster: { server: "https://web.acme.test:6443", insecure-skip-tls-verify: true } }`;

const FILES = {
  ".kube/config": KUBECONFIG,
  "tokens.csv": "made-up,admin,1,system:masters\n",
  "work/base/kustomization.yaml": "resources: [blog.yaml]\nconfigMapGenerator: [{ name: texts, literals: [a=b] }]\n",
  "work/base/blog.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: { name: blog }\n",
  "work/eu/kustomization.yaml": "namespace: blog\nnamePrefix: eu-\nresources: [../base]\n",
  "work/k8s/prices.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: prices }\ndata: { vat: '19' }\n",
  "work/k8s/orders.yaml": `apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: orders }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }`,
};

async function withCluster() {
  const box = await shellWith("kubectl", "kube-apiserver", "etcd", "etcdctl");
  for (const [path, content] of Object.entries(FILES)) box.write(path, content);
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  box.write("accounts.key", privateKey.export({ type: "pkcs1", format: "pem" }));
  const servers = [
    "etcd --data-dir etcd --unsafe-no-fsync",
    `kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --token-auth-file tokens.csv
      --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none
      --service-cluster-ip-range 10.0.0.0/24 --service-account-issuer https://localhost
      --service-account-key-file accounts.key --service-account-signing-key-file accounts.key`,
  ];
  for (const server of servers) box.start(server.split(/\s+/), { cwd: box.root, timeout: 900_000 });
  await until(async () => (await box.sh(": </dev/tcp/127.0.0.1/6443")).code === 0);
  await until(async () => (await box.sh("kubectl get --raw /readyz && kubectl get namespace default")).code === 0);
  return box;
}

/** Every key in etcd with the revision of its last change, apart from what the server keeps renewing by itself. */
async function stateOf(box: Sandbox) {
  const { kvs } = JSON.parse((await box.sh("etcdctl get /registry --prefix --keys-only -w json")).out);
  const keys = kvs.map(({ key, mod_revision }) => `${atob(key)} ${mod_revision}`);
  return keys.filter((key: string) => !/^\/registry\/(leases|masterleases|peerserverleases|events)\//.test(key));
}

test.skipIf(!canRun("kubectl", "kube-apiserver", "etcd", "etcdctl"))(
  "kubectl: a local cluster is free, production asks, and what passes there changes nothing (needs Kubernetes and etcd)",
  async () => {
    const box = await withCluster();
    for (const line of linesOf(`
      kubectl create namespace shop
      kubectl -n shop create deployment web --image shop:1
      kubectl create configmap scratch --dry-run=client -o yaml | kubectl apply -f -
      kubectl create namespace scratch && kubectl delete namespace scratch --wait=false
      kubectl config use-context prod-eu
      kubectl --context kind-shop delete configmap scratch`))
      await runUnasked(box, line);

    const asked = async (line: string) => {
      const before = await stateOf(box);
      const question = await runApproved(box, line, async () => expect(await stateOf(box), line).toEqual(before));
      expect(await stateOf(box), line).not.toEqual(before);
      return question;
    };
    expect(await asked("kubectl apply -f k8s")).toMatch(
      /context prod-eu \(namespace shop, protected\)\s+PersistentVolumeClaim orders\s+ConfigMap prices/,
    );
    expect(await asked("kubectl apply -k eu")).toMatch(/Namespace blog\s+ConfigMap eu-texts in namespace blog/);
    expect(await runUnasked(box, "kubectl -n blog get configmaps -o name")).toContain("configmap/eu-texts-");
    expect(await asked("sed s/19/21/ k8s/prices.yaml | kubectl apply -f -")).toContain("ConfigMap prices");
    expect(await runUnasked(box, "kubectl get configmap prices -o jsonpath={.data.vat}")).toBe("21");
    for (const line of linesOf(`
      kubectl scale deploy/web --replicas 2
      kubectl set image deploy/web shop=shop:2
      kubectl rollout restart deploy/web
      kubectl label deploy web tier=front --dry-run=none
      kubectl create secret generic db --from-literal note=quiet-value`))
      await asked(line);
    expect((await box.sh("grep -rl quiet-value ~/.tollgate/audit.log ~/.tollgate/requests")).out).toBe("");

    const before = await stateOf(box);
    for (const line of linesOf(`
      kubectl get all,configmaps,secrets -A
      kubectl describe deploy web
      kubectl events
      kubectl explain deployment.spec
      kubectl api-resources
      kubectl cluster-info
      kubectl auth can-i delete pods
      kubectl auth whoami
      kubectl rollout history deploy/web
      kubectl rollout status deploy/web --watch=false
      kubectl wait --for=create deploy/web
      kubectl kustomize eu
      kubectl diff -f k8s || [ $? = 1 ]
      kubectl apply -f k8s --dry-run=server
      kubectl apply view-last-applied configmap prices
      kubectl delete namespace shop --dry-run=server
      kubectl delete -k eu --dry-run=client
      kubectl scale deploy/web --replicas 9 --dry-run=server
      kubectl set env deploy/web --list
      kubectl label deploy web --list
      kubectl label --local -f k8s/prices.yaml tier=back -o yaml
      kubectl delete deploy web --help`)) {
      await runUnasked(box, line);
      expect(await stateOf(box), line).toEqual(before);
    }

    // A rule for the cluster lets an ordinary change through, but not the loss of data.
    box.config({ preset: "recommended", rules: [{ pattern: "kubectl-write", safe: true, action: "allow" }] });
    expect((await box.sh("kubectl delete -f k8s/prices.yaml")).code).toBe(0);
    expect(await asked("kubectl delete --wait=false -f - < k8s/orders.yaml")).toContain("deletes a volume");
    expect(await asked("kubectl delete --wait=false -k eu")).toContain("deletes a namespace");
  },
);
