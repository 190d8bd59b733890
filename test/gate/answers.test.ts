/** The answers that are remembered, the reason that goes with a no, and the commands for rules. */
import { describe, expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseAnswer } from "../../src/ask/answers";
import { approved, arrange, exitOf, onBranch, questionOf } from "../remote/team";
import { installed, type Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId, waitingPush, withNotifier } from "../support/waiting";

const AGENT = { env: { CLAUDE_CODE_SESSION_ID: "one" } };
const PRESET = { preset: "recommended" };

/** With a kubectl that notes its calls, and contexts on servers that are never contacted. */
async function withCluster(config: object = PRESET) {
  const box = await onBranch(config);
  box.script("kubectl", 'echo "$*" >> ~/ran');
  const names = ["staging", "qa", "prod-eu"];
  const clusters = names.map((name) => ({ name, cluster: { server: `https://${name}.acme.test` } }));
  const contexts = names.map((name) => ({ name, context: { cluster: name } }));
  box.write(".kube/config", JSON.stringify({ "current-context": "staging", clusters, contexts }));
  return box.install();
}

const scale = (context: string) => `kubectl --context ${context} scale deploy web --replicas 2`;
const rulesIn = (box: Sandbox) => JSON.parse(box.read(".tollgate/config.json")).rules;

test.each([
  [" Always ", { choice: "always" }],
  ["r", { choice: "rest" }],
  ["n rebase on Ada's first", { choice: "deny", reason: "rebase on Ada's first" }],
  ["No, open a PR", { choice: "deny", reason: "open a PR" }],
  ["now", undefined],
  ["y but not main", undefined],
])("%j is read as %j", (line, answer) => expect(parseAnswer(line)).toEqual(answer));

describe("always", () => {
  test("adds the narrowest rule, which holds in another session and never covers harm", async () => {
    const box = await onBranch(PRESET, "git checkout -q main; change a");
    const terminal = new Terminal(box);
    expect(await terminal.answer("git push", "always\r")).toBe(0);
    expect(terminal.text()).toContain("why: main is a protected branch");
    expect(terminal.text()).toContain("Added rule 1: Allow pushes to main on ~/remote.git, unless they would do harm.");
    expect(rulesIn(box)).toEqual([
      { pattern: "git-push", target: "~/remote.git", branch: "main", safe: true, action: "allow" },
    ]);
    box.env.TOLLGATE_SESSION = "two";
    await arrange(box, "change b");
    expect([await exitOf(box, "git push"), await exitOf(box, "git push origin main:develop")]).toEqual([0, 75]);
    await arrange(
      box,
      `echo 'TOKEN=${["ghp", "Zq8Lm3Xv7Rt1Yb5Nc9Kd2Wf6Hs4Jp0Ug8Ea3"].join("_")}' >.env; git add .env; git commit -qm Env`,
    );
    expect(await questionOf(box, "git push")).toMatch(/^ {2}! .*\.env/);
  });

  test("is not offered for a protected target, or where a prompt rule would win", async () => {
    const box = await withCluster({ ...PRESET, rules: [{ pattern: "kubectl-write", target: "qa", action: "prompt" }] });
    for (const [context, cause] of [
      ["prod-eu", "prod-eu is a protected target"],
      ["qa", "would win"],
    ]) {
      await questionOf(box, scale(context));
      const { id } = (await box.json("pending")).at(-1);
      const refused = { code: 1, err: expect.stringContaining(cause) };
      expect(await box.tollgate("approve", id, "--always")).toMatchObject(refused);
      expect(await box.tollgate("allow", id)).toMatchObject(refused);
    }
    expect(rulesIn(box)).toHaveLength(1);
  });

  test("is limited to the repository where the target cannot be told", async () => {
    const box = await onBranch({ watch: [{ id: "ship", tool: "ship" }] });
    box.script("ship", "");
    await box.install();
    await questionOf(box, "ship");
    await box.tollgate("approve", await pendingId(box), "--always");
    expect(rulesIn(box)).toEqual([{ pattern: "ship", target: null, directory: "~/work", safe: true, action: "allow" }]);
    expect([await exitOf(box, "ship now"), await exitOf(box, "cd ~; ship")]).toEqual([0, 75]);
  });

  test("for a cluster that cannot be told does not cover one that can", async () => {
    const box = await withCluster();
    await questionOf(box, "KUBECONFIG=~/none kubectl scale deploy web --replicas 2");
    await box.tollgate("allow", box.log()[0].id);
    expect(rulesIn(box)).toMatchObject([{ target: null, directory: "~/work" }]);
    expect([await exitOf(box, "KUBECONFIG=~/none kubectl delete pod web"), await exitOf(box, scale("qa"))]).toEqual([
      0, 75,
    ]);
  });

  test("is still a yes where the rule cannot be written, and says so", async () => {
    const box = await onBranch();
    const terminal = new Terminal(box);
    const end = terminal.enter("git push");
    await terminal.see("[y/n/a]");
    mkdirSync(join(box.home, "locks/config"));
    terminal.type("always\r");
    expect(await end()).toBe(0);
    expect(terminal.text()).toContain("no rule was added");
  });
});

