/** The commits that a push overwrites, kept as a pack in the home, where no `git gc` reaches them. */
import { readFileSync, statSync, utimesSync } from "node:fs";
import { attempt, errorText } from "../os/errors";
import { list, remove, writeAtomically } from "../os/files";
import { sha256 } from "../os/text";
import type { Findings, GitContext, World } from "../recognise/vocabulary";
import { inHome } from "../state/home";
import { type Git, gitAside, rangeOf } from "./git";

export const KEPT_DAYS = 30;
const PUSH_MEGABYTES = 100;
const TOTAL_MEGABYTES = 500;
const PACK_MS = 3000;

/** Drops what is too old, and gives the size of the rest. */
function sweep(): number {
  return list(inHome("undo")).reduce((total, name) => {
    const { size = 0, mtimeMs = 0 } = attempt(() => statSync(inHome("undo", name))) ?? {};
    if (Date.now() - mtimeMs < KEPT_DAYS * 24 * 3600 * 1000) return total + size;
    attempt(() => remove(inHome("undo", name)));
    return total;
  }, 0);
}

/** Keeps what `tips` reach and `lasting` do not. What is kept already is never dropped to make room. */
export async function keep(
  place: GitContext,
  tips: readonly string[],
  lasting: readonly string[],
  world: World,
): Promise<NonNullable<Findings["kept"]>> {
  const input = rangeOf(tips, lasting);
  const file = `${sha256(input).slice(0, 24)}.pack`;
  const room = TOTAL_MEGABYTES * 1e6 - sweep();
  if (renew(file)) return { file };
  const bytes = Math.min(room, PUSH_MEGABYTES * 1e6);
  const pack = await gitAside(place, world, ["pack-objects", "--revs", "--stdout", "--quiet"], {
    ms: PACK_MS,
    bytes,
    input,
  });
  if (!pack) {
    const isFull = bytes === room;
    return {
      problem: isFull
        ? `${inHome("undo")} is full`
        : `they are over ${PUSH_MEGABYTES} MB, or git could not pack them in time`,
    };
  }
  try {
    writeAtomically(inHome("undo", file), pack);
    return { file };
  } catch (error) {
    return { problem: errorText(error) };
  }
}

function renew(file: string): boolean {
  return attempt(() => utimesSync(inHome("undo", file), new Date(), new Date()) ?? true) === true;
}

/** Puts a kept pack's objects back into the repository. */
export function restoreObjects(file: string | undefined, git: Git): void {
  const pack = file === undefined ? undefined : attempt(() => readFileSync(inHome("undo", file)));
  if (pack) git(["index-pack", "--stdin"], pack);
}
