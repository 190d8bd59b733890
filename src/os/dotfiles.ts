/** Files that belong to the user. Their text has one character to a byte, so that any encoding comes back as it was. */
import { accessSync, constants, mkdirSync, readFileSync, rmdirSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { attempt, errorCode, Fault } from "./errors";
import { readText } from "./files";
import { isPresent, linkTarget } from "./peek";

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
