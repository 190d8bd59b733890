/** The part of ahead-directory.ts that the pass-through needs. */
import { nameOf, parentOf } from "../os/paths";
import { isPresent } from "../os/quick-files";

/** The name of the folder in the home. */
export const AHEAD = "ahead";
export const PRELOAD_NAME = "ahead.cjs";
/** The word after which tollgate puts the shims first on PATH and starts the rest of its arguments. */
export const WITH_SHIMS = "with-shims";
export const SHELLS: readonly string[] = ["sh", "bash"];

/** The directory is known by its content, since a script may have been given another home. */
export function isAhead(directory: string): boolean {
  return nameOf(parentOf(directory)) === AHEAD && isPresent(`${directory}/${PRELOAD_NAME}`);
}
