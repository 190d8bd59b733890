/** What stands above the question, fitted to a window. Pure. */
import { counted, oneOf, printable } from "../os/text";
import type { Size } from "../os/types";
import { offerText, parseAnswer } from "./answers";
import type { Question } from "./requests";

const BETWEEN_PHRASES = "   ";
/** In a narrower window, indented rows would have room for hardly a word. */
const NARROWEST_FOR_WORDS = 40;

export type Shown = Pick<Question, "context" | "harmLines" | "offers">;

export interface Line {
  text: string;
  isHarm?: boolean;
}

export function wrap(text: string, columns: number): string[] {
  return Bun.wrapAnsi(text, columns, { hard: true, wordWrap: false, trim: false }).split("\n");
}

/** Breaks a line between words, and indents the rows after its first. */
export function wrapWords(text: string, columns: number): string[] {
  if (Bun.stringWidth(text) <= columns) return [text];
  const indent = text.slice(0, Math.max(text.search(/\S/), 0));
  const rows = Bun.wrapAnsi(text.trimStart(), Math.max(columns - indent.length - 2, 1), { hard: true }).split("\n");
  return rows.map((row, index) => (index === 0 ? indent : `${indent}  `) + row);
}

export function heightOf(lines: readonly Line[], columns: number): number {
  return lines.reduce((rows, { text }) => rows + wrap(text, columns).length, 0);
}

export function contextLines({ context, harmLines = 0 }: Shown): Line[] {
  return context.map((text, index) => ({ text: printable(text), isHarm: index < harmLines }));
}

/** What each key would cover. A line breaks between two phrases, or between the words of one that is too long. */
function answerLines({ offers }: Shown, columns: number): Line[] {
  const lines: string[] = [];
  for (const phrase of offers.map(offerText).map(printable)) {
    const joined = lines.at(-1) + BETWEEN_PHRASES + phrase;
    if (lines.length > 0 && Bun.stringWidth(joined) <= columns) lines[lines.length - 1] = joined;
    else lines.push(`  ${phrase}`);
  }
  return lines.flatMap((line) => wrapWords(line, columns)).map((text) => ({ text }));
}

/** The lines that fit, and a count of those that do not. The count never takes the row of one of the first `kept` lines. */
function shortened(lines: readonly Line[], { rows, columns }: Size, kept: number): Line[] {
  const shown: Line[] = [];
  let room = rows;
  for (const [index, line] of lines.entries()) {
    const parts = wrap(line.text, columns);
    const free = index < kept || index === lines.length - 1 ? room : room - 1;
    if (free <= 0) break;
    const start = Bun.sliceAnsi(parts.slice(0, free).join(""), 0, -1);
    shown.push(parts.length <= free ? line : { ...line, text: `${start}…` });
    room -= Math.min(parts.length, free);
  }
  const left = lines.length - shown.length;
  const count = Bun.sliceAnsi(`  … ${counted(left, "more line")}: tollgate show`, 0, columns);
  if (left > 0 && room > 0) return [...shown, { text: count }];
  const last = shown.at(-1);
  const hasRoom = last && wrap(`${last.text} …`, columns).length === wrap(last.text, columns).length;
  return left > 0 && hasRoom ? shown.with(-1, { ...last, text: `${last.text} …` }) : shown;
}

/** In a window too small for all, the details go first, from their end; then the keys' line; the harm last. */
export function linesAbove(shown: Shown, { rows, columns }: Size): Line[] {
  const context = contextLines(shown);
  const harm = context.filter(({ isHarm }) => isHarm);
  const answers = answerLines(shown, columns);
  const whole = [
    ...context.flatMap((line) => wrapWords(line.text, columns).map((text) => ({ ...line, text }))),
    ...answers,
  ];
  if (columns >= NARROWEST_FOR_WORDS && heightOf(whole, columns) <= rows) return whole;
  const keys = heightOf([...harm, ...answers], columns) <= rows ? answers : [];
  return [...shortened(context, { rows: rows - heightOf(keys, columns), columns }, harm.length), ...keys];
}

/** What to say after a line that is no answer. */
export function notAnAnswer({ offers }: Pick<Shown, "offers">, line: string): string {
  const what = parseAnswer(line) ? "That answer is not offered here" : "That is not an answer";
  return `${what}. Type ${oneOf(offers.map(({ key }) => key))}, and press Enter.`;
}

export function wantsColour(): boolean {
  return !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/** For a terminal that shows plain lines. */
export function painted({ text, isHarm }: Line): string {
  return isHarm && wantsColour() ? `\x1b[1;31m${text}\x1b[m` : text;
}
