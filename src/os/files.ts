import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { attempt, errorCode, Fault } from "./errors";

const MEGABYTE = 1024 * 1024;

/** A regular file's text, or undefined if there is none. A FIFO, a device or an oversized file is a fault, not a hang. */
export function readText(path: string, maxMegabytes = 1): string | undefined {
  let fd: number;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw new Fault(`${path} cannot be read (${errorCode(error)}): check its owner and permissions`);
  }
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new Fault(`${path} is not a regular file: replace it with one, or remove it`);
    if (stats.size > maxMegabytes * MEGABYTE) throw new Fault(`${path} is larger than ${maxMegabytes} MB: shorten it`);
    return new TextDecoder().decode(readFileSync(fd));
  } finally {
    closeSync(fd);
  }
}

export function makeDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Readers see the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = 0o600): void {
  replaceAtomically(path, (draft) => writeFileSync(draft, content, { mode }));
}

/** Lets `make` build the new file, link or directory beside `path`, then moves it into place. */
export function replaceAtomically(path: string, make: (draft: string) => void): void {
  makeDirectory(dirname(path));
  const draft = `${path}.${crypto.randomUUID()}.tmp`;
  try {
    make(draft);
    renameSync(draft, path);
  } catch (error) {
    attempt(() => remove(draft));
    throw error;
  }
}

export function remove(path: string): void {
  rmSync(path, { force: true, recursive: true });
}

export function list(directory: string): string[] {
  return attempt(() => readdirSync(directory)) ?? [];
}

export function exists(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })) !== undefined;
}

/** The path with every symlink resolved, or as it is if it does not exist. */
export function canonical(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}
