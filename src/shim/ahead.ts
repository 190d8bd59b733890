/** The part of own-copies.ts that the pass-through needs. */
import { nameOf, parentOf, searchDirectories } from "../os/paths";
import { isPresent } from "../os/quick-files";

/** In the home. */
export const AHEAD = "ahead";
export const PRELOAD_NAME = "ahead.cjs";
export const SHELLS: readonly string[] = ["sh", "bash"];

/** By its content, since a script may have been given another home. */
export function isAhead(directory: string): boolean {
  return nameOf(parentOf(directory)) === AHEAD && isPresent(`${directory}/${PRELOAD_NAME}`);
}

/** What a shell is started with: the shims of the project's own tools first on PATH again. */
export function movedAhead(path: string | undefined): Record<string, string> | undefined {
  const all = searchDirectories(path);
  const ours = all.find(isAhead);
  return ours ? { PATH: [ours, ...all.filter((each) => each !== ours)].join(":") } : undefined;
}
