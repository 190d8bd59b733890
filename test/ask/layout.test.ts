import { expect, test } from "bun:test";
import { NO, YES } from "../../src/ask/answers";
import { linesAbove } from "../../src/ask/layout";

const HARM = "  ! applies a plan that nobody has seen, which may delete or replace resources";
const shown = { context: [HARM, "  ~/shop"], harmLines: 1, offers: [YES, NO] };

test("a long line is broken between words, and all its rows are marked as harm", () => {
  expect(linesAbove(shown, { rows: 24, columns: 60 }).slice(0, 3)).toEqual([
    { text: "  ! applies a plan that nobody has seen, which may delete", isHarm: true },
    { text: "    or replace resources", isHarm: true },
    { text: "  ~/shop", isHarm: false },
  ]);
});

test("in a window with too few rows, the harm is kept whole", () => {
  expect(linesAbove(shown, { rows: 2, columns: 60 })[0].text).toStartWith(HARM);
});

test("an answer that takes two rows shares neither with another", () => {
  const long = { choice: "session", key: "a", covers: "all migrations, on any unprotected target, this session" };
  const lines = linesAbove({ context: [], offers: [long, NO] }, { rows: 24, columns: 56 });
  expect(lines.map(({ text }) => text)).toEqual([
    "  a: all migrations, on any unprotected target, this",
    "    session",
    `  n: ${NO.covers}`,
  ]);
});
