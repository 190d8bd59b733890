/** The words of the question. Every channel uses these. */
import { counted, printable } from "../os/text";
import type { Question } from "./requests";

/** Longer than any ref or URL, and short enough that one argument cannot scroll the others away. */
const LONGEST_ARGUMENT = 400;
const [START_CHARACTERS, END_CHARACTERS] = [700, 200];

/** Counts how many of the first arguments fit into `characters`. The count is at least one. */
function countFitting(args: readonly string[], characters: number): number {
  let length = 0;
  const over = args.findIndex((arg) => {
    length += Math.min(arg.length, LONGEST_ARGUMENT) + 1;
    return length > characters;
  });
  return over < 0 ? args.length : Math.max(over, 1);
}

/** `git [push origin main]`. Of a very long command it has the start, the end and a count of the rest. */
export function commandText({ binary, args }: { binary: string; args: readonly string[] }): string {
  const first = countFitting(args, START_CHARACTERS);
  const left = args.length - first - countFitting(args.slice(first).reverse(), END_CHARACTERS);
  const kept = left > 0 ? args.toSpliced(first, left, `… ${counted(left, "more argument")} …`) : args;
  const shown = kept.map((arg) => (arg.length > LONGEST_ARGUMENT ? `${arg.slice(0, LONGEST_ARGUMENT)}…` : arg));
  return printable(`${binary} [${shown.join(" ")}]`);
}

/** Says how many other questions are waiting. Gives undefined if there are none. */
export function othersText(others: number): string | undefined {
  return others > 0 ? `${others} more ${others === 1 ? "waits" : "wait"}` : undefined;
}

export function stillWaitText(count: number): string {
  return `${counted(count, "request still waits", "requests still wait")} for your answer`;
}

export function questionLine(question: Pick<Question, "binary" | "args">): string {
  return `tollgate: allow ${commandText(question)}? [y/n/a]`;
}
