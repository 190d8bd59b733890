import { describe, expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { KINDS_OF_PS, likeMac } from "../support/mac";
import { DETACHED, PUSH, QUESTION, RUN } from "../support/run";
import { BINARY, HAS_PROC, installed, Sandbox, SYSTEM_PATH } from "../support/sandbox";
import { Terminal } from "../support/terminal";

/** It notes each of its runs, and stops a loop that tollgate does not. */
const WAITING_WRAPPER = `echo >> ~/runs; (( ++ROUND > 30 )) && exit 99; export ROUND
for next in $(type -ap git); do [ "$next" -ef "$0" ] || break; done; "$next" "$@"; exit`;

describe.each(KINDS_OF_PS)("without /proc, where ps %s", (ps) => {
  test("a wrapper that waits and looks git up again runs once, whatever the arguments", async () => {
    const box = likeMac(await new Sandbox().install(), ps);
    box.script(join(box.root, "José's tools/git"), WAITING_WRAPPER);
    const env = { PATH: `${box.bin}:${box.root}/José's tools:${box.tools}:${SYSTEM_PATH}` };
    const lists = [["plain"], ["two\nlines", "a\ttab"], ["café\n"], ["back\\slash", ""], ["\x1b[0m "]];
    for (const args of lists)
      expect((await box.run([join(box.bin, "git"), "rev-parse", "--sq-quote", ...args], { env })).code).toBe(0);
    expect(box.read("runs")).toHaveLength(lists.length);
  });

  test("with nothing behind that wrapper, the loop ends", async () => {
    const box = likeMac(await new Sandbox().install(), ps === "escapes" ? "works" : ps);
    box.script("git", WAITING_WRAPPER);
    expect((await box.sh(`PATH=${box.bin}:${box.tools}; git version`)).code).toBe(127);
  });

  test("a pause holds for the agent's session, and for no other", async () => {
    const box = await installed();
    const push = async (id: string) => (await box.sh("git push", { env: { CODEX_THREAD_ID: id } })).code;
    await box.sh("tollgate pause", { env: { CODEX_THREAD_ID: "mine" } });
    await box.tollgate("approve", (await box.json("pending"))[0].id);
    await box.sh("tollgate pause", { env: { CODEX_THREAD_ID: "mine" } });
    likeMac(box, ps);
    expect([await push("other"), await push("mine")]).toEqual([75, 0]);
    expect(box.decisions().at(-1)).toBe("allowed-paused");
  });
});

test("a script gets a variable of tollgate's only where ps is refused", async () => {
  const box = await new Sandbox().install();
  box.script("gh", 'echo "$TOLLGATE_WRAPPERS"');
  expect((await likeMac(box, "works").sh("gh version")).out).toBe("\n");
  expect((await likeMac(box, "is refused").sh("gh version")).out).not.toBe("\n");
});

test("a script that calls itself again in another directory is no loop", async () => {
  const box = await new Sandbox().install();
  box.script("gh", '[ "$PWD" = ~ ] && echo inner || (cd ~ && gh "$@"); exit');
  box.script(join(box.root, "other/gh"), "echo another gh");
  const env = { PATH: `${box.bin}:${box.tools}:${box.root}/other:${SYSTEM_PATH}` };
  if (HAS_PROC) expect((await box.sh("gh version", { env })).out).toBe("inner\n");
  expect((await likeMac(box, "is refused").sh("gh version", { env })).out).toBe("inner\n");
});

describe("run reads the device behind /dev/tty, which a Mac cannot wait on", () => {
  test.each([
    ["all three streams redirected", "</dev/null >~/out 2>&1"],
    ["input opened as /dev/tty", "</dev/tty >~/out 2>&1"],
  ])("with %s", async (_, streams) => {
    const box = likeMac(await installed(), "works");
    box.script("program", `echo $PPID > ~/pid; ${DETACHED} ${PUSH} </dev/null`);
    const terminal = new Terminal(box);
    const end = terminal.enter(`${RUN} program ${streams}`);
    await terminal.see(QUESTION);
    const run = `$(ps -o ppid= -p $(cat ~/pid) | tr -d ' ')`;
    const { out } = await box.sh(`cd /proc/${run}/fd && readlink [3-9] [1-9]?`);
    if (existsSync("/proc/self")) expect(out).toContain("/dev/ptmx\n");
    expect(out).not.toContain("/dev/tty\n");
    await box.tollgate("approve", (await box.json("pending"))[0].id);
    expect(await end()).toBe(0);
  });

  test("and starts the program all the same where ps cannot name it", async () => {
    const box = likeMac(await installed(), "is refused");
    expect(await new Terminal(box).run(`${RUN} sh -c 'exit 7' </dev/null >/dev/null 2>&1`)).toBe(7);
  });
});

describe("on a disk that ignores case", () => {
  test("GIT is git", async () => {
    const box = likeMac(await installed());
    if (!existsSync(join(box.bin, "GIT"))) symlinkSync("tollgate", join(box.bin, "GIT"));
    expect((await box.sh("GIT --version")).out).toStartWith("git version");
    expect((await box.sh("GIT push")).code).toBe(75);
    expect(box.log()).toMatchObject([{ binary: "git", pattern: "git-push" }]);
  });

  test("the hook refuses /usr/bin/Git push", async () => {
    const box = likeMac(await installed());
    const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "/usr/bin/Git push" } };
    const stdin = JSON.stringify({ ...call, cwd: box.work });
    expect((await box.run([BINARY, "hook", "claude"], { stdin })).out).toContain('"deny"');
  });
});
