/** Tells the direction of a copy from or to a cloud's storage. */
import { isUnknown } from "../shell/command";
import type { Line } from "../tables/format";

function mayBeBucket(word: string): boolean {
  return /^(?!file:)\w+:\/\//i.test(word) || isUnknown(word);
}

/** The destination is the last operand. A word that may be an option's value does not count as one. */
export function copiesToThisMachine({ args, operands, tokens }: Line): boolean {
  const words = tokens.filter(({ kind }) => kind === "word").slice(-operands.length);
  const destination = words.findLast(({ text, doubtful, index }) => {
    const isStandardOutput = text === "-" && mayBeBucket(args[index - 1] ?? "");
    return mayBeBucket(text) || isStandardOutput || !doubtful;
  });
  return operands.length > 1 && destination !== undefined && !mayBeBucket(destination.text);
}

/** A move deletes its sources, which are all operands but the last. */
export function movesFromThisMachine({ operands }: Line): boolean {
  return !operands.slice(0, -1).some(mayBeBucket);
}
