/** Copies of a program, and further names for it. Windows grants symlinks only to some users, so it gets hard links. */
import { chmodSync, copyFileSync, linkSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { dirname, relative } from "node:path";
import { attempt } from "./errors";
import { list, remove, replaceAtomically } from "./files";
import { IS_WINDOWS } from "./libc";
import { linkTarget } from "./quick-files";

const RETIRED = ".retired";

export function programFile(name: string): string {
  return IS_WINDOWS ? `${name}.exe` : name;
}

export function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => attempt(() => statSync(path, { bigint: true })));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

export function haveSameBytes(one: string, other: string): boolean {
  const areEqual = (): boolean =>
    statSync(one).size === statSync(other).size && readFileSync(one).equals(readFileSync(other));
  return isSameFile(one, other) || attempt(areEqual) === true;
}

/** Windows lets a running program be renamed but not deleted, so what cannot go now goes the next time. */
export function removeProgram(path: string): void {
  if (IS_WINDOWS) {
    attempt(() => renameSync(path, `${path}.${crypto.randomUUID()}${RETIRED}`));
    const retired = list(dirname(path)).filter((name) => name.endsWith(RETIRED));
    for (const name of retired) attempt(() => remove(`${dirname(path)}/${name}`));
  }
  remove(path);
}

/** A new file takes the name, so a running program keeps its own. */
function replaceProgram(path: string, make: (draft: string) => void): void {
  replaceAtomically(path, (draft) => {
    make(draft);
    if (IS_WINDOWS) removeProgram(path);
  });
}

export function copyProgram(program: string, path: string): void {
  replaceProgram(path, (draft) => {
    copyFileSync(program, draft);
    chmodSync(draft, 0o700);
  });
}

/** The link is relative, so that the home can be moved. */
export function linkProgram(program: string, path: string): void {
  replaceProgram(path, (draft) => {
    if (!IS_WINDOWS) return symlinkSync(relative(dirname(path), program), draft);
    try {
      linkSync(program, draft);
    } catch {
      // FAT and many network drives have no hard links.
      copyFileSync(program, draft);
    }
  });
}

export function isLinkTo(program: string, path: string): boolean {
  return IS_WINDOWS ? haveSameBytes(program, path) : linkTarget(path) === relative(dirname(path), program);
}
