import { describe, expect, test } from "bun:test";
import { inspected } from "../../src/gate/inspect";
import { parseConfig, parseProject } from "../../src/policy/parse";
import { isPatternOn } from "../../src/policy/patterns";
import { applyRules } from "../../src/policy/rules";
import { judgedTarget } from "../../src/policy/targets";
import { ruleWarnings } from "../../src/policy/warnings";
import { secretsInFiles } from "../../src/recognise/leaks";
import { realWorld } from "../../src/recognise/real-world";

const PRESET = { file: "config", protected: ["billing-*"] };
const harm = (kind: string) => [{ kind, text: kind }];
const push = (more = {}) => ({
  pattern: "git-push",
  directory: "/shop",
  remote: { name: "origin", urls: ["git@code.test:acme/shop.git"] },
  destinations: ["refs/heads/vat"],
  ...more,
});
const write = (target: object | undefined, more = {}) => ({
  pattern: "kubectl-write",
  directory: "/shop",
  target,
  ...more,
});

function actionFor(given, rules: object[], more = {}) {
  const operation = { ...given, target: judgedTarget(given, PRESET.protected) };
  const placed = rules.map((rule, index) => ({
    pattern: "*",
    file: "config",
    number: index + 1,
    trusted: true,
    ...rule,
  }));
  const policy = { directories: ["/shop"], insideAgent: false, rules: placed, defaultAction: "prompt", ...more };
  return applyRules(operation, policy).action;
}

describe("harm", () => {
  test.each(["secret", "large-file", "undone", "destroys", "unchecked"])(
    "%s stops the preset and a safe rule",
    (kind) => {
      const actions = (operation) => [
        actionFor(operation, [], { preset: PRESET }),
        actionFor(operation, [{ action: "allow", safe: true }]),
        actionFor(operation, [{ action: "ignore", safe: true }], { defaultAction: "deny" }),
      ];
      expect(actions(push())).toEqual(["allow", "allow", "ignore"]);
      expect(actions(push({ harms: harm(kind) }))).toEqual(["prompt", "prompt", "prompt"]);
    },
  );

  test.each([
    ["secret", { action: "allow" }, false, "allow"],
    ["secret", { action: "allow" }, true, "prompt"],
    ["secret", { action: "ignore" }, true, "prompt"],
    ["secret", { action: "allow", safe: false }, true, "allow"],
    ["large-file", { action: "allow" }, true, "allow"],
  ])("%s under %j, inside an agent: %p, is %s", (kind, rule, insideAgent, action) => {
    expect(actionFor(push({ harms: harm(kind) }), [rule], { insideAgent })).toBe(action);
  });

  test("a default of allow lets it through", () => {
    const more = { insideAgent: true, defaultAction: "allow", preset: PRESET };
    expect(actionFor(push({ harms: harm("secret") }), [{ action: "allow", safe: true }], more)).toBe("allow");
  });

  function searchForEver(world) {
    for (;;) secretsInFiles([import.meta.path], "/", world.checkTime);
  }

  test.each([
    ["fails", () => Promise.reject(new Error("no tarball")), "no tarball"],
    ["never ends", () => new Promise(() => {}), "took more than"],
    ["never gives way to the timer", searchForEver, "took more than"],
    ["waits for a program", (world) => world.git(["60"], { cwd: "/", env: {} }, 60_000), "took more than"],
  ])("an inspection that %s counts as harm", async (_, inspect, cause) => {
    const { harms } = await inspected(
      push({ inspect }),
      realWorld(() => Bun.which("sleep")),
      0.01,
    );
    expect(harms).toEqual([{ kind: "unchecked", text: expect.stringContaining(cause) }]);
  });
});

