import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installed, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { withNotifier } from "../support/waiting";

const DETACH = `perl -MPOSIX -e 'fork ? (wait, exit $? >> 8) : (setsid, exec @ARGV)'`;

describe.each([
  ["the system's usual process table", {}],
  ["ps", { TOLLGATE_PROCESS_TABLE: "ps" }],
])("a shell session, read through %s", (_, env) => {
  test("an `a` covers all that the shell starts, and no other terminal", async () => {
    const box = await installed();
    box.script("ship", "git push -q");
    box.write("work/Makefile", "ship:\n\t@git push -q\n");
    const [first, second] = [new Terminal(box, undefined, { env }), new Terminal(box, undefined, { env })];
    expect(await first.answer("git push", "a\r")).toBe(0);
    const lines = [
      "(git push)",
      "git push | cat",
      "ship",
      "make ship",
      `${DETACH} git push`,
      "TZ=Asia/Tokyo LC_ALL=C git push",
    ];
    for (const line of lines) expect(await first.run(line)).toBe(0);
    expect(box.decisions()).toEqual(["allowed-session", ...lines.map(() => "allowed-session")]);
    expect(await second.answer("git push", "n\r")).toBe(77);
  });

  test("a pause holds in its terminal only, until resume", async () => {
    const box = await installed();
    const [first, second] = [new Terminal(box, undefined, { env }), new Terminal(box, undefined, { env })];
    expect(await first.run(`(tollgate pause) && tollgate status && ${DETACH} git push -f`)).toBe(0);
    expect(first.text()).toContain("tollgate: PAUSED\n");
    expect(await second.answer("git push", "n\r")).toBe(77);
    expect(await first.answer("tollgate resume; git push", "n\r")).toBe(77);
    expect(box.decisions()).toEqual(["allowed-paused", "denied", "denied"]);
  });

  test("the state of an ended session is dropped", async () => {
    const box = await installed();
    await box.sh("tollgate pause; true", { env });
    expect(readdirSync(join(box.home, "sessions"))).toHaveLength(1);
    expect((await box.sh("tollgate status", { env })).out).toStartWith("tollgate: ENABLED");
    expect(readdirSync(join(box.home, "sessions"))).toEqual([]);
  });
});

test("with ps refused nothing is inherited, and the person is asked", async () => {
  const box = await installed();
  const terminal = new Terminal(box, undefined, { env: { TOLLGATE_PROCESS_TABLE: "ps" } });
  await terminal.answer("git push", "a\r");
  box.script("ps", "echo 'ps: Operation not permitted' >&2; exit 1");
  expect(await terminal.answer("git push", "a\r")).toBe(0);
  expect(box.decisions()).toEqual(["allowed-session", "allowed-once"]);
  expect(await terminal.run("tollgate pause")).toBe(1);
  expect(terminal.text()).toContain("TOLLGATE_SESSION");
});

test("an `a` goes to the terminal it was typed in, whoever has joined the request", async () => {
  const box = await withNotifier();
  const terminal = new Terminal(box);
  const end = terminal.enter("git push");
  await terminal.see("[y/n/a]");
  const joiner = box.sh("git push", { env: { CODEX_THREAD_ID: "other" } });
  await until(async () => (await box.json("pending"))[0].agent === "codex");
  terminal.type("a\r");
  expect([await end(), (await joiner).code, await terminal.run("git push")]).toEqual([0, 75, 0]);
});

test("a script whose session leader has ended can still pause", async () => {
  const box = await installed();
  const job = "while kill -0 $$; do sleep 0.02; done; tollgate pause && git push; echo $? > ../code";
  await box.sh(`(${job}) > /dev/null 2>&1 &`);
  expect(await until(() => box.read("code"))).toBe("0\n");
});

test("a reused pid inherits nothing", async () => {
  const box = await installed();
  const terminal = new Terminal(box, undefined, { env: { TOLLGATE_PROCESS_TABLE: "ps" } });
  await terminal.run("tollgate pause");
  box.script("ps", `${Bun.which("ps")} "$@" | sed -E 's/(:[0-9]{2}) [0-9]{4} /\\1 1999 /'`);
  expect(await terminal.answer("git push", "n\r")).toBe(77);
});

test("a session grant does not cover a force push, and resume drops it", async () => {
  const box = await installed();
  const terminal = new Terminal(box);
  await terminal.answer("git push", "all\r");
  await terminal.run("tollgate status --json > ../status");
  expect(JSON.parse(box.read("status")).grants).toEqual(["git-push"]);
  expect(await terminal.answer("git push -f", "n\r")).toBe(77);
  expect(await terminal.answer("tollgate resume; git push", "n\r")).toBe(77);
});

test("a rule that says prompt outranks a grant", async () => {
  const box = await installed();
  box.config({ rules: [{ pattern: "git-push", branch: "main", action: "prompt" }] });
  const terminal = new Terminal(box);
  await terminal.answer("git push", "a\r");
  expect(await terminal.answer("git push", "n\r")).toBe(77);
});

test("TOLLGATE_SESSION names a session that lasts until resume", async () => {
  const box = await installed();
  const env = { TOLLGATE_SESSION: "../nightly" };
  await box.sh("tollgate pause", { env });
  expect((await box.sh("git push")).code).toBe(75);
  expect((await box.sh("git push", { env })).code).toBe(0);
  expect((await box.sh("tollgate resume; git push", { env })).code).toBe(75);
});

test("the three ways to disable are independent", async () => {
  const box = await installed();
  const state = "tollgate status | head -1";
  const { out } = await box.sh(`exec 3>&1 >/dev/null
    tollgate pause; tollgate off; tollgate on; ${state} >&3
    tollgate off; tollgate resume; ${state} >&3
    tollgate on; TOLLGATE=off ${state} >&3; ${state} >&3`);
  expect(out.match(/[A-Z]+$/gm)).toEqual(["PAUSED", "DISABLED", "DISABLED", "ENABLED"]);
});
