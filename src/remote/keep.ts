/** Keeps the commits that a push overwrites as a pack in the home, where no `git gc` reaches them. */
import { readFileSync, statSync, utimesSync } from "node:fs";
import { attempt, errorText } from "../os/errors";
import { list, remove, writeAtomically } from "../os/files";
import { withTilde } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { sha256 } from "../os/text";
import type { Findings, GitContext, World } from "../recognise/vocabulary";
import { inHome } from "../state/home";
import { type Git, gitDetached, rangeOf } from "./git";

export const KEPT_DAYS = 30;
const PUSH_MEGABYTES = 100;
const TOTAL_MEGABYTES = 500;
const PACK_MS = 3000;

export function isExpired(timeMs: number): boolean {
  return Date.now() - timeMs >= KEPT_DAYS * 24 * 3600 * 1000;
}

/** Deletes what has been in the undo store for too long, and gives the size of the rest in bytes. */
export function sweep(): number {
  return list(inHome("undo")).reduce((total, name) => {
    const { size = 0, mtimeMs = 0 } = statSync(inHome("undo", name), { throwIfNoEntry: false }) ?? {};
    if (!isExpired(mtimeMs)) return total + size;
    // A sandbox may let the store be read and not changed.
    attempt(() => remove(inHome("undo", name)));
    return total;
  }, 0);
}

/** Stores the commits that `tips` reach and `lasting` do not. An earlier pack is never deleted to make room. */
export async function keep(
  place: GitContext,
  tips: readonly string[],
  lasting: readonly string[],
  world: World,
): Promise<NonNullable<Findings["kept"]>> {
  const input = rangeOf(tips, lasting);
  const file = `${sha256(input).slice(0, 24)}.pack`;
  const path = inHome("undo", file);
  try {
    const room = TOTAL_MEGABYTES * 1e6 - sweep();
    if (isPresent(path)) {
      utimesSync(path, new Date(), new Date());
      return { file };
    }
    const bytes = Math.min(room, PUSH_MEGABYTES * 1e6);
    const args = ["pack-objects", "--revs", "--stdout", "--quiet"];
    const pack = await gitDetached(place, world, args, { ms: PACK_MS, bytes, input });
    if (!pack && bytes === room) return { problem: `${withTilde(inHome("undo"))} is full` };
    if (!pack) return { problem: `they are over ${PUSH_MEGABYTES} MB, or git could not pack them in time` };
    writeAtomically(path, pack);
    return { file };
  } catch (error) {
    return { problem: errorText(error) };
  }
}

/** Puts a kept pack's objects back into the repository, if the pack is still there. */
export function restoreObjects(file: string | undefined, git: Git): void {
  if (file && isPresent(inHome("undo", file))) git(["index-pack", "--stdin"], readFileSync(inHome("undo", file)));
}
