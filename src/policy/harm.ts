/** What counts as harm when tollgate decides. */
import type { Operation, Push } from "../recognise/vocabulary";

/** A force or a deletion counts as one that loses other people's work until it has been shown not to. */
export function mayLoseWork({ pattern, also = [], findings }: Operation & Partial<Push>): boolean {
  return [pattern, ...also].some((id) => id.startsWith("git-push-")) && !findings?.safe;
}

export function isHarmful(operation: Operation): boolean {
  return mayLoseWork(operation) || (operation.harms ?? []).length > 0;
}

export function leaksSecret({ harms = [] }: Operation): boolean {
  return harms.some(({ kind }) => kind === "secret");
}
