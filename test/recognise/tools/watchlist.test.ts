import { describe, expect, test } from "bun:test";
import { realWorld } from "../../../src/recognise/real-world";
import { type WatchEntry, withWatchlist } from "../../../src/recognise/tables/watchlist";
import { readCall, tableFor } from "../../../src/recognise/tools/all-tools";

const world = realWorld(() => undefined);

const OWN: WatchEntry[] = [
  { id: "lift-deploy", tool: "lift", command: ["deploy"], unless: ["--build-only"] },
  { id: "lift-secrets", tool: "lift", command: ["secrets", "set"] },
  { id: "release", tool: "make", command: ["release"], unless: ["-n"], includes: ["git-push", "npm-publish"] },
  { id: "release", tool: "make", command: ["tag"], includes: ["git-push"] },
  { id: "any-ship", tool: "ship", command: [], unless: ["--mode=check"] },
  { id: "prod", tool: "site", command: ["up", "--env=prod"] },
  { id: "forced", tool: "site", command: ["-f"] },
  { id: "task", tool: "x", command: ["publish"], anywhere: true },
];

function match(line: string, entries: readonly WatchEntry[]) {
  const [tool, ...args] = line.split(" ");
  const call = { tool, args, cwd: "/shop", env: {} };
  // Without entries, the built-in tables are under test.
  const found = entries.length > 0 ? [] : (readCall(call, world)?.operations ?? []);
  return withWatchlist(found, call, entries, tableFor(tool), world);
}

function table(entries: readonly WatchEntry[], rows: [line: string, ...patterns: string[]][]) {
  for (const [line, ...patterns] of rows) {
    test(`${line} is ${patterns.join(" and ") || "not watched"}`, () => {
      expect(match(line, entries).map(({ pattern }) => pattern)).toEqual(patterns);
    });
  }
}

describe("finding the command", () => {
  table([{ id: "lfs", tool: "git", command: ["lfs", "push"] }], [["git LFS push", "lfs"], ["git lfs PUSH"]]);
  table(OWN, [
    ["lift deploy", "lift-deploy"],
    ["lift --verbose deploy", "lift-deploy"],
    ["lift -a shop --verbose deploy .", "lift-deploy"],
    ["lift --app=shop -- deploy", "lift-deploy"],
    ["lift +beta deploy", "lift-deploy"],
    ["lift -a secrets secrets -a shop set A=1", "lift-secrets"],
    ["lift secrets list set"],
    ["lift logs deploy"],
    ["lift --app=shop logs deploy"],
    ["lift deployments"],
    ["liftctl deploy"],
    ["make -C dir -j4 release", "release"],
    ["make V=1 clean release", "release"],
    ["make help release", "release"],
    ["make release-notes"],
    ["x test publish", "task"],
    ["ship", "any-ship"],
    ["site up --env prod", "prod"],
    ["site --env=prod up", "prod"],
    ["site up --env=test"],
    ["site up -vf", "forced"],
  ]);

  test("a very long command line is read", () => {
    expect(match(`lift ${"-a secrets ".repeat(50_000)}deploy`, OWN)).toHaveLength(1);
  });
});

describe("unless and help", () => {
  table(OWN, [
    ["lift deploy --build-only"],
    ["lift deploy -a shop --build-only=true"],
    ["lift deploy --build-only=false", "lift-deploy"],
    ["lift deploy --build-only false", "lift-deploy"],
    ["lift deploy --build-only=", "lift-deploy"],
    ["lift deploy --build-only --build-only=0", "lift-deploy"],
    ["lift deploy --build-only --no-build-only", "lift-deploy"],
    ["lift deploy --build-only-later", "lift-deploy"],
    ["lift deploy --image --build-only", "lift-deploy"],
    ["lift deploy -- --build-only", "lift-deploy"],
    ["make -j4 -n release"],
    ["ship --mode check"],
    ["ship --mode=check --mode=real", "any-ship"],
    ["lift deploy --help"],
    ["lift deploy -h"],
    ["lift help deploy"],
    ["ship help"],
    ["lift deploy --help=false", "lift-deploy"],
    ["lift deploy --image --help", "lift-deploy"],
    ["ship -h db.example", "any-ship"],
  ]);
});

test("entries that share an id give one operation, which includes only what they all include", () => {
  const operation = { pattern: "release", directory: "/shop" };
  expect(match("make release", OWN)).toEqual([{ ...operation, includes: ["git-push", "npm-publish"] }]);
  expect(match("make tag release", OWN)).toEqual([{ ...operation, includes: ["git-push"] }]);
});

describe("built-in tables", () => {
  table(
    [],
    [
      ["docker --context prod image push acme/shop", "docker-push"],
      ["docker compose -f prod.yml push", "docker-push"],
      ["docker build -t acme/shop --push .", "docker-push"],
      ["docker build -t push ."],
      ["docker run img push --push"],
      ["kubectl --context=prod rollout -n shop restart deploy/web", "kubectl-write"],
      ["kubectl delete pod web --dry-run=none", "kubectl-write"],
      ["kubectl run job --image=img -- sync --dry-run", "kubectl-write"],
      ["kubectl delete pods --all --dry-run=client"],
      ["kubectl -n prod get pod delete"],
      ["kubectl get pod delete-me"],
      ["kubectl auth can-i delete pods"],
      ["kubectl config set current-context prod"],
      ["kubectl rollout status deploy/web"],
      ["helm -n prod del shop", "helm-write"],
      ["helm upgrade shop . --install --dry-run"],
      ["helm plugin install ./diff"],
      ["terraform apply -auto-approve -destroy", "terraform-destroy", "terraform-apply"],
      ["terraform plan -destroy"],
      ["terraform apply -help"],
      ["uv --directory lib publish", "uv-publish"],
      ["uv publish --dry-run"],
      ["uv run publish"],
      ["twine check dist/shop.whl"],
      ["gem pu shop.gem", "gem-push"],
    ],
  );
});

describe("an entry with writes", () => {
  const entries = [
    { id: "acme", tool: "acme", command: [], writes: true, reads: ["audit", "db dump"], unless: ["--plan"] },
    { id: "swarm", tool: "box", command: ["swarm"], writes: true },
  ];
  const reads = `list, users list, get deploy, logs web, db:status, describe-instances, getSite, audit delete, db dump,
    --env prod users list, --verbose show 7, --env prod list, --version, help deploy, users delete --help, users delete -h,
    deploy --plan`;
  const writes = `deploy, frobnicate, users delete list, logs delete, db:reset status, deploy --output list, db load,
    frobnicate --output list, --name list frobnicate, get-or-create, promote status-page, run -- ls, --force delete list`;
  const lines = (list: string) => list.split(/,\s+/).map((words) => `acme ${words}`);
  table(entries, [
    ...lines(reads).map((line): [string] => [line]),
    ...lines(writes).map((line): [string, string] => [line, "acme"]),
    ["acme", "acme"],
    ["box swarm leave", "swarm"],
    ["box swarm list"],
    ["box image prune"],
  ]);
});

test("an entry with a built-in id adds to that pattern, and one call still gets one operation", () => {
  const entries = [{ id: "kubectl-write", tool: "kubectl", command: ["cp|delete"], includes: ["git-push"] }];
  for (const command of ["cp", "delete"]) {
    const call = { tool: "kubectl", args: [command, "--context=eu"], cwd: "/shop", env: {} };
    const found = withWatchlist(readCall(call, world)?.operations ?? [], call, entries, tableFor("kubectl"), world);
    expect(found).toMatchObject([{ pattern: "kubectl-write", target: { name: "eu" }, includes: ["git-push"] }]);
  }
});
