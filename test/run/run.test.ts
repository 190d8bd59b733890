import { describe, expect, test } from "bun:test";
import { statSync } from "node:fs";
import { join } from "node:path";
import { DETACHED, LISTENING, PUSH, puppet, QUESTION, RUN } from "../support/run";
import { BINARY, HAS_PROC, installed, Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const script = (line: string) =>
  process.platform === "darwin" ? `script -q /dev/null ${line}` : `script -qec '${line}' /dev/null`;
/** A terminal that the agent makes, and types a yes into again and again. */
const answering = (line: string) => `while echo y; do sleep 0.05; done | ${script(line)}`;

describe("a stand-in that runs commands", () => {
  test.each([
    ["as Claude Code does", "claude", `CLAUDE_CODE_SESSION_ID=1 ${DETACHED} bash -c '${PUSH}' </dev/null`],
    ["as Codex does with tty: true", "codex", `export CODEX_THREAD_ID=1; ${answering(PUSH)}`],
    ["as Gemini CLI does", "gemini", `export GEMINI_CLI=1; mkfifo ~/idle$turn; ${script(PUSH)} <>~/idle$turn`],
    ["as zagent does", "zagent", `set -m; bash --noprofile --norc -c '${PUSH}' </dev/null & wait %1`],
    ["in script, to answer for itself", "wrapper", answering(PUSH)],
    ["in a tollgate run of its own, to answer for itself", "wrapper", answering(`${RUN} ${PUSH}`)],
  ])("%s: the person is asked, n refuses and y pushes", async (_, name, line) => {
    const box = new Sandbox().withRepository();
    box.script(name, `for turn in 1 2; do (${line}) &>/dev/null; echo "turn $turn: $?"; read -r; done`);
    const terminal = new Terminal(box);
    const end = terminal.enter(`${RUN} ${name}`);
    for (const [keys, result, pushed] of [
      ["n\r", "turn 1: 77", false],
      ["y\r", "turn 2: 0", true],
    ]) {
      await terminal.see(LISTENING);
      expect(terminal.text()).toEndWith(`\n${QUESTION}`);
      terminal.type(keys);
      await terminal.see(result);
      expect(box.pushed()).toBe(pushed);
      terminal.type("\r");
    }
    expect(await end()).toBe(0);
    expect(box.log().map((entry) => entry.channel)).toEqual(["run", "run"]);
  });

  test("in a login shell, as Codex does, is told not to", async () => {
    const box = new Sandbox();
    box.script("codex", 'echo "$@"');
    expect((await box.tollgate("run", "--", "codex", "exec", "ship")).out).toBe(
      "-c allow_login_shell=false exec ship\n",
    );
  });
});

describe("the program", () => {
  const PROBE = join(import.meta.dir, "../support/probe.pl");

  test("differs from a direct start only in PATH and TOLLGATE_RUN", async () => {
    const box = new Sandbox();
    // Without /proc, as on a Mac, bytes that are not UTF-8 are replaced.
    const odd = HAS_PROC ? "$'\\xff\\xfe'" : "é";
    box.script(
      "compare",
      `stty erase ^H -ixon; trap '' HUP; export ODD=${odd} TERM=vt100; exec 5</dev/null
look='stty -g; stty size; env | grep -av ^_= | sort; printf %q "$1"; echo; perl ${PROBE} | grep -av ^environment'
bash -c "($look) >~/direct" - ${odd}
${RUN} bash -c "($look) >~/proxied" - ${odd}`,
    );
    expect(await new Terminal(box).run("compare")).toBe(0);
    const [direct, proxied] = ["direct", "proxied"].map((name) => box.read(name).split("\n"));
    expect(direct).toContain("40 120");
    expect(proxied.filter((line) => !/^TOLLGATE_RUN=\w+$/.test(line))).toEqual(direct);
    expect(proxied.length).toBe(direct.length + 1);
  });

  test("keeps a piped stdin and stdout, and the question still reaches the terminal", async () => {
    const box = new Sandbox().withRepository();
    const terminal = new Terminal(box);
    const end = terminal.enter(`printf 'a\\nb' | ${RUN} sh -c 'cat; ${PUSH} >&2' | cat >~/out`);
    await terminal.see(LISTENING);
    terminal.type("y\r");
    await end();
    expect(box.read("out")).toBe("a\nb");
    expect(box.pushed()).toBe(true);
  });

  test("has all its output passed on, byte for byte, up to the last before its exit", async () => {
    const box = new Sandbox();
    const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => 128 + ((index * 7) % 128)));
    const terminal = new Terminal(box, [BINARY, "run", "--", "cat", box.write("bytes", bytes)]);
    expect(await terminal.process.exited).toBe(0);
    await until(() => terminal.raw.length >= bytes.length);
    expect(terminal.raw === bytes.toString("latin1")).toBe(true);
  });

  test("gets a paste that is larger than the terminal's buffer", async () => {
    const agent = await puppet();
    const text = "0123456789".repeat(20_000);
    agent.terminal.type(text);
    expect((await agent.keys()) === text).toBe(true);
  });

  test("hears of a new size", async () => {
    const { box, terminal, cue } = await puppet();
    terminal.pty.resize(90, 30);
    await until(() => cue(":") ?? box.read("sizes") === "30 90\n");
  });

  test("may leave a process running, which neither holds up the exit nor is hung up", async () => {
    const box = new Sandbox();
    const waiter = "until [ -e ~/go ] || [ ! -d ~ ]; do sleep 0.02; done; echo alive >~/left";
    expect(await new Terminal(box).run(`${RUN} sh -c '(${waiter}) &'`)).toBe(0);
    box.write("go", "");
    await until(() => box.read("left"));
  });

  test("is hung up when the terminal closes", async () => {
    const box = new Sandbox();
    const body = "trap 'echo HUP >~/got; exit' HUP; echo ready; while :; do sleep 0.05; done";
    const terminal = new Terminal(box, [BINARY, "run", "--", "sh", "-c", body]);
    await terminal.see("ready");
    terminal.pty.close();
    await terminal.process.exited;
    expect(box.read("got")).toBe("HUP\n");
  });
});

