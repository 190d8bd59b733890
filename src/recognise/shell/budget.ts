/** What one command or one line may cost to read, with all the scripts that it runs. Loops and calls multiply. */

export interface Budget {
  steps: number;
  bytes: number;
  /** By `performance.now()`. */
  until: number;
}

const STEPS = 200_000;
const BYTES = 64_000_000;
const BYTES_PER_LEVEL = 4;
const MILLISECONDS = 3000;
/** The syntax tree of a line takes a hundred times as much memory as its text. */
export const LONGEST_LINE = 4_000_000;

/** The budget grows with the line's `length`, so that one pass over it always fits. A line over the limit gets none. */
export function newBudget(length = 0): Budget {
  return {
    steps: length > LONGEST_LINE ? -1 : STEPS + length,
    bytes: BYTES + 8 * length,
    until: performance.now() + MILLISECONDS,
  };
}

export function isLate({ until }: Budget): boolean {
  return performance.now() > until;
}

export function isSpent(budget: Budget): boolean {
  return budget.steps < 0 || budget.bytes < 0 || isLate(budget);
}

/** In bytes. The parser cannot be stopped, and goes slowly through the text again for each level of `$(`. */
export function costOfParsing(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const [bracket] of text.matchAll(/[$<>]\(|\)/g)) {
    depth = bracket === ")" ? Math.max(depth - 1, 0) : depth + 1;
    deepest = Math.max(deepest, depth);
  }
  return text.length * (1 + BYTES_PER_LEVEL * deepest);
}

/** Charges the budget, and throws once it is spent. Call it before the memory is allocated. */
export function spend(budget: Budget, bytes: number, steps = 0): void {
  budget.steps -= steps;
  budget.bytes -= bytes;
  if (isSpent(budget)) throw new RangeError("the line is too large to read");
}