describe("a target", () => {
  test.each([
    ["prod-eu", true],
    ["db.acme.test/shop_production", true],
    ["arn:aws:eks:eu-west-1:1:cluster/PRD2", true],
    ["shopLive", true],
    ["billing-eu", true],
    ["products", false],
    ["delivery", false],
  ])("%s is protected: %p", (name, expected) => {
    expect(judgedTarget(write({ name }), PRESET.protected)?.protected ?? false).toBe(expected);
    expect(judgedTarget(push({ target: { name } }), PRESET.protected)?.protected).toBeUndefined();
  });

  test("on this machine is free under the preset, even for harm, unless it is protected or a rule asks", () => {
    const local = write({ name: "kind-dev", local: true }, { harms: harm("destroys") });
    expect([
      actionFor(local, [], { preset: PRESET, insideAgent: true }),
      actionFor(local, []),
      actionFor(local, [{ action: "prompt" }], { preset: PRESET }),
      actionFor(write({ name: "kind-prod", local: true }), [], { preset: PRESET }),
    ]).toEqual(["ignore", "prompt", "prompt", "prompt"]);
  });

  test("that cannot be told is never allowed by name, and may be the one that is denied", () => {
    const targets = [{ name: "staging" }, { name: "dev" }, { name: null }];
    const under = (action: string) => targets.map((each) => actionFor(write(each), [{ action, target: "stag*" }]));
    expect(under("allow")).toEqual(["allow", "prompt", "prompt"]);
    expect(under("deny")).toEqual(["deny", "prompt", "deny"]);
  });
});

test("the preset does not free what is unusual", () => {
  expect(actionFor(push({ unusual: "fork is not your own remote" }), [], { preset: PRESET })).toBe("prompt");
});

test("a rule with `agent` applies on one side only", () => {
  const under = (agent: boolean) =>
    [true, false].map((insideAgent) => actionFor(push(), [{ action: "deny", agent }], { insideAgent }));
  expect([under(true), under(false)]).toEqual([
    ["deny", "prompt"],
    ["prompt", "deny"],
  ]);
});

test.each([
  [{ pattern: "*" }, true, false],
  [{ pattern: "ssh-*" }, true, false],
  [{ pattern: "ssh-write" }, true, true],
  [{ pattern: "ssh-write", agent: true }, true, false],
  [{ pattern: "ssh-*", agent: false }, false, true],
  [{ pattern: "ssh-write", untrusted: true }, true, false],
  [{ pattern: "git-push" }, false, false],
])("%j switches a pattern for agents on inside: %p, and outside: %p", (naming, inside, outside) => {
  const isOn = (audience) => isPatternOn({ id: "ssh-write", agentOnly: true }, [naming], audience);
  expect([isOn("inside"), isOn("outside")]).toEqual([inside, outside]);
});

test.each([
  [{ pattern: "kubectl-write", remote: "prod" }, 'use "target"'],
  [{ pattern: "terraform-*", branch: "main" }, 'use "target"'],
  [{ pattern: "gh-pr-merge", lease: true }, 'use "safe"'],
])("%j can never match, and the warning names the right key", (rule, fix) => {
  const sound = { pattern: "*", remote: "origin", lease: true, action: "deny" };
  expect(ruleWarnings([sound, { ...rule, action: "deny" }], "config", [])).toEqual([
    expect.stringMatching(new RegExp(`^rule 2 in config can never match.*${fix}`)),
  ]);
});

test("a rule with a target can never match a watched tool whose target cannot be told", () => {
  const rules = ["acme", "kubectl"].map((pattern) => ({ pattern, target: "prod", action: "deny" }));
  const watch = rules.map(({ pattern }) => ({ id: pattern, tool: pattern, command: [] }));
  expect(ruleWarnings(rules, "config", watch)).toEqual([expect.stringMatching(/^rule 1 .*use "directory"/)]);
});

test.each(["Git-Push", "git-push ", "\u00a0git-push\u200b", "GIT-*"])(
  "a rule for %j is a rule for git-push",
  (pattern) => {
    const text = JSON.stringify({ rules: [{ pattern, branch: "vat ", action: "deny" }], protected: ["demo "] });
    for (const parse of [parseProject, parseConfig]) {
      const config = parse("file", text);
      expect([actionFor(push(), config.rules), config.protected]).toEqual(["deny", ["demo"]]);
    }
  },
);