describe("the terminal is restored, and the ending passed on,", () => {
  test.each([
    ["after an exit code", "cue", "exit 42", "code 42 signal 0"],
    ["after a death by signal", "cue", "kill -KILL 0", "code 0 signal 9"],
    ["after Ctrl-C", "key", "\x03", "code 0 signal 2"],
    ["after a SIGTERM to tollgate", "cue", "kill $(ls ~/.tollgate/live | cut -d. -f3)", "code 0 signal 15"],
  ])("%s", async (_, how, what, ending) => {
    const box = new Sandbox();
    box.script("agent", `stty -echo -icanon; echo ready; ${how === "cue" ? what : ""}\nexec sleep 50`);
    const parent = `perl -e 'system @ARGV; printf "code %d signal %d\\n", $? >> 8, $? & 127'`;
    // No interactive shell, which would repair the terminal itself.
    const terminal = new Terminal(box, ["sh", "-c", `stty -g; ${parent} ${RUN} agent; stty -g; echo over; read x`]);
    await terminal.see("ready");
    if (how === "key") terminal.type(what);
    await terminal.see("over");
    const [before, , ended, after] = terminal.text().split("\n");
    expect([ended, after]).toEqual([ending, before]);
  });

  test("when the program is killed behind a question, with its modes on", async () => {
    const agent = await puppet();
    const { screen } = agent.terminal;
    agent.print("\x1b[?1049h\x1b[?1002h\x1b[?1004hbusy");
    agent.push();
    await agent.terminal.see(QUESTION);
    agent.cue("kill -KILL 0");
    expect(await agent.end()).toBe(137);
    expect(screen.buffer.active.type).toBe("normal");
    expect(screen.modes).toMatchObject({ mouseTrackingMode: "none", sendFocusMode: false });
    await agent.box.tollgate("deny", (await agent.box.json("pending"))[0].id);
  });
});

