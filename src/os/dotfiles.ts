/** Files that belong to the user. Their text has one character to a byte, so that any encoding comes back as it was. */
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  mkdirSync,
  readFileSync,
  rmdirSync,
  type Stats,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { sweepDraftsOf } from "./drafts";
import { attempt, errorCode, Fault } from "./errors";
import { appendWhole, readText, remove, replaceAtomically } from "./files";
import { canonical, isPresent, linkTarget } from "./quick-files";

/** The file is a mount of its own, its directory is read-only, or its owner cannot be kept. */
const CANNOT_BE_REPLACED: readonly (string | undefined)[] = ["EBUSY", "EXDEV", "EACCES", "EROFS", "EPERM"];

export function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function readDotfile(path: string): string | undefined {
  return readText(path) === undefined ? undefined : readFileSync(path, "latin1");
}

/** The directories above `path` that do not exist yet, deepest first. */
export function missingDirectories(path: string): string[] {
  const parent = dirname(path);
  return isPresent(parent) ? [] : [parent, ...missingDirectories(parent)];
}

export function checkWritable(path: string, fix: string): void {
  const exists = isPresent(path);
  if (!exists && linkTarget(path) !== undefined) throw new Fault(`${path} is a link to nothing: repair or remove it`);
  try {
    accessSync(exists ? path : dirname(missingDirectories(path).at(-1) ?? path), constants.W_OK);
  } catch (error) {
    throw new Fault(`${path} cannot be written (${errorCode(error)}): ${fix}`);
  }
}

function replaceFile(path: string, text: string, old: Stats | undefined): void {
  sweepDraftsOf(path);
  replaceAtomically(path, (draft) => {
    // The draft is private until it has the old file's owner and mode. Some disks report that they are full only on a flush.
    writeFileSync(draft, text, { encoding: "latin1", mode: old ? 0o600 : 0o644, flush: true });
    if (!old) return;
    const { uid, gid } = statSync(draft);
    if (uid !== old.uid || gid !== old.gid) chownSync(draft, old.uid, old.gid);
    chmodSync(draft, old.mode);
  });
}

/**
 * Takes the room first, by adding empty lines, and then changes the text in one write. Empty lines at the end mean
 * nothing in JSON or to a shell, so the file is valid after each step.
 */
function overwriteFile(path: string, text: string, old: Stats): void {
  appendWhole(path, "\n".repeat(Math.max(text.length - old.size, 0)));
  writeFileSync(path, text.padEnd(old.size, "\n"), { encoding: "latin1", flag: "r+" });
  truncateSync(path, text.length);
}

/** Keeps links, owner and mode. After a kill or on a full disk, the file has its old text or its new one. */
export function writeDotfile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const old = statSync(path, { throwIfNoEntry: false });
  try {
    // A new file would be cut off from the other hard links.
    if (old && old.nlink > 1) overwriteFile(path, text, old);
    else replaceFile(canonical(path), text, old);
  } catch (error) {
    if (!old || !CANNOT_BE_REPLACED.includes(errorCode(error))) throw error;
    overwriteFile(path, text, old);
  }
}

export function removeIfEmpty(directory: string): void {
  attempt(() => rmdirSync(directory));
}

export interface Edit {
  file: string;
  /** Undefined where there is no file. */
  before?: string;
  after?: string;
}

/** The edit that takes tollgate's `addition` out, if there is one to make. `empty` is such a file with nothing in it. */
export function plannedRemoval({ file, before, after }: Edit, addition: string, empty: string): Edit[] {
  if (after === before) return [];
  checkWritable(file, `make it writable. If another tool generates it, delete tollgate's ${addition} there`);
  // Whoever has made a link of our file since then wants it kept.
  return [{ file, before, after: after ?? (linkTarget(file) === undefined ? undefined : empty) }];
}

export function applyEdit({ file, after }: Edit): void {
  if (after === undefined) remove(file);
  else writeDotfile(file, after);
}
