import { describe, expect, test } from "bun:test";
import { PACK_PATTERNS, PACKS } from "../../../src/recognise/tools/packs";
import { matchWatchlist, type WatchEntry } from "../../../src/recognise/tools/watchlist";

const OWN: WatchEntry[] = [
  { id: "fly-deploy", tool: "fly", command: ["deploy"], unless: ["--build-only"] },
  { id: "fly-secrets", tool: "fly", command: ["secrets", "set"] },
  { id: "release", tool: "make", command: ["release"], unless: ["-n"], includes: ["git-push", "npm-publish"] },
  { id: "release", tool: "make", command: ["tag"], includes: ["git-push"] },
  { id: "any-ship", tool: "ship", command: [], unless: ["--mode=check"] },
  { id: "prod", tool: "site", command: ["up", "--env=prod"] },
  { id: "forced", tool: "site", command: ["-f"] },
  { id: "task", tool: "x", command: ["publish"], anywhere: true },
];

function match(line: string, entries: readonly WatchEntry[]) {
  const [tool, ...args] = line.split(" ");
  return matchWatchlist({ tool, args, cwd: "/shop", env: {} }, entries);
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
    ["fly deploy", "fly-deploy"],
    ["fly --verbose deploy", "fly-deploy"],
    ["fly -a shop --verbose deploy .", "fly-deploy"],
    ["fly --app=shop -- deploy", "fly-deploy"],
    ["fly +beta deploy", "fly-deploy"],
    ["fly -a secrets secrets -a shop set A=1", "fly-secrets"],
    ["fly secrets list set"],
    ["fly logs deploy"],
    ["fly --app=shop logs deploy"],
    ["fly deployments"],
    ["flyctl deploy"],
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
    expect(match(`fly ${"-a secrets ".repeat(50_000)}deploy`, OWN)).toHaveLength(1);
  });
});

describe("unless and help", () => {
  table(OWN, [
    ["fly deploy --build-only"],
    ["fly deploy -a shop --build-only=true"],
    ["fly deploy --build-only=false", "fly-deploy"],
    ["fly deploy --build-only false", "fly-deploy"],
    ["fly deploy --build-only=", "fly-deploy"],
    ["fly deploy --build-only --build-only=0", "fly-deploy"],
    ["fly deploy --build-only --no-build-only", "fly-deploy"],
    ["fly deploy --build-only-later", "fly-deploy"],
    ["fly deploy --image --build-only", "fly-deploy"],
    ["fly deploy -- --build-only", "fly-deploy"],
    ["make -j4 -n release"],
    ["ship --mode check"],
    ["ship --mode=check --mode=real", "any-ship"],
    ["fly deploy --help"],
    ["fly deploy -h"],
    ["fly help deploy"],
    ["ship help"],
    ["fly deploy --help=false", "fly-deploy"],
    ["fly deploy --image --help", "fly-deploy"],
    ["ship -h db.example", "any-ship"],
  ]);
});

test("entries that share an id give one operation, which includes only what they all include", () => {
  const operation = { pattern: "release", directory: "/shop" };
  expect(match("make release", OWN)).toEqual([{ ...operation, includes: ["git-push", "npm-publish"] }]);
  expect(match("make tag release", OWN)).toEqual([{ ...operation, includes: ["git-push"] }]);
});

describe("packs", () => {
  table(PACKS, [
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
  ]);

  test("every pack is a pattern that is off until a rule names it", () => {
    const optional = PACK_PATTERNS.filter((pattern) => pattern.optional);
    expect(new Set(optional.map(({ id }) => id))).toEqual(new Set(PACKS.map(({ id }) => id)));
  });
});
