import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { attempt, errorCode, Fault } from "./errors";

const MEGABYTE = 1_000_000;

/** A regular file's text, or undefined if there is none. A FIFO, a device or an oversized file is a fault, not a hang. */
export function readText(path: string, maxMegabytes = 1): string | undefined {
  try {
    // Even opening a FIFO would disturb its writer.
    const stats = statSync(path);
    if (!stats.isFile()) throw new Fault(`${path} is not a regular file: replace it with one, or remove it`);
    if (stats.size > maxMegabytes * MEGABYTE) throw new Fault(`${path} is larger than ${maxMegabytes} MB: shorten it`);
    // A file in /proc claims to be empty and may never end.
    return stats.size === 0 ? "" : new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (error instanceof Fault) throw error;
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw new Fault(`${path} cannot be read (${errorCode(error)}): check its owner and permissions`);
  }
}

export function makeDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Readers see the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = 0o600): void {
  replaceAtomically(path, (draft) => writeFileSync(draft, content, { mode }));
}

/** Adds all of `text` to the file, or nothing: a part that was written before the disk filled up is taken back. */
export function appendWhole(path: string, text: string): void {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  try {
    appendFileSync(path, text);
  } catch (error) {
    attempt(() => truncateSync(path, size));
    throw Object.assign(error as Error, { path });
  }
}

/** A name beside `path` for something that this process has not finished. */
export function draftOf(path: string): string {
  return `${path}.${process.pid}_${crypto.randomUUID()}.tmp`;
}

/** Lets `make` build the new file, link or directory beside `path`, then moves it into place. */
export function replaceAtomically(path: string, make: (draft: string) => void): void {
  makeDirectory(dirname(path));
  const draft = draftOf(path);
  try {
    make(draft);
    renameSync(draft, path);
  } catch (error) {
    attempt(() => remove(draft));
    // A failed write names no file, and the draft's name would mean nothing to the user.
    const { path: named = draft } = error as NodeJS.ErrnoException;
    const isAboutDraft = named === draft || errorCode(error) === "ENOSPC";
    throw errorCode(error) && isAboutDraft ? Object.assign(error as Error, { path }) : error;
  }
}

export function remove(path: string): void {
  rmSync(path, { force: true, recursive: true });
}

export function list(directory: string): string[] {
  return attempt(() => readdirSync(directory)) ?? [];
}
