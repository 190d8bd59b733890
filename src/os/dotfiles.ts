/** Files that belong to the user. Their text has one character to a byte, so that any encoding comes back as it was. */
import { accessSync, constants, mkdirSync, readFileSync, rmdirSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { attempt, errorCode, Fault } from "./errors";
import { readText, remove } from "./files";
import { isPresent, linkTarget } from "./quick-files";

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

/** In place, which keeps links, owner and mode; and never emptied first, so that a full disk loses nothing. */
export function writeDotfile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { encoding: "latin1", mode: 0o644, flag: isPresent(path) ? "r+" : "wx" });
  truncateSync(path, text.length);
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
  checkWritable(file, `make it writable, or delete tollgate's ${addition} where the file comes from`);
  // Whoever has made a link of our file since then wants it kept.
  return [{ file, before, after: after ?? (linkTarget(file) === undefined ? undefined : empty) }];
}

export function applyEdit({ file, after }: Edit): void {
  if (after === undefined) remove(file);
  else writeDotfile(file, after);
}
