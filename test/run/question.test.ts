import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { Terminal as Screen } from "@xterm/headless";
import { DETACHED, LISTENING, PUSH, puppet, QUESTION, snapshot } from "../support/run";
import { BINARY, installed, Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const MODES = "\x1b[?2004h\x1b[?1002h\x1b[?1006h\x1b[?1004h\x1b[?25l\x1b[>1u";
const LINES = Array.from({ length: 60 }, (_, row) => `\x1b[3${row % 8}mline ${row} 日本\r\n`).join("");

/** The screen of a terminal that got the same output with no question in between. */
async function undisturbed(output: string | Uint8Array) {
  const screen = new Screen({ cols: 120, rows: 40, allowProposedApi: true });
  screen.write("puppet ready\r\n");
  await new Promise((done) => screen.write(output, done));
  return snapshot(screen);
}

describe("the screen comes back exactly", () => {
  test.each([
    ["on the main screen", `${MODES}${LINES}\x1b[5;20r\x1b[20;3H\x1b[1;44mhere`, "\n\nand on"],
    ["on the alternate screen", `\x1b[?1049h\x1b[H${MODES}${LINES}\x1b[5;20r\x1b[20;3H\x1b[1;44mhere`, "\n\nand on"],
    ["cut within a colour", "here\x1b[38;5", ";196mand on"],
    ["cut within a title", "\x1b[?1049h\x1b[Hhere\x1b]0;a ti", "tle\x07and on"],
    ["cut within a character", "here\xe6\x97", "\xa5and on"],
  ])("%s", async (name, ...texts) => {
    const [before, after] = texts
      .slice(0, 2)
      .map((text) => Buffer.from(text, name.startsWith("cut") ? "latin1" : "utf8"));
    const agent = await puppet();
    agent.print(before);
    await agent.terminal.see("here");
    agent.push();
    await agent.terminal.see(QUESTION);
    expect(agent.terminal.text()).toContain("here");
    expect(agent.terminal.raw).toContain("\x07\x1b]9;tollgate: allow git [push origin main]?\x07");
    agent.print(after);
    await agent.terminal.see(LISTENING);
    expect(agent.terminal.text()).not.toContain("and on");
    await agent.answer("y\r");
    await agent.terminal.see("and on");
    expect(snapshot(agent.terminal.screen)).toEqual(await undisturbed(Buffer.concat([before, after])));
    expect(await agent.keys()).toBe("");
    expect(await agent.codes()).toBe("0");
    expect(agent.box.read("sizes")).toBe("");
  });

  test("a program that has drawn more than is on record is made to redraw", async () => {
    const agent = await puppet();
    agent.print(`\x1b[?1049h${`\x1b[H${"x".repeat(100)}`.repeat(25_000)}here`);
    await agent.terminal.see("here");
    agent.cue(`(${DETACHED} ${PUSH} &>/dev/null &); while :; do sleep 0.01; done`);
    await agent.answer("n\r");
    await until(() => agent.box.read("sizes") === "40 119\n40 120\n");
  });

  test("after a resize the question is still whole, and the program then hears of the size", async () => {
    const agent = await puppet();
    agent.push();
    await agent.terminal.see(LISTENING);
    agent.terminal.screen.resize(30, 4);
    agent.terminal.pty.resize(30, 4);
    await until(() => agent.terminal.text().includes("…") && agent.terminal.text().endsWith(QUESTION));
    agent.terminal.type("n\r");
    await until(() => agent.cue(":") ?? agent.box.read("sizes") === "4 30\n");
  });
});

describe("keys", () => {
  test("typed for the agent answer nothing and reach it, but for what may have been an answer", async () => {
    const agent = await puppet();
    agent.push();
    await until(() => agent.terminal.type("\x1b[D") ?? agent.asking());
    agent.terminal.type("\ry\ra\rfix the docs\r");
    await agent.terminal.see(LISTENING);
    expect(agent.box.log()).toEqual([]);
    await agent.answer("n\r");
    expect((await agent.keys()).replaceAll("\x1b[D", "")).toBe("fix the docs\r");
    expect(await agent.codes()).toBe("77");
  });

  test("in the kitty protocol answer, amid mouse and focus reports, and only the reports reach the agent", async () => {
    const agent = await puppet();
    agent.push();
    await agent.answer("\x1b[O\x1b[<35;9;9M\x1b[121u\x1b[121;1:3u\x1b[3;7R\x1b[I\x1b[13u\x1b[13;1:3u");
    expect(await agent.codes()).toBe("0");
    expect(await agent.keys()).toBe("\x1b[O\x1b[3;7R\x1b[I");
  });

  test("Ctrl-C refuses, and the agent does not get it", async () => {
    const agent = await puppet();
    agent.push();
    await agent.answer("\x03");
    expect(await agent.codes()).toBe("77");
    expect(await agent.keys()).toBe("");
  });

  test("that come at once answer nothing in the tmux popup either", async () => {
    const box = await installed();
    box.config({ notify: { command: ["true"] } });
    const { done } = box.start(PUSH.split(" "));
    const { id } = await until(async () => (await box.json("pending"))[0]);
    const popup = new Terminal(box, [BINARY, "popup", id]);
    await until(() => popup.type("y\r") ?? popup.text().includes(QUESTION));
    await popup.see(LISTENING);
    popup.type("n\r");
    expect((await done).code).toBe(77);
    expect(box.log()).toMatchObject([{ channel: "tmux" }]);
  });
});

describe("questions", () => {
  test("that come together are asked in turn, and one burst of keys answers only the first", async () => {
    const agent = await puppet();
    agent.push();
    await agent.terminal.see(QUESTION);
    agent.push("git push origin main:other");
    await agent.terminal.see("(1 more)");
    await agent.terminal.see(LISTENING);
    agent.terminal.type("y\ry\r");
    await agent.terminal.see("main:other]?");
    await agent.codes();
    await agent.answer("n\r");
    expect(await agent.codes(2)).toBe("0\n77");
    expect(await agent.keys()).toBe("");
  });

  test("a settles those that wait and those to come", async () => {
    const agent = await puppet();
    agent.push();
    agent.push("git push origin main:other");
    await agent.terminal.see("(1 more)");
    await agent.answer("a\r");
    await agent.codes(2);
    agent.push("git push origin main:third");
    expect(await agent.codes(3)).toBe("0\n0\n0");
  });

  test("one that is answered elsewhere goes, and the rest of a half-typed answer does not reach the agent", async () => {
    const agent = await puppet();
    agent.push();
    await agent.terminal.see(LISTENING);
    agent.terminal.type("ye");
    await agent.terminal.see(`${QUESTION} ye`);
    const answered = agent.box.tollgate("approve", (await agent.box.json("pending"))[0].id);
    await until(() => !agent.asking());
    agent.terminal.type("s\r");
    await answered;
    expect(await agent.keys()).toBe("");
    expect(await agent.codes()).toBe("0");
  });

  test("the program's output flows behind one, with nothing lost, and its queries are answered", async () => {
    const agent = await puppet();
    agent.push();
    await agent.terminal.see(LISTENING);
    agent.terminal.type("y");
    agent.cue(`head -c 3000000 /dev/zero; printf '\\r\\nflowing\\r\\n\\033[6n'`);
    await until(() => agent.box.read("keys"));
    expect(agent.box.read("keys")).toBe("\x1b[4;1R");
    await agent.terminal.see(`${QUESTION} y`);
    expect(agent.terminal.text()).toContain("flowing");
    await agent.answer("\r");
    expect(await agent.codes()).toBe("0");
    expect(agent.terminal.raw.split("\0").length - 1).toBe(3_000_000);
    expect(agent.terminal.raw.split("]9;")).toHaveLength(2);
  });

  test("Ctrl-] puts one aside and brings it back, and is the program's key at other times", async () => {
    const agent = await puppet();
    agent.push();
    await agent.answer("\x1d");
    expect(snapshot(agent.terminal.screen)).toEqual(await undisturbed(""));
    agent.terminal.type("y\r");
    await until(() => agent.box.read("keys"));
    agent.terminal.type("\x1b[93;5u");
    await agent.answer("n\r");
    expect(await agent.codes()).toBe("77");
    agent.terminal.type("\x1d");
    expect(await agent.keys()).toBe("y\r\x1d");
  });

  test("one that timed out leaves a reminder until the next key, and Ctrl-] shows it", async () => {
    const box = new Sandbox().withRepository();
    box.config({ wait_seconds: 0.3 });
    const agent = await puppet(box);
    agent.push();
    await agent.terminal.see("1 request still waits");
    await until(() => agent.terminal.type("x") ?? !agent.terminal.text().includes("still waits"));
    agent.terminal.type("\x1d");
    await agent.terminal.see("has stopped waiting");
    await agent.answer("y\r");
    agent.push();
    expect(await agent.codes(2)).toBe("75\n0");
  });

  test("those that are left when the program ends are named", async () => {
    const box = await installed();
    box.config({ wait_seconds: 0 });
    const terminal = new Terminal(box);
    expect(await terminal.run(`tollgate run -- ${PUSH}`)).toBe(75);
    expect(terminal.text()).toContain(
      "tollgate: 1 request still waits for your answer. To answer, run `tollgate approve`.",
    );
  });

  test("of another run stay on that run's screen", async () => {
    const agent = await puppet();
    const other = new Terminal(agent.box, [BINARY, "run", "--", ...PUSH.split(" ")]);
    await other.see(LISTENING);
    expect(agent.asking()).toBe(false);
    other.type("n\r");
    expect(await other.process.exited).toBe(77);
  });

  test("still come after the queue's directory was removed", async () => {
    const agent = await puppet();
    rmSync(`${agent.box.home}/requests`, { recursive: true });
    agent.push();
    await agent.answer("n\r");
    expect(await agent.codes()).toBe("77");
  });
});