describe("job control", () => {
  test.each([
    ["Ctrl-Z", ""],
    ["SIGTSTP to its own group", "kill -TSTP 0"],
    ["SIGSTOP to itself", "kill -STOP $$"],
  ])("a program stopped by %s gives the shell back, and fg brings it back", async (_, line) => {
    const box = new Sandbox();
    box.script("agent", `echo ready; ${line}\nread -r word; echo "got $word"; exit 3`);
    const terminal = new Terminal(box);
    terminal.type(`${RUN} agent\r`);
    await terminal.see("ready");
    if (!line) terminal.type("\x1a");
    await terminal.see("Stopped");
    const end = terminal.enter("fg");
    await terminal.see("run -- agent", terminal.text().split("run -- agent").length);
    terminal.type("on\r");
    expect(await end()).toBe(3);
    expect(terminal.text()).toContain("got on");
  });

  test("a stopped run can be killed", async () => {
    const box = new Sandbox();
    box.script("agent", "trap 'echo TERM >~/got; exit' TERM; kill -TSTP 0; while :; do sleep 0.05; done");
    const terminal = new Terminal(box);
    terminal.type(`${RUN} agent\r`);
    await terminal.see("Stopped");
    await terminal.run("kill %1");
    await until(async () => box.read("got") && (await terminal.run("kill -0 %1")) !== 0);
  });

  test("with no shell to return to, a program that stops itself goes on", async () => {
    const terminal = new Terminal(new Sandbox(), [BINARY, "run", "--", "sh", "-c", "kill -TSTP 0; exit 4"]);
    expect(await terminal.process.exited).toBe(4);
  });
});

describe("the start", () => {
  test("without a terminal it becomes the program, with the shims first and the same home everywhere", async () => {
    const box = new Sandbox().withRepository();
    const env = { PATH: "/usr/bin:/bin", TOLLGATE_HOME: "../gate" };
    const body = `echo $$; command -v git; mkdir deep; cd deep; ${PUSH}`;
    const { child, done } = box.start([BINARY, "run", "--", "sh", "-c", body], { env });
    expect(await done).toMatchObject({ code: 75, out: `${child.pid}\n${box.work}/../gate/bin/git\n` });
    expect(box.read("gate/audit.log")).toContain("unanswered");
  });

  test("in the background it leaves the terminal to the shell", async () => {
    const terminal = new Terminal(new Sandbox());
    expect(await terminal.run(`${RUN} sh -c 'exit 5' & wait %1`)).toBe(5);
  });

  test("current shims are left alone, and a missing one is put back", async () => {
    const box = await installed();
    const inode = () => statSync(join(box.bin, "tollgate")).ino;
    const before = inode();
    await box.tollgate("run", "--", "true");
    expect(inode()).toBe(before);
    expect((await box.sh(`rm ${box.bin}/git; ${RUN} sh -c 'command -v git'`)).out).toBe(`${box.bin}/git\n`);
  });

  test.each([
    ["tollgate off;", "tollgate is off"],
    ["TOLLGATE=off", "TOLLGATE=off"],
    ["tollgate pause;", "tollgate is paused"],
    ["echo { >~/.tollgate/config.json;", "watched commands are refused"],
  ])("after `%s` it warns", async (before, warning) => {
    const terminal = new Terminal(await installed());
    expect(await terminal.run(`${before} ${RUN} true`)).toBe(0);
    expect(terminal.text()).toMatch(new RegExp(`tollgate: warning: .*${warning}`));
  });

  test.each([
    ["missing", 127, "missing was not found"],
    ["/dev/null", 126, "/dev/null could not be started"],
    ["", 2, "Usage: tollgate run"],
  ])("the program `%s` gives %d", async (name, code, message) => {
    const terminal = new Terminal(new Sandbox());
    expect(await terminal.run(`${RUN} ${name}`)).toBe(code);
    expect(terminal.text()).toContain(message);
  });
});
