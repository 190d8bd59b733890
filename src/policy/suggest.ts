import { closest, distance } from "fastest-levenshtein";

/** `; did you mean x?` if one of `known` is near, else nothing. */
export function suggestion(typed: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const word = typed.toLowerCase();
  const best = closest(word, [...known]);
  const mostEdits = Math.min(Math.max(2, best.length / 2), best.length - 1);
  return distance(word, best) <= mostEdits ? `; did you mean ${best}?` : "";
}
