import { describe, expect, test } from "bun:test";
import { Terminal as Screen } from "@xterm/headless";
import fc from "fast-check";
import { drawPanel } from "../../src/ask/panel/panel";
import {
  beginQuestion,
  isFinishingAnswer,
  isPasting,
  newTyping,
  noteAgentInput,
  readInput,
  takeTypeAhead,
  withdrawQuestion,
} from "../../src/ask/panel/typing";
import { cover, follow, newScreen, uncover } from "../../src/run/screen";
import { snapshot } from "../support/run";

const REQUEST = { binary: "git", args: ["push", "origin", "main"], context: ["  ~/shop  main → origin"], offers: [] };
const paste = (text: string) => `\x1b[200~${text}\x1b[201~`;

async function emulate(cols: number, rows: number, ...output: (string | Uint8Array)[]) {
  const screen = new Screen({ cols, rows, allowProposedApi: true, logLevel: "off" });
  const replies: string[] = [];
  screen.onData((reply) => replies.push(reply));
  screen.onBell(() => replies.push("bell"));
  for (const part of output) screen.write(part);
  await new Promise((done) => screen.write("", done));
  return { ...snapshot(screen), replies };
}

describe("typing", () => {
  /** The question appears at 0 ms; input before that goes to the agent. */
  function play(events: [number, string][]) {
    const typing = newTyping();
    const start = 10_000;
    for (const [at, bytes] of events) if (at < 0) noteAgentInput(typing, bytes, start + at);
    beginQuestion(typing, start);
    const heard = events.filter(([at]) => at >= 0).map(([at, bytes]) => readInput(typing, bytes, start + at));
    const answer = heard.find((each) => each.answer)?.answer;
    return [answer && Object.values(answer).filter(Boolean).join(": "), takeTypeAhead(typing, true)];
  }

  // biome-ignore format: a table
  test.each([
    ["an answer after half a second is heard", [[450, "y"], [500, "\r"]], "once", ""],
    ["also just after the prompt was sent", [[-50, "ship it\r"], [450, "y\r"]], "once", ""],
    ["and with the mouse and the focus moving", [[-10, "\x1b[<35;1;1M"], [300, "\x1b[I\x1b[M#yy"], [450, "A\r"]], "session", ""],
    ["an answer that nobody could have given so soon is not", [[100, "y\r"]], undefined, ""],
    ["the end of a word is no answer", [[-100, "toda"], [500, "y"], [900, "\r"]], undefined, ""],
    ["slow typing stays the agent's", [[200, "do "], [800, "it\r"], [1400, "y\r"], [2000, "\r"]], undefined, "do it\r"],
    ["after a pause the answer is heard", [[100, "and"], [900, "no\r"]], "deny", "and"],
    ["an early Ctrl-C neither refuses nor interrupts", [[100, "\x03"]], undefined, ""],
    ["a paste never answers", [[900, paste("y\r")], [2000, paste("y")], [2100, "\r"]], undefined, ""],
    ["nor one that comes in pieces", [[900, "\x1b[20"], [910, "0~x\r"], [1300, "y\r\x1b[201~"]], undefined, paste("x\ry\r")],
    ["always is heard", [[900, "always\r"]], "always", ""],
    ["a sentence that starts like an answer approves nothing", [[900, `always run the tests\rrest\x7f\x7f\x7febase\ry${" ".repeat(40)}not\r`]], undefined, ""],
    ["a long reason arrives whole", [[900, "n Rebase on hers first, caf\xc3\xa9\r"]], "deny: Rebase on hers first, café", ""],
    ["a reason can be corrected by the word", [[900, "n use master\x17main\r"]], "deny: use main", ""],
    ["a reason can be pasted", [[900, "n "], [950, paste("see\r\ny\r\xc3\xa9")], [960, "\r"]], "deny: see y é", ""],
    ["kitty's shifted keys keep their case in a reason", [[900, "n \x1b[111:79;2u\x1b[49:33;2u\r"]], "deny: O!", ""],
    ["a sentence for the agent that starts with no stays the agent's", [[100, "no, the other file\r"]], undefined, "no, the other file\r"],
    ["a wrong line asks again", [[900, "maybe\r"], [950, "n\r"]], "deny", ""],
    ["a line can be corrected", [[900, "é\x7fnope\x15yex\bs\r\n"]], "once", ""],
    ["an empty line refuses", [[900, "\r"]], "deny", ""],
    ["a y with no Enter does nothing", [[900, "y"]], undefined, ""],
    ["Alt-y is no y", [[900, "\x1by\x1b[121;3u\r"]], "deny", ""],
    ["an Escape does not swallow the next key", [[900, "\x1b"], [1200, "y\r"]], "once", ""],
    ["a reply's letters are no keys", [[900, "\x1b]11;rgb:aa/aa/aa\x1b"], [901, "\\\x1b[?2026;2$yy\r"]], "once", ""],
    ["kitty's Shift-y and keypad Enter count", [[900, "\x1b[57441;2u\x1b[121:89;2u\x1b[57414u"]], "once", ""],
    ["kitty's Ctrl-C refuses", [[900, "y\x1b[99;5u"]], "deny", ""],
    ["xterm's Ctrl-C refuses", [[900, "y\x1b[27;5;99~"]], "deny", ""],
  ])("%s", (_, events, choice, forAgent) => {
    expect(play(events)).toEqual([choice, forAgent]);
  });

  test("the end of a reason does not reach the agent when the question goes in the middle of it", () => {
    const typing = newTyping();
    readInput(typing, "n do not ", 1000);
    withdrawQuestion(typing, 1100);
    readInput(typing, "delete the ", 1200);
    expect(isFinishingAnswer(typing)).toBe(true);
    readInput(typing, "branch\rhello", 1300);
    expect([isFinishingAnswer(typing), takeTypeAhead(typing, true)]).toEqual([false, "hello"]);
  });

  test("a question waits for the end of a paste that the agent is getting", () => {
    const typing = newTyping();
    noteAgentInput(typing, "\x1b[200~a long text\x1b[2", 0);
    expect(isPasting(typing, 1)).toBe(true);
    noteAgentInput(typing, "01~", 2);
    expect(isPasting(typing, 3)).toBe(false);
  });
});

