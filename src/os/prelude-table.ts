/**
 * The table that shim/prelude.c reads. Its lines end in NUL, and an empty one starts an entry. Any other is a digest in
 * 16 hex digits, a letter and a subject. The digest (FNV-1a) covers the entry up to there and all that was observed for
 * it, so a changed fact and a damaged byte both end the entry before its answer, which is its last line.
 */
import { accessSync, type BigIntStats, constants, lstatSync, statSync } from "node:fs";
import { attempt } from "./errors";
import { firstBytes } from "./quick-files";

export const TABLE_NAME = ".fast-lane";
export const TABLE_BYTES = 24_000;
export const TEXT_BYTES = 16_384;

export interface Line {
  letter: string;
  subject: string;
  seen?: Uint8Array;
}

function text(value: string | undefined): Uint8Array | undefined {
  return value === undefined ? undefined : Buffer.from(`${value}\0`);
}

function status(look: typeof statSync, path: string, withChangeTime: boolean): Uint8Array {
  let numbers: bigint[];
  try {
    const { mode, ino, size, mtimeNs, ctimeNs } = look(path, { bigint: true }) as BigIntStats;
    numbers = [mode, ino, size, mtimeNs, ...(withChangeTime ? [ctimeNs] : [])];
  } catch (error) {
    numbers = [BigInt((error as NodeJS.ErrnoException).errno ?? 0)];
  }
  return new Uint8Array(new BigUint64Array(numbers).buffer);
}

/** The lines of an entry. Each fact is observed as its line is made. */
export const line = {
  variable: (name: string): Line => ({ letter: "V", subject: name, seen: text(process.env[name]) }),
  /** The next thing called git along PATH, or that there is no more. */
  nextGit: (path: string | undefined): Line => ({ letter: "P", subject: "", seen: text(path) }),
  /** Which file is there, or that none is. A new hard link, as a backup makes, does not count. */
  file: (path: string): Line => ({ letter: "S", subject: path, seen: status(statSync, path, false) }),
  /** The same, for a link too, and the time of the last change, which no program can set back. */
  untouched: (path: string): Line => ({
    letter: "C",
    subject: path,
    seen: Buffer.concat([status(lstatSync, path, true), status(statSync, path, true)]),
  }),
  /** For an edit within the same tick of the file system's clock. */
  content: (path: string): Line => ({ letter: "T", subject: path, seen: firstBytes(path, TEXT_BYTES) }),
  /** The answer: `NAME=value` for commands that may start others, and the program. */
  setting: (subject: string): Line => ({ letter: "E", subject }),
  program: (subject: string): Line => ({ letter: "X", subject }),
};

export function entryOf(lines: readonly Line[]): string {
  let digest = 0xcbf29ce484222325n;
  const written = lines.map(({ letter, subject, seen = [] }) => {
    for (const byte of [...Buffer.from(letter + subject), ...seen])
      digest = BigInt.asUintN(64, (digest ^ BigInt(byte)) * 0x100000001b3n);
    return `${digest.toString(16).padStart(16, "0")}${letter}${subject}\0`;
  });
  return `\0${written.join("")}`;
}

/** The table with `entry` in front and the oldest entries dropped to fit, or undefined if there is nothing to write. */
export function withEntry(table: string, entry: string): Uint8Array | undefined {
  const old = Buffer.from(firstBytes(table, TABLE_BYTES));
  if (old.includes(entry) || Buffer.byteLength(entry) > TABLE_BYTES) return undefined;
  // An entry that is cut short has lost its answer, so it does no harm.
  return Buffer.concat([Buffer.from(entry), old]).subarray(0, TABLE_BYTES);
}

/** Whether this user may keep a table in `directory`. Under sudo, root would leave files that the owner cannot use. */
export function isOursToWrite(directory: string): boolean {
  const owner = attempt(() => {
    accessSync(directory, constants.W_OK);
    return statSync(directory).uid;
  });
  return owner === process.geteuid?.();
}

/** The same for two copies of a compiled program, whose first page has its layout and build id. A script has none. */
export function programIdentity(path: string): string | undefined {
  const start = Buffer.from(firstBytes(path, 4096)).toString("latin1");
  return start.startsWith("\x7fELF") ? start : undefined;
}
