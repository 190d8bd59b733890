/** A yes covers what the question showed, and nothing else. */
import { describe, expect, test } from "bun:test";
import { anywhereScope, exactScope, placeScope, restScope } from "../../src/policy/grants";
import { covers } from "../../src/policy/permissions";
import { protectedRefs } from "../../src/policy/presets";
import { judgedTarget } from "../../src/policy/targets";
import { onBranch } from "../remote/team";
import { BINARY, installed, REAL_GIT } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId } from "../support/waiting";

function candidate(given: object, ruling = { action: "prompt", insists: false }) {
  const bare = { pattern: "kubectl-write", directory: "/shop", repository: "/shop", ...given };
  const operation = { ...bare, target: judgedTarget(bare, []) };
  const effect = () => JSON.stringify({ ...given, harms: undefined });
  return { operation, ruling, words: () => "", effect, protectedRefs: () => protectedRefs(operation, []) };
}
const on = (name: string | null, more = {}) => candidate({ target: { name }, ...more });
const push = (branch: string) =>
  candidate({ pattern: "git-push", remote: { urls: ["/remote"] }, destinations: [`refs/heads/${branch}`] });
const harm = (text: string) => ({ harms: [{ kind: "destroys", text }] });
const coverage = (scope, candidates) => candidates.map((each) => covers(scope, each));

describe("the scope of", () => {
  test("y is one effect, with the harm that was shown", () => {
    const scope = exactScope(on("dev", harm("drops a")));
    const others = [on("dev", harm("drops a")), on("dev"), on("dev", harm("drops b")), on("staging")];
    expect(coverage(scope, others)).toEqual([true, true, false, false]);
  });

  test("y holds no secret that stood in the harm", () => {
    const key = ["ghp", "Zq8Lm3Xv7Rt1Yb5Nc9Kd2Wf6Hs4Jp0Ug8Ea3"].join("_");
    const operation = on("dev", harm(`overwrites every token with ${key}`));
    expect(JSON.stringify(exactScope(operation))).not.toContain(key);
    expect(covers(exactScope(operation), operation)).toBe(true);
  });

  test("b is one pattern on one target, from any repository, and without harm", () => {
    const others = [
      on("dev", { repository: "/other" }),
      on("staging"),
      on(null),
      on("dev", { pattern: "helm-write" }),
      on("dev", harm("drops a")),
    ];
    expect(coverage(placeScope(on("dev").operation), others)).toEqual([true, false, false, false, false]);
  });

  test.each([{ name: null }, { name: "default", implicit: true }])(
    "b for the target %j is one repository",
    (target) => {
      const others = [candidate({ target }), candidate({ target, repository: "/other" }), on("staging"), on("prod")];
      expect(coverage(placeScope(candidate({ target }).operation), others)).toEqual([true, false, false, false]);
    },
  );

  test("a is any target, but no protected one that was not shown", () => {
    const others = [on("staging"), on("prod-eu"), on("prod-us")];
    expect(coverage(anywhereScope(on("dev")), others)).toEqual([true, false, false]);
    expect(coverage(anywhereScope(on("prod-eu")), others)).toEqual([true, true, false]);
  });

  test("r is any ordinary step, and the protected places that were shown", () => {
    const scope = restScope([on("prod-eu"), push("develop")]);
    const covered = [on("staging"), on("prod-eu", { pattern: "helm-write" }), push("vat"), push("develop")];
    expect(coverage(scope, covered)).toEqual(covered.map(() => true));
    const stopped = [
      on("prod-us"),
      push("main"),
      on("staging", harm("drops a")),
      candidate({}, { action: "prompt", insists: true }),
      candidate({}, { action: "deny", insists: false }),
      ...["gh-pr-merge", "npm-publish", "twine-upload", "gem-push", "unknown"].map((pattern) => candidate({ pattern })),
    ];
    expect(coverage(scope, stopped)).toEqual(stopped.map(() => false));
    expect(covers(restScope([push("*")]), push("*"))).toBe(false);
  });
});

describe("a yes to a script", () => {
  async function answerBoth(box, second: string) {
    const terminal = new Terminal(box);
    const end = terminal.enter("npm run -s ship");
    await terminal.see("[run -s ship]? [y/n/a]");
    terminal.type("y\r");
    await terminal.see(`${second}? [y/n/a]`);
    terminal.type("n\r");
    return end();
  }

  test("covers the branch that was shown, and no other", async () => {
    const box = await onBranch({}, "change more");
    box.write("work/package.json", JSON.stringify({ scripts: { ship: `${REAL_GIT} push origin vat && sh sync.sh` } }));
    box.write("work/sync.sh", "git push origin vat:main");
    expect(await answerBoth(box, "[push origin vat:main]")).toBe(77);
    expect(box.pushed("vat")).toBe(true);
    expect(box.git("ls-remote", "origin", "main")).not.toContain(box.git("rev-parse", "vat"));
  });

  test("covers the merge that was shown, and no other", async () => {
    const box = await installed();
    const gh = box.script("gh", 'echo "$*" >> ~/ran');
    await box.install();
    box.write("work/package.json", JSON.stringify({ scripts: { ship: `${gh} pr merge 1 && sh more.sh` } }));
    box.write("work/more.sh", "gh pr merge 2");
    expect(await answerBoth(box, "[pr merge 2]")).toBe(77);
    expect(box.read("ran").match(/pr merge .*/g)).toEqual(["pr merge 1"]);
  });
});

test.each(["npm_config_registry=http://127.0.0.1:1/staging", "npm_config_tag=beta"])(
  "an approval of a publish with %s is not one for a plain publish",
  async (variable) => {
    const box = await installed();
    box.script("npm", "");
    box.write("work/package.json", '{"name": "shop", "version": "1.2.0"}');
    await box.sh(`${variable} npm publish`);
    await box.run([BINARY, "approve", await pendingId(box)]);
    expect([(await box.sh("npm publish")).code, (await box.sh(`${variable} npm publish`)).code]).toEqual([75, 0]);
  },
);

test("a yes to a runner does not cover another push that ends up in the same process", async () => {
  const box = await onBranch({}, "change more");
  box.script("npm", "exec git push origin vat:main");
  box.write("work/package.json", JSON.stringify({ scripts: { ship: `${REAL_GIT} push origin vat && sh sync.sh` } }));
  await box.sh("npm run ship");
  await box.tollgate("approve", await pendingId(box));
  expect((await box.sh("npm run ship")).code).toBe(75);
  expect(box.decisions()).toEqual(["unanswered", "allowed-once", "unanswered"]);
});

test("pending asks git no more often for many requests than for one", async () => {
  const box = await installed();
  await box.sh("git push");
  const id = await pendingId(box);
  box.script("git", `echo >> ~/calls; exec ${REAL_GIT} "$@"`);
  await box.json("pending");
  const callsForOne = box.read("calls").length;
  const request = box.read(`.tollgate/requests/${id}.json`);
  for (let index = 0; index < 50; index++)
    box.write(`.tollgate/requests/a${index}.json`, request.replace(id, `a${index}`));
  expect(await box.json("pending")).toHaveLength(51);
  expect([callsForOne, box.read("calls").length]).toEqual([2, 4]);
});
