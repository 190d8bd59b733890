import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { commandText } from "../../src/ask/question";
import { PUSH, QUESTION } from "../support/run";
import { installed, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId, waitingPush, withNotifier } from "../support/waiting";

describe("when what started a waiting command ends", () => {
  async function killShellOf(line: string) {
    const box = await withNotifier();
    const { child } = box.start(["bash", "-c", line]);
    const id = await pendingId(box);
    child.kill("SIGKILL");
    await child.exited;
    expect((await box.tollgate("approve", id)).code).toBe(0);
    await until(() => box.read("told").includes("the program that started it ended"));
    expect([box.pushed(), box.decisions()]).toEqual([false, ["unanswered"]]);
    expect((await box.sh(PUSH)).code).toBe(0);
  }

  test("a command whose shell was killed does not run, and its request stays", () =>
    killShellOf(`${PUSH} 2>../told; true`));

  test.skipIf(process.platform !== "linux")("nor does one further down (needs /proc)", () =>
    killShellOf(`sh -c '${PUSH} 2>../told; true'; true`),
  );

  test.each([`${PUSH} &`, `(${PUSH}; true) &`, `nohup sh -c '${PUSH}; true' &`])("`%s` still runs", async (line) => {
    const box = await withNotifier();
    const { child } = box.start(["bash", "-c", `exec &>/dev/null; ${line} until [ -e ../go ]; do sleep 0.05; done`]);
    const id = await pendingId(box);
    box.write("go", "");
    await child.exited;
    await box.tollgate("approve", id);
    await until(() => box.log().length);
    expect(box.decisions()).toEqual(["allowed-once"]);
  });

  test("so does a job that a person's shell has left behind", async () => {
    const box = await withNotifier();
    const terminal = new Terminal(box);
    const end = terminal.enter("bash --norc");
    terminal.type(`${PUSH} & disown\r`);
    const id = await pendingId(box);
    terminal.type("exit\r");
    await end();
    await box.tollgate("approve", id);
    await until(() => box.log().length);
    expect(box.decisions()).toEqual(["allowed-once"]);
  });
});

describe("Ctrl-Z at a question", () => {
  test("keeps no other from being asked, and fg asks it again", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    terminal.type(`${PUSH}:other\r`);
    await terminal.see("[y/n/a]");
    terminal.type("\x1a");
    await terminal.see("Stopped");
    expect(await terminal.answer(PUSH, "y\r")).toBe(0);
    expect(terminal.text()).toContain("1 more waits\n");
    expect(await terminal.answer("fg", "n\r")).toBe(77);
  });

  test("does not keep the desktop from the next", async () => {
    const box = await installed();
    delete box.env.SSH_CONNECTION;
    box.script("osascript", `case "$*" in *main:other*) echo Allow once;; *) echo >~/up; exec sleep 20;; esac`);
    const { child } = await waitingPush(box);
    await until(() => box.read("up"));
    child.kill("SIGSTOP");
    expect((await box.sh(`${PUSH}:other`)).code).toBe(0);
    child.kill("SIGCONT");
    child.kill("SIGTERM");
  });

  test("in watch makes it no channel, until fg", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    terminal.type("tollgate watch\r");
    await terminal.see("Watching");
    terminal.type("\x1a");
    await terminal.see("Stopped");
    expect((await box.sh(PUSH)).err).toContain("no terminal or other place");
    terminal.type("fg\r");
    await terminal.see(QUESTION);
  });
});

describe("a refusal", () => {
  test("speaks to an agent only where one may be reading", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    await terminal.answer(PUSH, "n\r");
    box.config({ default_action: "deny" });
    await terminal.run(PUSH);
    expect(terminal.text()).toContain("was not run.\n  Why: you refused it.\n");
    expect(terminal.text()).not.toContain("agent");
    expect((await box.sh(PUSH)).err).toContain("If you are an agent: do not retry");
  });

  test("under a program that holds the terminal names tollgate run", async () => {
    const terminal = new Terminal(await installed());
    await terminal.run(`bash -c 'stty -icanon; ${PUSH}; stty icanon'`);
    expect(terminal.text()).toMatch(/another program holds this terminal.*`tollgate run -- /s);
  });

  test.each([
    ["", /requests was deleted while the question waited/],
    ["requests/ID.json", /requests\/\w+\.json was withdrawn or deleted/],
  ])("names the cause when ~/.tollgate/%s is deleted", async (path, cause) => {
    const box = await withNotifier();
    const { id, done } = await waitingPush(box);
    rmSync(`${box.home}/${path.replace("ID", id)}`, { recursive: true });
    expect(await done).toMatchObject({ code: 75, err: expect.stringMatching(cause) });
  });

  test("cuts a very long command, with a count", async () => {
    const args = ["push", ...Array.from({ length: 100_000 }, (_, index) => `b${index}`), "--force"];
    expect(commandText({ binary: "git", args })).toMatch(
      /^git \[push b0 .{600,700} … 99\d{3} more arguments … .{150,200} --force\]$/,
    );
    const box = await installed();
    const { code, err } = await box.sh("git push origin $(seq -f main:b%g 2000)");
    expect([code, err.length < 3000]).toEqual([75, true]);
  });
});

describe("b", () => {
  test("allows that branch for the session, and no other", async () => {
    const terminal = new Terminal(await installed());
    expect(await terminal.answer(`${PUSH}:vat`, "b\r")).toBe(0);
    expect(await terminal.run(`git commit --allow-empty -qm More; ${PUSH}:vat`)).toBe(0);
    expect(await terminal.answer(PUSH, "n\r")).toBe(77);
  });

  test("is no answer where there is no branch", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    const end = terminal.enter(`${PUSH}:refs/tags/v1`);
    await terminal.see("[y/n/a]");
    terminal.type("b\r");
    await terminal.see("[y/n/a]", 2);
    expect((await box.tollgate("approve", "--branch", await pendingId(box))).err).toContain("has no branch");
    terminal.type("n\r");
    expect(await end()).toBe(77);
  });

  test("is approve --branch elsewhere", async () => {
    const box = await installed();
    const agent = { env: { CLAUDE_CODE_SESSION_ID: "one" } };
    await box.sh(`${PUSH}:vat`, agent);
    await box.tollgate("approve", "--branch", await pendingId(box));
    await box.sh(`git commit --allow-empty -qm More; ${PUSH}:vat; ${PUSH}`, agent);
    expect(box.decisions()).toEqual(["unanswered", "allowed-session", "unanswered"]);
  });
});

test.each([
  [{}, true],
  [{ NO_COLOR: "1" }, false],
])("with %j, that the harm is red on the terminal is %p", async (env, isRed) => {
  const terminal = new Terminal(await installed(), undefined, { env });
  await terminal.answer(`${PUSH} --no-verify`, "n\r");
  expect(terminal.text()).toContain("hooks");
  expect(terminal.raw.includes("\x1b[1;31m")).toBe(isRed);
});
