import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { installed, Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId, waitingPush, withNotifier } from "../support/waiting";

const PUSH = "git push origin main";
const AGENT = { env: { CLAUDE_CODE_SESSION_ID: "one" } };

/** Leaves a request that nothing waits for. */
async function gaveUp(box: Sandbox, line = PUSH) {
  expect((await box.sh(line, AGENT)).code).toBe(75);
  return pendingId(box);
}

function backdate(box: Sandbox, id: string, hours: number) {
  const file = join(box.home, "requests", `${id}.json`);
  const time = new Date(Date.now() - hours * 3_600_000).toISOString();
  box.write(file, box.read(file).replace(/"time":"[^"]+"/g, `"time":"${time}"`));
}

describe("while the command waits", () => {
  test("approve lets it run", async () => {
    const box = await withNotifier();
    const { id, done } = await waitingPush(box, AGENT);
    expect(await box.json("pending")).toMatchObject([
      { id, binary: "git", args: ["push", "origin", "main"], pattern: "git-push", cwd: box.work, agent: "claude" },
    ]);
    expect((await box.tollgate("approve", id)).code).toBe(0);
    expect(await done).toMatchObject({ code: 0, err: expect.stringContaining(`request ${id}`) });
    expect(box.log()).toMatchObject([{ decision: "allowed-once", channel: "cli", agent: "claude" }]);
  });

  test("deny passes its reason on", async () => {
    const box = await withNotifier();
    const { id, done } = await waitingPush(box);
    await box.tollgate("deny", id, "--reason", "open a pull request");
    expect(await done).toMatchObject({ code: 77, err: expect.stringContaining("Reason: open a pull request") });
    expect(box.pushed()).toBe(false);
  });

  test("it is logged as unanswered, however often the hang-up comes", async () => {
    const box = await withNotifier();
    const { child, done } = await waitingPush(box);
    const hangUps = setInterval(() => child.kill("SIGHUP"), 1);
    await done.finally(() => clearInterval(hangUps));
    expect([box.decisions(), box.pushed()]).toEqual([["unanswered"], false]);
  });

  test("after wait_seconds it gives up and the request stays", async () => {
    const box = await withNotifier({ wait_seconds: 0.2 });
    const id = await gaveUp(box);
    expect((await box.tollgate("pending")).out).toContain(`${id}  git [push origin main]`);
  });

  test("retries join one request, and one of them gets the approval", async () => {
    const box = await withNotifier();
    const waiters = [1, 2, 3].map(() => box.sh(PUSH));
    await until(async () => (await box.sh("ls ~/.tollgate/live")).out.match(/^waiter\.\w+\.\d+$/gm)?.length === 3);
    expect(await box.json("pending")).toHaveLength(1);
    await box.tollgate("approve", await pendingId(box));
    expect((await Promise.all(waiters)).map(({ code }) => code).sort()).toEqual([0, 75, 75]);
  });

  test("of two answers at once, one counts", async () => {
    const box = await withNotifier();
    for (let round = 0; round < 5; round++) {
      const { id, done } = await waitingPush(box);
      const [yes, no] = await Promise.all([box.tollgate("approve", id), box.tollgate("deny", id)]);
      expect([yes.code, no.code].sort()).toEqual([0, 1]);
      expect((await done).code).toBe(yes.code === 0 ? 0 : 77);
    }
  });

  test("an answer from elsewhere ends the question on the terminal", async () => {
    const box = await installed();
    const end = new Terminal(box).enter(PUSH);
    await box.tollgate("approve", await pendingId(box));
    expect(await end()).toBe(0);
  });

  test("approve --session covers the agent's other and later commands, and not another agent's", async () => {
    const box = await withNotifier();
    const { id, done } = await waitingPush(box, AGENT);
    const other = box.sh("git push origin main:other", AGENT);
    await until(async () => (await box.json("pending")).length === 2);
    await box.tollgate("approve", "--session", id);
    expect([(await done).code, (await other).code, (await box.sh("git push", AGENT)).code]).toEqual([0, 0, 0]);
    expect(await box.json("pending")).toEqual([]);
    box.config({});
    expect((await box.sh("git push", { env: { CLAUDE_CODE_SESSION_ID: "two" } })).code).toBe(75);
  });

  test("a killed shim's command runs only when it is approved and issued again", async () => {
    const box = await withNotifier();
    const { id, done, child } = await waitingPush(box);
    child.kill("SIGKILL");
    await done;
    await box.tollgate("approve", id);
    expect(box.pushed()).toBe(false);
    expect((await box.sh(PUSH)).code).toBe(0);
  });

  test("watch asks in a second terminal, and drops a question that is answered elsewhere", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    terminal.enter("tollgate watch");
    await terminal.see("Watching");
    const first = await waitingPush(box, AGENT);
    await terminal.see("asked by claude\n  y: once");
    await terminal.see("n <why>)\ntollgate: allow git [push origin main]? [y/n/a]");
    await box.tollgate("deny", first.id);
    await terminal.see("answered elsewhere");
    const second = await waitingPush(box, AGENT);
    await terminal.see("[y/n/a]", 2);
    terminal.type("y\r");
    expect((await second.done).code).toBe(0);
    expect(box.log().at(-1).channel).toBe("watch");
  });
});