test("wherever a question cuts into the output, the screen and the replies end up the same", async () => {
  const piece = fc.constantFrom(
    ...["text", "日本", "🙂", "\r\n", "\n\n\n", "\x1b[1;31m", "\x1b[44m", "\x1b[m", "\x1b[2J", "\x1b[K", "\x1b[3;4H"],
    ...["\x1b[2;5r", "\x1b[r", "\x1bM", "\x1b[L", "\x1b[4h", "\x1b[4l", "\x1b[?7l", "\x1b[?25l", "\x1b[?2004h"],
    ...["\x1b[c", "\x07", "\x1b]0;title\x1b\\", "\x1b(0q\x1b(B"],
  );
  const drawing = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
  const property = fc.asyncProperty(fc.tuple(drawing, drawing, drawing), fc.nat(), fc.nat(), async (texts, a, b) => {
    const screens = [texts[0], `\x1b[r\x1b[m\x1b[?1049h\x1b[H${texts[1]}`, `\x1b[r\x1b[?1049l${texts[2]}`];
    const output = Buffer.from(screens.slice(0, 1 + (b % 3)).join(""));
    const cut = a % (output.length + 1);
    const screen = newScreen();
    follow(screen, output.subarray(0, b % (cut + 1)));
    follow(screen, output.subarray(b % (cut + 1), cut));
    const panel = drawPanel({ request: REQUEST, others: 0 }, { rows: 8, columns: 80 });
    const parts = [output.subarray(0, cut), cover(screen), panel, uncover(screen), output.subarray(cut), "end"];
    expect(await emulate(80, 8, ...parts)).toEqual(await emulate(80, 8, output, "end"));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

describe("the panel", () => {
  const drawn = async (request: object, columns: number, rows: number, typed = "") => {
    const panel = drawPanel({ request: { ...REQUEST, ...request }, others: 0, typed }, { columns, rows });
    const { lines, replies } = await emulate(columns, rows, panel.replace(/(?<=\[)[\d;]*m/g, "m"));
    return { text: lines.map((line) => line.padEnd(columns)).join(""), height: lines.length, replies };
  };

  test.each([
    [120, 40],
    [40, 6],
    [20, 3],
    [60, 1],
  ])("keeps the whole question last in %d×%d", async (columns, rows) => {
    const { text, height } = await drawn({ context: Array(90).fill("long ".repeat(40)) }, columns, rows);
    expect(text.trimEnd()).toEndWith("tollgate: allow git [push origin main]? [y/n/a]");
    expect(height).toBe(rows);
  });

  test.each([
    ["always", 80, 24, "always"],
    [
      "n rebase on hers first, and then run the tests again",
      80,
      24,
      "n rebase on hers first, and then run the tests again",
    ],
    [`n ${"word ".repeat(150)}end`, 40, 6, "word end"],
  ])("shows what is typed (%#)", async (typed, columns, rows, end) => {
    const { text, height } = await drawn({}, columns, rows, typed);
    expect([text.trimEnd().endsWith(end), text.includes("[y/n/a] "), height]).toEqual([true, true, rows]);
  });

  test("keeps both ends of a question that is larger than the window", async () => {
    const { text, height } = await drawn({ args: ["push", ...Array(500).fill("branch"), "--force"] }, 40, 5);
    expect(text).toMatch(/^tollgate: allow git \[push .*….* --force\]\? \[y\/n\/a\] *$/);
    expect(height).toBe(5);
  });

  const harmful = {
    context: ["loses a commit", "by Ada", "main → origin", "one", "two", "three"],
    harmLines: 2,
    offers: [
      { key: "y", covers: "once" },
      { key: "b", covers: "main on origin, this session" },
      { key: "a", covers: "every push, this session" },
    ],
  };
  test.each([
    [
      12,
      "tollgate  type an answer, then Enter|loses a commit|by Ada|main → origin|one|two|three|y: once   b: main on origin, this session|a: every push, this session",
    ],
    [
      8,
      "tollgate  type an answer, then Enter|loses a commit|by Ada|main → origin|… 3 more lines: tollgate show|y: once   b: main on origin, this session|a: every push, this session",
    ],
    [4, "tollgate  type an answer, then Enter|loses a commit|by Ada …"],
    [3, "loses a commit|by Ada …"],
    [2, "loses a commit …"],
  ])("cuts the harm last in %d rows", async (rows, above) => {
    const { text } = await drawn(harmful, 60, rows);
    const lines = text.match(/.{60}/g).map((line) => line.trim());
    expect(lines.filter(Boolean).slice(0, -1).join("|")).toBe(above);
  });

  test("spells out control characters", async () => {
    const { text, replies } = await drawn({ args: ["\x1b[c"], context: ["\x07"] }, 80, 10);
    expect(text).toMatch(/\\x07 +tollgate: allow git \[\\x1b\[c\]/);
    expect(replies).toEqual([]);
  });
});
