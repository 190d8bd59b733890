/** A command for a narrow line that stands under the name of its target. */
import { printable } from "../os/text";
import { cut, fitted } from "./output";

/** Beyond so many arguments, their number says more than the first few of them. */
const MANY_ARGUMENTS = 30;

interface Command {
  binary: string;
  args: readonly string[];
}

/**
 * Where the whole command does not fit, the words that only name the target give way to what it does there:
 * `kubectl … delete ns shop`.
 */
export function briefCommand({ binary, args }: Command, targets: readonly string[], width: number): string {
  const textOf = (words: readonly string[]): string =>
    printable([binary, ...words.slice(0, width)].map((word) => word.slice(0, width + 1)).join(" "));
  const whole = textOf(args);
  if (Bun.stringWidth(whole) <= width) return whole;
  if (args.length > MANY_ARGUMENTS) return fitted([binary, ...args], " ", width);

  const at = args.findIndex((arg) =>
    targets.some((target) => arg === target || arg.endsWith(`=${target}`) || arg.endsWith(`@${target}`)),
  );
  if (at < 0) return cut(whole, width);
  const isValueOfOption = targets.includes(args[at] ?? "") && /^(-h|--[\w-]+)$/.test(args[at - 1] ?? "");
  return cut(textOf(isValueOfOption ? args.toSpliced(at - 1, 2, "…") : args.with(at, "…")), width);
}
