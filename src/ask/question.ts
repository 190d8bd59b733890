/** The words of the question, and what an answer means. Every channel uses these. */
import { printable } from "../os/text";
import type { Answer, Question } from "./requests";

/** Longer than any ref or URL, and short enough that one argument cannot scroll the others away. */
const LONGEST_ARGUMENT = 400;

const CHOICES: ReadonlyMap<string, Answer["choice"]> = new Map([
  ["y", "once"],
  ["yes", "once"],
  ["a", "session"],
  ["all", "session"],
  ["n", "deny"],
  ["no", "deny"],
  ["", "deny"],
]);

/** `git [push origin main]` */
export function commandText({ binary, args }: { binary: string; args: readonly string[] }): string {
  const shown = args.map((arg) => (arg.length > LONGEST_ARGUMENT ? `${arg.slice(0, LONGEST_ARGUMENT)}…` : arg));
  return printable(`${binary} [${shown.join(" ")}]`);
}

export function questionLine(question: Pick<Question, "binary" | "args">): string {
  return `tollgate: allow ${commandText(question)}? [y/n/a]`;
}

/** Undefined for a line that is no answer, so that the question is asked again. */
export function parseChoice(line: string): Answer["choice"] | undefined {
  return CHOICES.get(line.trim().toLowerCase());
}