test("an answer that is not offered is told from a typing mistake", async () => {
  const box = await withCluster();
  const terminal = new Terminal(box);
  const end = terminal.enter(scale("prod-eu"));
  await terminal.see("[y/n/a]");
  terminal.type("always\r");
  await terminal.see("That answer is not offered here. Type y, b, a or n");
  await terminal.see("[y/n/a]", 2);
  terminal.type("n\r");
  expect(await end()).toBe(77);
});

test("a question about harm says that no key remembers it, and its refusal names the harm", async () => {
  const key = ["ghp", "_", "x7Kq2Lm9Vb4Rt6Yw1Zc8Nd3Hf5Jg0Ps2UeAi"].join("");
  const box = await onBranch(PRESET, `echo ${key} >token; git add token; git commit -qm Token; change more`);
  const harm = `Harm: sends a GitHub token in token, line 1 (commit ${box.git("rev-parse", "--short=7", "HEAD~")})`;
  const unanswered = await box.sh("git push origin vat:main", AGENT);
  expect(unanswered.err).toContain(`${harm}\n  Removing the secret in a later commit is not enough`);
  expect(unanswered.err).toContain("Take the steps above only when your user asks");
  expect(unanswered.err).not.toContain(key);
  const terminal = new Terminal(box);
  await terminal.answer("git push origin vat:main", "n take it out\r");
  expect(terminal.text()).toContain("why: it may do harm, and main is a protected branch");
  expect(terminal.text().replace(/\s+/g, " ")).toContain(
    "always: run this one, and allow later pushes to main on origin, for good, unless those do harm",
  );
  expect(terminal.text()).toContain(harm);
  const [reset, unstage, commit] = [...unanswered.err.matchAll(/`(git [^`]+)`/g)].map(([, command]) => command);
  await arrange(box, `${reset}; ${unstage.replaceAll("<file>", "token")}; ${commit} -m More`);
  expect(await exitOf(box, "git push origin vat")).toBe(0);
  expect(box.git("-C", box.remote, "ls-tree", "--name-only", "vat")).toBe(".gitignore\nmore\nrates");
});

test("a question about a whole table says which deletions a key would remember", async () => {
  const box = await installed();
  box.config(PRESET);
  box.script("psql", "");
  await box.install();
  await box.sh("psql -h db.acme.test shop -c 'truncate leads'", AGENT);
  const terminal = new Terminal(box);
  await terminal.answer("tollgate approve", "n\r");
  expect(terminal.text().replace(/\s+/g, " ")).toContain("for good, unless those drop or empty a table");
});

test("the push that was answered with always is not counted as a use of the new rule", async () => {
  const box = await installed();
  await new Terminal(box).answer("git push", "always\r");
  expect(await box.json("rules")).toMatchObject([{ used: 0 }]);
});

test.each([
  ["at once", (box: Sandbox) => new Terminal(box).answer("git push", "y\r")],
  ["later", (box: Sandbox) => approved(box, "git push")],
])("the id of a request that was answered %s finds its log entry", async (_, answer) => {
  const box = await installed();
  await answer(box);
  const { id, request } = box.log().at(-1);
  expect(request).toMatch(/^[0-9a-f]{6}$/);
  // An answered request is kept only for a short while.
  await box.sh("rm ~/.tollgate/requests/*.json");
  expect((await box.tollgate("show", request)).out).toContain(id);
  expect((await box.tollgate("undo", request, "--dry-run")).out).toContain("main");
  expect((await box.tollgate("allow", request)).out).toContain("Added rule 1");
});

test("a grant for a push that needed a look at the remote does not report that the push has changed", async () => {
  const box = await withNotifier(PRESET);
  box.git("tag", "-am", "Release", "v1");
  const { done } = box.start([join(box.bin, "git"), "push", "--follow-tags"]);
  await box.tollgate("approve", await pendingId(box), "--session");
  expect(await done).toMatchObject({ code: 0, err: expect.stringContaining("the user approved it") });
  expect(box.log()).toMatchObject([{ decision: "allowed-session", channel: "cli" }]);
});

test("allow for a request that has stopped waiting takes it off the list", async () => {
  const box = await onBranch();
  await questionOf(box, "git push");
  expect((await box.tollgate("allow", await pendingId(box))).out).toContain("Issue the command again");
  expect([await box.json("pending"), await exitOf(box, "git push")]).toEqual([[], 0]);
});

test("a question without details says what kind of command it is about", async () => {
  const box = await onBranch(PRESET);
  box.script("gh", "");
  expect(await questionOf(box, "gh api -X PUT repos/acme/shop/collaborators/ada")).toContain(
    "It counts as gh-access: changing",
  );
});

test("b covers one cluster, and an a for staging does not cover production", async () => {
  const box = await withCluster();
  const terminal = new Terminal(box);
  expect(await terminal.answer(scale("staging"), "b\r")).toBe(0);
  expect(terminal.text()).toContain("b: kubectl writes on staging, this session");
  expect([await exitOf(box, "kubectl delete pod web"), await exitOf(box, scale("qa"))]).toEqual([0, 75]);
  expect(await terminal.answer(scale("qa"), "a\r")).toBe(0);
  expect(await questionOf(box, scale("prod-eu"))).toContain("why: prod-eu is a protected target");
});

describe("r", () => {
  test("covers the rest of the script, up to a protected target, and only while it runs", async () => {
    const box = await withCluster();
    const steps = [scale("staging"), scale("qa"), "git push -q origin vat:refs/tags/v1", scale("prod-eu")];
    box.write("work/Makefile", `deploy:\n${steps.map((step) => `\t@${step}\n`).join("")}`);
    const terminal = new Terminal(box);
    const end = terminal.enter("make deploy");
    await terminal.see("r: the rest of make deploy");
    await terminal.see("[y/n/a]");
    terminal.type("r\r");
    await terminal.see("prod-eu scale deploy web --replicas 2]? [y/n/a]");
    terminal.type("n\r");
    expect(await end()).toBe(2);
    expect(box.decisions()).toEqual(["allowed-once", "allowed-once", "allowed-once", "denied"]);
    expect(await exitOf(box, scale("qa"))).toBe(75);
  });

  test("does not cover a publish that a later step includes", async () => {
    const box = await withCluster({ ...PRESET, watch: [{ id: "ship", tool: "ship", includes: ["npm-publish"] }] });
    box.script("ship", "npm publish");
    box.script("npm", "");
    await box.install();
    box.write("work/Makefile", `deploy:\n\t@${scale("qa")}\n\t@ship\n`);
    const terminal = new Terminal(box);
    const end = terminal.enter("make deploy");
    await terminal.see("[y/n/a]");
    terminal.type("r\r");
    await terminal.see("allow npm [publish]? [y/n/a]");
    expect(terminal.text()).toContain("your yes to the rest of the script does not cover this step");
    expect(terminal.text().match(/r: the rest of/g)).toHaveLength(1);
    terminal.type("n\r");
    expect(await end()).toBe(2);
  });

  test("is no answer outside a script", async () => {
    const box = await onBranch();
    await questionOf(box, "git push");
    const { code, err } = await box.tollgate("approve", await pendingId(box), "--rest");
    expect([code, err]).toEqual([1, expect.stringContaining("not a step of a package script")]);
  });
});

describe("an agent", () => {
  test("gets the reason of a no as its instruction, and is not told to stop", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    terminal.enter("tollgate watch");
    await terminal.see("Watching");
    const { done } = await waitingPush(box, AGENT);
    await terminal.see("[y/n/a]");
    terminal.type("n Rebase on hers first\r");
    const { code, err } = await done;
    expect([code, err]).toEqual([77, expect.stringContaining("\n  Reason: Rebase on hers first\n")]);
    expect(err).not.toMatch(/stop/i);
    expect(box.log()).toMatchObject([{ decision: "denied", reason: "Rebase on hers first" }]);
    const { out } = await box.tollgate("show");
    expect(out).toContain("asked because: no rule allows pushes here");
  });

  test("is told that it was approved", async () => {
    const box = await withNotifier();
    const { id, done } = await waitingPush(box, AGENT);
    await box.tollgate("approve", id);
    expect((await done).err).toContain("tollgate: the user approved it");
  });

  test("can list the rules, but neither add nor remove one", async () => {
    const box = await onBranch({ rules: [{ pattern: "gh-pr-merge", action: "deny" }] });
    await questionOf(box, "git push");
    for (const words of [`allow ${await pendingId(box)}`, "rules --remove 1"]) {
      expect(await box.sh(`tollgate ${words}`, AGENT)).toMatchObject({
        code: 1,
        err: expect.stringContaining("only a person"),
      });
    }
    expect((await box.sh("tollgate rules", AGENT)).out).toContain("1  Refuse merges (never used)");
    expect(rulesIn(box)).toHaveLength(1);
  });
});

test("allow adds the rule for a log entry once, rules counts its uses, and --remove leaves the config as it was", async () => {
  const box = await onBranch();
  const before =
    '\ufeff{\r\n\t// café\r\n\t"rules": [\r\n\t\t{ "pattern": "gh-*", "action": "deny" }, // no gh\r\n\t],\r\n}\r\n';
  box.write(".tollgate/config.json", before);
  await questionOf(box, "git push");
  const [{ id }] = box.log();
  expect((await box.json("allow", id)).added).toMatchObject([{ number: 2, branch: "vat" }]);
  expect((await box.json("allow", id)).added).toEqual([]);
  await box.sh("git push; git push");
  expect(await box.json("rules")).toMatchObject([{ used: 0 }, { number: 2, used: 2 }]);
  expect((await box.tollgate("rules", "--remove", "3")).err).toContain("has 2 rules");
  expect((await box.json("rules", "--remove", "2")).removed).toMatchObject({ branch: "vat" });
  expect(box.read(".tollgate/config.json")).toBe(before);
});

test.each([
  ["git push -f origin vat:main", "always: force pushes to main on origin"],
  ["git push origin :vat", "always: deletions of vat on origin"],
])("the answers to `%s` say that they would allow more than a plain push", async (line, offer) => {
  const terminal = new Terminal(await onBranch({}));
  expect(await terminal.answer(line, "n\r")).toBe(77);
  expect(terminal.text()).toContain(offer);
});