test.each([
  ["gh pr merge 7", "merge pull request 7 → origin (code.test/acme/shop)"],
  ["gh -R other/shop release create v1", "create release v1 → github.com/other/shop"],
  ["npm publish", "shop@1.2.0 → npm/shop (tag latest)"],
  ["git push origin :old", "delete old → origin (code.test/acme/shop)"],
])("the request for %s says what it acts on", async (line, what) => {
  const box = await installed();
  for (const tool of ["gh", "npm"]) box.script(tool, "");
  await box.install();
  box.write("work/package.json", '{"name": "shop", "version": "1.2.0"}');
  box.git("remote", "set-url", "origin", "https://me:s3cret@code.test/acme/shop.git");
  await box.sh(line);
  expect((await box.json("pending"))[0].context).toContain(`  ~/work  ${what}`);
});

describe("a late approval", () => {
  test("lets exactly that command run, once", async () => {
    const box = await installed();
    await box.tollgate("approve", await gaveUp(box));
    for (const line of [`${PUSH} --no-verify`, `${PUSH}:other`]) expect((await box.sh(line)).code).toBe(75);
    expect((await box.sh(PUSH, AGENT)).code).toBe(0);
    expect((await box.sh(PUSH, AGENT)).code).toBe(75);
  });

  test.each([
    ["other commits", (box: Sandbox) => box.commit("Slip one in")],
    ["another URL", (box: Sandbox) => box.git("remote", "set-url", "origin", `${box.root}/other.git`)],
  ])("does not cover %s", async (_, change) => {
    const box = await installed();
    await box.tollgate("approve", await gaveUp(box));
    change(box);
    expect((await box.sh(PUSH)).code).toBe(75);
  });

  test("does not outrank a rule that says deny", async () => {
    const box = await installed();
    await box.tollgate("approve", await gaveUp(box));
    box.config({ rules: [{ pattern: "git-push", action: "deny" }] });
    expect((await box.sh(PUSH)).code).toBe(77);
  });

  test("lasts an hour, and a request a day", async () => {
    const box = await installed();
    const id = await gaveUp(box);
    await box.tollgate("approve", id);
    backdate(box, id, 1.1);
    const next = await gaveUp(box);
    backdate(box, next, 25);
    expect(await box.json("pending")).toEqual([]);
    expect((await box.tollgate("approve", next)).code).toBe(1);
  });

  test("cannot be given to a request that a newer one replaced", async () => {
    const box = await installed();
    const old = await gaveUp(box);
    box.commit("One more");
    expect(await gaveUp(box)).not.toBe(old);
    expect((await box.tollgate("approve", old)).code).toBe(1);
  });

  test("with --run runs the command in its directory", async () => {
    const box = await installed();
    expect((await box.sh(`cd /; tollgate approve --run ${await gaveUp(box)}`)).code).toBe(0);
    expect(box.pushed()).toBe(true);
    expect(box.decisions()).toEqual(["unanswered", "allowed-once"]);
  });

  test("with --run runs nothing if the commits have changed or a credential was masked", async () => {
    const box = await installed();
    const id = await gaveUp(box);
    box.commit("Slip one in");
    expect((await box.tollgate("approve", "--run", id)).code).toBe(1);
    await box.tollgate("deny", await pendingId(box));
    const masked = await gaveUp(box, "git -c 'http.extraHeader=Authorization: x' push");
    expect((await box.tollgate("approve", "--run", masked)).err).toContain("credentials");
    expect(box.git("ls-remote", "origin")).not.toContain(box.git("rev-parse", "HEAD"));
  });

  test("with --run, an agent's command meets the gate although the person's own would not", async () => {
    const box = new Sandbox();
    box.script("aws", 'echo "$AWS_PROFILE" >> ~/ran');
    box.config({ preset: "recommended" });
    await box.install();
    const asAgent = () => box.sh("AI_AGENT=test AWS_PROFILE=staging aws s3 rb s3://shop");
    await asAgent();
    const id = await pendingId(box);
    const approve = (profile: string) => new Terminal(box).run(`AWS_PROFILE=${profile} tollgate approve ${id} --run`);
    expect([await approve("prod"), box.read("ran")]).toEqual([1, ""]);
    expect([await approve("staging"), (await asAgent()).code, box.read("ran")]).toEqual([0, 75, "staging\n"]);
  });

  test("is listed until it is used, and --run then runs it", async () => {
    const box = await installed();
    const id = await gaveUp(box);
    await box.tollgate("approve", id);
    expect((await box.tollgate("pending")).out).toContain(
      `${id}  git [push origin main]  approved just now, not yet used`,
    );
    expect(await box.json("pending")).toEqual([]);
    expect([(await box.tollgate("approve", id, "--run")).code, box.pushed()]).toEqual([0, true]);
    expect((await box.tollgate("pending")).out).toBe("No pending requests.\n");
    expect((await box.tollgate("approve", id, "--run")).code).toBe(1);
  });

  test.each([
    ["a rule ignores the person's own", [{ pattern: "git-push", agent: false, action: "ignore" }], "", "allowed-once"],
    ["a rule allows the person's own", [{ pattern: "git-*", agent: false, action: "allow" }], "", "allowed-once"],
    ["the person's terminal is paused", [], "tollgate pause;", "allowed-paused"],
    ["the person has TOLLGATE=off", [], "TOLLGATE=off", "unanswered"],
  ])("is used up by --run also where %s", async (_, rules, before, lastLogged) => {
    const box = await installed();
    box.config({ rules });
    const id = await gaveUp(box);
    expect([await new Terminal(box).run(`${before} tollgate approve ${id} --run`), box.pushed()]).toEqual([0, true]);
    expect(box.decisions().at(-1)).toBe(lastLogged);
    expect((await box.tollgate("pending")).out).toBe("No pending requests.\n");
  });

  test.each([
    ["has lost its effect", (text: string) => text.replace(/"effect":"\w+",/, "")],
    ["has a misspelt key", (text: string) => text.replace('"effect"', '"effdct"')],
  ])("covers no other push if its file %s", async (_, damage) => {
    const box = await installed();
    await box.tollgate("approve", await gaveUp(box, "git push origin main:other"));
    const [file] = new Bun.Glob("permissions/once/*.json").scanSync({ cwd: box.home, absolute: true });
    box.write(file, damage(box.read(file)));
    expect([(await box.sh(PUSH)).code, box.pushed()]).toEqual([75, false]);
  });

  test("covers the same push in other words", async () => {
    const box = await installed();
    await box.tollgate("approve", await gaveUp(box));
    expect((await box.sh("git push -q origin HEAD", AGENT)).code).toBe(0);
  });

  test("is void if it is dated in the future", async () => {
    const box = await installed();
    const id = await gaveUp(box);
    await box.tollgate("approve", id);
    backdate(box, id, -0.1);
    expect((await box.sh(PUSH)).code).toBe(75);
  });

  test.each(["approve", "watch"])("in %s comes with an offer to run the command", async (name) => {
    const box = await installed();
    await gaveUp(box);
    const terminal = new Terminal(box);
    terminal.enter(`tollgate ${name}`);
    await terminal.see("[y/n/a]");
    terminal.type("y\r");
    await terminal.see("Run git [push origin main] now? [y/n]");
    expect(box.pushed()).toBe(false);
    terminal.type("y\r");
    await until(() => box.pushed());
    expect(box.decisions()).toEqual(["unanswered", "allowed-once"]);
  });

  test.each([
    ["amended", "git commit --amend --allow-empty -qm Other"],
    [
      "pruned",
      "git reset -q --hard HEAD~; git reflog expire --expire=now --all; rm .git/ORIG_HEAD; git gc -q --prune=now",
    ],
  ])("is not offered for a commit that was %s", async (_, line) => {
    const box = await installed();
    const id = await gaveUp(box);
    expect((await box.json("pending"))[0].stale).toBeUndefined();
    await box.sh(line);
    expect(await box.json("pending")).toMatchObject([{ stale: true }]);
    expect(await box.tollgate("approve", id)).toMatchObject({ code: 1, err: expect.stringContaining("stale") });
    const terminal = new Terminal(box);
    await terminal.run("tollgate approve");
    terminal.enter("tollgate watch");
    await terminal.see("(stale: its commits are gone)", 2);
    expect(terminal.text()).not.toContain("[y/n/a]");
  });

  test.each([
    "tollgate exec -- ./node_modules/.bin/vercel --prod",
    "PATH=~/.tollgate/bin:$PWD/node_modules/.bin:$PATH vercel --prod",
  ])("with --run runs the very program of `%s`", async (line) => {
    const box = await installed();
    box.script("vercel", "echo another");
    box.script(`${box.work}/node_modules/.bin/vercel`, "echo its own");
    await box.install();
    const { code, out } = await box.tollgate("approve", "--run", await gaveUp(box, line));
    expect([code, out.split("\n").at(-2)]).toEqual([0, "its own"]);
    expect(box.decisions()).toEqual(["unanswered", "allowed-once"]);
  });

  test("without an id is asked for on a terminal, and is an error without one", async () => {
    const box = await installed();
    const id = await gaveUp(box);
    expect(await box.tollgate("approve")).toMatchObject({ code: 1, out: expect.stringContaining(id) });
    expect(await new Terminal(box).answer("tollgate approve --run", "y\r")).toBe(0);
    expect(box.pushed()).toBe(true);
  });
});

