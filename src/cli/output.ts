import { type ConsolaInstance, createConsola, type LogObject } from "consola/core";
import { has } from "../os/abilities";
import { writeAll } from "../os/output";
import { isTerminal } from "../os/terminal";
import { jsonLine, printable } from "../os/text";
import { sizeOf } from "../os/window";

/** Writes to standard output. If the reader of the pipe has gone, the process ends quietly. */
export function write(text: string): void {
  if (!writeAll(1, text)) process.exit(0);
}

function report({ type, args }: LogObject): void {
  if (type !== "error" && type !== "warn") {
    writeAll(1, `${printable(args.join(" "))}\n`);
    return;
  }
  const [first = "", ...others] = args.map((line) => printable(String(line)));
  const lead = type === "warn" ? "tollgate: warning: " : "tollgate: ";
  const width = terminalWidth(2);
  const lines = [lead + first, ...others].flatMap((line) => (width ? wrapped("", line, width - 2) : line));
  writeAll(2, `${lines.join("\n  ")}\n`);
}

/**
 * Plain text. `log` prints one line. `warn` and `error` go to stderr, with a line for each argument. consola's own
 * reporters would pass control characters on, add badges that differ under CI, and write to streams that an exec or an
 * immediate exit leaves unflushed.
 */
export const out: ConsolaInstance = createConsola({ throttle: 0, reporters: [{ log: report }] });

export function printLines(lines: readonly string[]): void {
  for (const line of lines) out.log(line);
}

export function printJson(value: unknown): void {
  write(`${jsonLine(value)}\n`);
}

export function cut(text: string, width: number): string {
  if (Bun.stringWidth(text) <= width) return text;
  const start = (columns: number): string => Bun.sliceAnsi(text, 0, Math.max(columns, 0));
  // A slice takes in the whole of a wide character that it would cut in half.
  return `${Bun.stringWidth(start(width - 1)) < width ? start(width - 1) : start(width - 2)}…`;
}

/** As many of `items` as fit, made safe to print, and a count of the others. */
export function fitted(items: readonly string[], separator: string, width: number): string {
  const all = items.slice(0, width).map((item) => printable(item.slice(0, width + 1)));
  const shown = (count: number): string => all.slice(0, count).join(separator);
  const more = (count: number): string => (count < items.length ? ` +${items.length - count} more` : "");
  let count = all.length;
  while (count > 1 && Bun.stringWidth(shown(count) + more(count)) > width) count--;
  return cut(shown(count), width - more(count).length) + more(count);
}

/** Pads every column but the last. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, index) => Math.max(...rows.map((row) => row[index]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** Undefined where the output is no terminal. */
export function terminalWidth(fd = 1): number | undefined {
  return isTerminal(fd) && has("pseudo-terminals") ? sizeOf(fd).columns : undefined;
}

/** Stands in for a space at which no line may break. It is a code point for private use, one column wide. */
const FIRM_SPACE = "\u{e000}";

/** `text` behind `lead`, broken between words and indented to match. A `command` stays whole, so that it can be copied. */
export function wrapped(lead: string, text: string, width = 80): string[] {
  const indent = Bun.stringWidth(lead);
  const words = printable(text).replace(/`[^`]*`/g, (command) => command.replaceAll(" ", FIRM_SPACE));
  const lines = Bun.wrapAnsi(words, Math.max(width - indent, 20))
    .replaceAll(FIRM_SPACE, " ")
    .split("\n");
  return lines.map((line, index) => (index === 0 ? lead : " ".repeat(indent)) + line);
}
