/**
 * The tables that shim/look-up.c reads, one for each tool. A table's lines end in NUL, and an empty one starts an entry.
 * Any other line is a digest in 16 hex digits, a letter and a subject. The digest (FNV-1a) covers the tool's name, the
 * entry up to there and all that was observed for it. So a changed fact and a damaged byte both end the entry before its
 * answer, which is its last line.
 */
import { accessSync, type BigIntStats, constants, lstatSync, statSync } from "node:fs";
import { attempt } from "./errors";
import { firstBytes } from "./quick-files";

/** The directory of the tables, beside the installed binary. */
export const TABLES_NAME = ".fast-lane";
export const TABLE_BYTES = 24_000;
export const TEXT_BYTES = 16_384;
/** A process with more ancestors than this is left to the engine. */
export const MAX_ANCESTORS = 48;
/** The subject of the exec note that the fast lane leaves. It names no program. */
export const FAST_LANE_NOTE = 99_999_999;

const DIGEST_DIGITS = 16;

export interface Line {
  letter: string;
  subject: string;
  seen?: Uint8Array;
}

function text(value: string | undefined): Uint8Array | undefined {
  return value === undefined ? undefined : Buffer.from(`${value}\0`);
}

function status(look: typeof statSync, path: string, withChangeTime: boolean): Uint8Array {
  const stats = attempt(() => look(path, { bigint: true }) as BigIntStats);
  if (!stats) return new Uint8Array(1);
  const { mode, ino, size, mtimeNs, ctimeNs } = stats;
  return new Uint8Array(new BigUint64Array([mode, ino, size, mtimeNs, ...(withChangeTime ? [ctimeNs] : [])]).buffer);
}

/** The lines of an entry. Each fact is observed as its line is made. */
export const line = {
  variable: (name: string): Line => ({ letter: "V", subject: name, seen: text(process.env[name]) }),
  /** The next thing with the tool's name along PATH, or that there is no more. */
  nextOnPath: (path: string | undefined): Line => ({ letter: "P", subject: "", seen: text(path) }),
  /** Which file is there, or that none is. A new hard link, as a backup makes, does not count. */
  file: (path: string): Line => ({ letter: "S", subject: path, seen: status(statSync, path, false) }),
  /** Like `file`, but it also covers a link itself and the time of the last change, which no program can set back. */
  untouched: (path: string): Line => ({
    letter: "C",
    subject: path,
    seen: Buffer.concat([status(lstatSync, path, true), status(statSync, path, true)]),
  }),
  /** The file's content, which shows an edit that was made within one tick of the file system's clock. */
  content: (path: string): Line => ({ letter: "T", subject: path, seen: firstBytes(path, TEXT_BYTES) }),
  /** No ancestor has a file named after its pid in this directory. The C code checks this anew for each command. */
  noAncestorIn: (directory: string): Line => ({ letter: "R", subject: directory }),
  /** The answer also holds for this alias of git's. */
  alias: (name: string): Line => ({ letter: "A", subject: name }),
  /** The program may be a wrapper that execs the shim again. It gets an exec note, and the next round goes to the engine. */
  note: (): Line => ({ letter: "N", subject: "" }),
  /** The answer: `NAME=value` for commands that may start others, and the program. */
  setting: (subject: string): Line => ({ letter: "E", subject }),
  program: (subject: string): Line => ({ letter: "X", subject }),
};

export function entryOf(tool: string, lines: readonly Line[]): string {
  let digest = 0xcbf29ce484222325n;
  const mix = (bytes: Uint8Array): void => {
    for (const byte of bytes) digest = BigInt.asUintN(64, (digest ^ BigInt(byte)) * 0x100000001b3n);
  };
  mix(Buffer.from(`${tool}\0`));
  const written = lines.map(({ letter, subject, seen }) => {
    mix(Buffer.from(letter + subject));
    if (seen) mix(seen);
    return `${digest.toString(16).padStart(DIGEST_DIGITS, "0")}${letter}${subject}\0`;
  });
  return `\0${written.join("")}`;
}

/** The aliases that a table lists, newest entry first. A damaged table may give any word. */
export function aliasesIn(table: string): string[] {
  const lines = Buffer.from(firstBytes(table, TABLE_BYTES)).toString().split("\0").slice(0, -1);
  return lines.filter((each) => each[DIGEST_DIGITS] === "A").map((each) => each.slice(DIGEST_DIGITS + 1));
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

/** Whether two files are copies of one compiled program, whose first page has its layout and build id. */
export function isSameProgram(one: string, other: string): boolean {
  return Buffer.from(firstBytes(one, 4096)).equals(firstBytes(other, 4096));
}
