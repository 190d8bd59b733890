/** What a question says that kubectl, helm and gh would change, and what happens when that cannot be found out. */
import { describe, expect, test } from "bun:test";
import { inspected } from "../../src/gate/inspect";
import { preview } from "../../src/gate/preview";
import { realWorld } from "../../src/recognise/real-world";
import { readCall } from "../../src/recognise/tools/all-tools";
import { readData } from "../../src/recognise/tools/project";
import { commandLine } from "../support/project";
import { Sandbox } from "../support/sandbox";

const object = (kind: string, name: string, namespace?: string) =>
  Bun.YAML.stringify({ kind, metadata: { name, namespace } }, null, 2);
const NAMESPACE = object("Namespace", "shop");

const FILES = {
  ".kube/config": "current-context: staging\ncontexts: [{ name: staging, context: { namespace: blog } }]",
  "work/web.yaml": `---\n${object("Deployment", "web")}\n---\n${object("Service", "web")}\n---\n`,
  "work/windows.yaml": `\ufeff${NAMESPACE.replaceAll("\n", "\r\n")}`,
  "work/list.json": JSON.stringify({ kind: "List", items: [{ kind: "PersistentVolumeClaim" }] }, null, "\t"),
  "work/binding.yaml": "kind: RoleBinding\nsubjects:\n- kind: Namespace\n",
  "work/secret.yaml": `${object("Secret", "db", "shop")}\nstringData: { note: quiet-value }`,
  "work/broken.yaml": "kind: [quiet-value",
  "work/k8s/job.yml": object("Job", "seed", "shop"),
  "work/k8s/README.md": NAMESPACE,
  "work/k8s/data/volume.yaml": object("PersistentVolumeClaim", "orders"),
  "work/base/kustomization.yaml": "resources: [../web.yaml, shop.yaml]",
  "work/base/shop.yaml": NAMESPACE,
  "work/eu/kustomization.yaml": "namespace: eu\nnamePrefix: eu-\nresources: [../base]\nsecretGenerator: [name: db]",
  "work/eu/unused.yaml": object("PersistentVolume", "old"),
  "work/remote/kustomization.yaml": "resources: [https://git.acme.test/base]",
  "work/loop/kustomization.yaml": "resources: [., .]",
};

function project() {
  const box = new Sandbox();
  for (const [path, content] of Object.entries(FILES)) box.write(path, content);
  return box;
}

function operationOf(line: string, box = project()) {
  const { command } = commandLine(line);
  const world = realWorld(() => undefined);
  const [operation] = readCall(
    { tool: command[0], args: command.slice(1), cwd: box.work, env: box.env },
    world,
  ).operations;
  return { operation, world };
}

/** The lines of the question, without the directory at the start of the first. */
function linesOf(line: string) {
  const { operation, world } = operationOf(line);
  return preview([operation], world, false, []).lines.map((each) => each.replace(/^ {2}\S+ {2}/, "").trim());
}

describe("kubectl", () => {
  test.each([
    ["apply -f web.yaml", "apply → context staging (namespace blog)", "Deployment web", "Service web"],
    ["apply -f secret.yaml", "apply → context staging (namespace shop)", "Secret db in namespace shop"],
    ["apply -f k8s", "apply → context staging (namespace shop)", "Job seed in namespace shop"],
    ["apply -f 'k8s/*.yml'", "apply → context staging (namespace shop)", "Job seed in namespace shop"],
    [
      "create -Rf k8s",
      "create → context staging (namespaces blog, shop)",
      "PersistentVolumeClaim orders",
      "Job seed in namespace shop",
    ],
    [
      "apply -k eu",
      "apply → context staging (namespace eu)",
      "Deployment eu-web in namespace eu",
      "Service eu-web in namespace eu",
      "Namespace eu",
      "Secret eu-db in namespace eu",
    ],
    [
      "apply -f broken.yaml",
      "apply → context staging (namespace blog)",
      "Not all of its objects are known, because broken.yaml is not valid YAML or JSON.",
    ],
    ["delete ns shop", "delete ns shop → context staging"],
    ["-n shop set env deploy/web NOTE=quiet-value", "set env deploy/web → context staging (namespace shop)"],
  ])("%s", (line, ...lines) => {
    expect(linesOf(`kubectl ${line}`)).toEqual(lines);
  });

  test.each([
    ["delete -f windows.yaml", ["destroys"]],
    ["delete -f web.yaml,list.json", ["destroys"]],
    ["replace --force -f list.json", ["destroys"]],
    ["delete -R -f k8s", ["destroys"]],
    ["delete -k eu", ["destroys"]],
    ["delete -f k8s", []],
    ["delete -f binding.yaml", []],
    ["delete -f missing.yaml", []],
    ["replace -f list.json", []],
    ["apply -f https://git.acme.test/web.yaml", []],
    ["delete -f https://git.acme.test/web.yaml", ["unchecked"]],
    ["delete -f /dev/fd/63", ["unchecked"]],
    ["delete -f broken.yaml", ["unchecked"]],
    ["delete -k remote", ["unchecked"]],
    ["delete -k loop", ["unchecked"]],
  ])("the harms of %s are %p", (line, kinds) => {
    expect(operationOf(`kubectl ${line}`).operation.harms.map(({ kind }) => kind)).toEqual(kinds);
  });

  test("an approval depends on what the files hold", () => {
    const box = project();
    const before = operationOf("kubectl apply -k eu", box).operation.covers;
    box.write("work/web.yaml", `${FILES["work/web.yaml"]}# Changed.`);
    expect(operationOf("kubectl apply -k eu", box).operation.covers).not.toBe(before);
  });
});

