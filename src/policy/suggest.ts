import { closest, distance } from "fastest-levenshtein";

/** `; did you mean x?` if one of `known` is near, else nothing. */
export function suggestion(typed: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const word = typed.toLowerCase();
  const best = closest(word, [...known]);
  return distance(word, best) <= Math.max(2, best.length / 2) ? `; did you mean ${best}?` : "";
}