test("a late refusal is logged, once", async () => {
  const box = await installed();
  await box.tollgate("deny", await gaveUp(box), "--reason", "not today");
  expect(box.log().slice(1)).toMatchObject([
    { args: ["push", "origin", "main"], decision: "denied", channel: "cli", agent: "claude", reason: "not today" },
  ]);
});

describe("inside an agent", () => {
  test("approve, watch and trust are refused", async () => {
    const box = await installed();
    const id = await gaveUp(box);
    for (const words of [`approve ${id}`, `popup ${id}`, "watch", "trust"]) {
      expect(await box.sh(`tollgate ${words}`, AGENT)).toMatchObject({
        code: 1,
        err: expect.stringContaining("only a person"),
      });
    }
    expect(await pendingId(box)).toBe(id);
  });

  test.each(["off", "pause", "clear-logs --yes", "uninstall", "install --preset branches"])(
    "%s asks first, whatever the rules say",
    async (words) => {
      const box = await installed();
      box.config({ default_action: "allow", rules: [{ pattern: "*", action: "allow" }] });
      expect((await box.sh(`tollgate ${words}`, AGENT)).code).toBe(1);
      expect(JSON.parse((await box.sh("tollgate status --json", AGENT)).out)).toMatchObject({
        state: "ENABLED",
        rules: [{ pattern: "*" }],
        pending: [{ pattern: "tollgate-admin" }],
        audit_entries: 1,
      });
    },
  );

  test("an approved `off` runs once and grants nothing", async () => {
    const box = await installed();
    await box.sh("tollgate off", AGENT);
    await box.tollgate("approve", "--session", await pendingId(box));
    expect((await box.sh("tollgate off", AGENT)).code).toBe(0);
    expect((await box.sh("tollgate on; tollgate off", AGENT)).code).toBe(1);
  });

  test("its private terminal is no channel", async () => {
    const box = await installed();
    box.script("gemini", 'GEMINI_CLI=1 "$@"; exit');
    const terminal = new Terminal(box);
    expect(await terminal.run(`gemini ${PUSH}`)).toBe(75);
    expect(terminal.text()).not.toContain("[y/n/a]");
  });

  test("a variable left over in a person's terminal locks nobody out", async () => {
    const box = await installed();
    const id = await gaveUp(box, "git push origin main:other");
    // Whatever runs the tests may itself be an agent, so the shell leaves its ancestors as a tmux server does.
    box.script("person", `tollgate approve ${id}; ${PUSH}; echo "ended $?"`);
    const orphan = `if (fork) { wait; sleep 60 } elsif ($middle = $$ and fork) { exit } else { select undef, undef, undef, 0.02 while getppid == $middle; exec @ARGV }`;
    const terminal = new Terminal(box, ["perl", "-e", orphan, "person"], AGENT);
    await terminal.see(`Approved ${id}`);
    await terminal.see("[y/n/a]");
    terminal.type("y\r");
    await terminal.see("ended 0");
  });
});

describe("a terminal that is not the command's to read", () => {
  test("a background job is neither stopped nor asked about there", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    expect(await terminal.run(`${PUSH} & wait %1`)).toBe(75);
    expect(terminal.text()).not.toContain("[y/n/a]");
  });

  test("under a full-screen program no keys are taken", async () => {
    const box = await withNotifier();
    const terminal = new Terminal(box);
    const end = terminal.enter(`bash -c 'stty -icanon; ${PUSH}; head -c 2 > ../keys; stty icanon'`);
    const id = await pendingId(box);
    terminal.type("y\r");
    await box.tollgate("deny", id);
    await end();
    expect(box.read("keys")).toBe("y\n");
    expect(box.pushed()).toBe(false);
  });
});
