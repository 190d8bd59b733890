/** What some systems lack. Code outside os/ asks for the ability that it needs, never for the platform. */
import { IS_WINDOWS, lacking } from "./libc";

type Ability = "file-modes" | "posix-shells" | "pseudo-terminals" | "symlinks";

const MISSING: readonly Ability[] = IS_WINDOWS ? ["file-modes", "posix-shells", "pseudo-terminals", "symlinks"] : [];

export function has(ability: Ability): boolean {
  return !MISSING.includes(ability);
}

/** Stops `feature` with an error that names it, unless the system has the ability. */
export function need(ability: Ability, feature: string): void {
  if (!has(ability)) lacking(feature);
}
