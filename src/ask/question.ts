/** The words of the question, and what an answer means. Every channel uses these. */
import { printable } from "../os/text";
import type { Choice, Question } from "./requests";

/** Longer than any ref or URL, and short enough that one argument cannot scroll the others away. */
const LONGEST_ARGUMENT = 400;

const CHOICES: ReadonlyMap<string, Choice> = new Map([
  ["y", "once"],
  ["yes", "once"],
  ["b", "branch"],
  ["branch", "branch"],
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
export function parseChoice(line: string): Choice | undefined {
  return CHOICES.get(line.trim().toLowerCase());
}

/** Reads the answers to one question, to which `b` is none unless it has branches. */
export function parserFor({ grants }: Pick<Question, "grants">): typeof parseChoice {
  return (line) => {
    const choice = parseChoice(line);
    return choice === "branch" && !grants?.branch ? undefined : choice;
  };
}