test.each([
  ["helm upgrade --install --force shop ./chart -n shop", "upgrade release shop to chart ./chart"],
  ["helm install db acme/postgres --version 1.2", "install chart acme/postgres 1.2 as release db"],
  ["helm install -g ./chart", "install chart ./chart as a release"],
  ["helm rollback shop 3", "roll release shop back to revision 3"],
  ["helm --kube-context staging uninstall shop blog", "uninstall releases shop, blog"],
  ["gh run rerun 42", "rerun workflow run 42"],
  ["gh run rerun 42 --failed", "rerun the failed jobs of workflow run 42"],
  ["gh workflow run deploy.yml --ref main", "run workflow deploy.yml on main"],
  ["gh pr review 7 --approve", "approve pull request 7"],
  ["gh pr comment https://github.com/acme/shop/pull/7 -b Done", "comment on pull request 7"],
  ["gh pr ready", "mark the pull request as ready"],
  ["gh issue create -t Typo", "create an issue"],
  ["gh secret set DEPLOY_KEY", "set secret DEPLOY_KEY"],
  ["gh cache delete --all", "delete every cache"],
  ["gh release upload v1.2.0 shop.zip", "upload files to release v1.2.0"],
  ["gh repo edit acme/shop --visibility public", "edit repository acme/shop, making it public"],
])("%s is put as: %s", (line, words) => {
  const [what, where] = linesOf(line)[0].split(" → ");
  expect(what).toBe(words);
  if (line.startsWith("helm")) expect(where).toMatch(/^context staging \(namespace (shop|blog)\)$/);
});

describe("under a rule that allows whatever does no harm", () => {
  async function allowed() {
    const box = project();
    for (const tool of ["kubectl", "tofu"]) box.script(tool, 'echo "$1" >> ~/ran; [ "$3" != - ] || cat');
    const rules = ["kubectl-write", "tofu-apply"].map((pattern) => ({ pattern, safe: true, action: "allow" }));
    box.config({ rules, wait_seconds: 0 });
    return box.install();
  }

  test("piped manifests arrive whole, and a namespace among them is asked about", async () => {
    const box = await allowed();
    expect(await box.sh("cat web.yaml | kubectl delete -f -")).toMatchObject({ code: 0, out: FILES["work/web.yaml"] });
    expect((await box.sh("cat web.yaml base/shop.yaml | kubectl delete -f -")).code).toBe(75);
    const [{ context }] = await box.json("pending");
    expect(context.join("\n")).toMatch(/! deletes a namespace.*\n +Namespace shop\n.*Deployment web/s);
  });

  test.each([
    ["kubectl delete -f stalled", "stalled cannot be read beforehand"],
    ["kubectl delete -f - <>stalled", "its standard input did not end within 2 seconds"],
    ["tofu apply stalled", "stalled is not a regular file"],
  ])("`%s` with a pipe that stays silent is asked about", async (line, why) => {
    const box = await allowed();
    expect([(await box.sh(`mkfifo stalled; ${line}`)).code, box.read("ran")]).toEqual([75, ""]);
    expect(box.log()[0].operations[0].harms).toEqual([{ kind: "unchecked", text: expect.stringContaining(why) }]);
  });
});

describe("the time limit", () => {
  const OUT_OF_TIME = [{ kind: "unchecked", text: expect.stringContaining("took more than") }];

  test("a plan that takes too long to show counts as harm", async () => {
    const box = project();
    box.script("tofu", "exec sleep 2");
    box.write("work/next.tfplan", "a plan");
    const { operation, world } = operationOf("tofu apply next.tfplan", box);
    expect((await inspected(operation, world, 0.1)).harms).toEqual(OUT_OF_TIME);
  });

  test("so does an inspection that takes the lack of time for a broken file, and finds nothing", async () => {
    const { operation, world } = operationOf("kubectl apply");
    function inspect(limited) {
      while (typeof readData(import.meta.path, String, limited) === "string");
      return {};
    }
    expect((await inspected({ ...operation, inspect }, world, 0.01)).harms).toEqual(OUT_OF_TIME);
  });

  test("a question whose details fail is still put, and says so", () => {
    const { operation, world } = operationOf("kubectl delete ns shop");
    const { harms, lines } = preview([{ ...operation, describe: () => world.readFile("/") }], world, false, []);
    expect([harms.length, lines.at(-1)]).toEqual([1, expect.stringContaining("could not be found out")]);
  });
});
