/** Reading the audit log in flat memory, from either end. */
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import * as v from "valibot";
import { attempt, errorCode, Fault } from "../os/errors";
import { auditFiles, withAuditLock } from "./write";

const optionalText = v.fallback(v.optional(v.string()), undefined);

const LoggedSchema = v.looseObject({
  binary: v.string(),
  args: v.array(v.string()),
  pattern: v.string(),
  decision: v.string(),
  time: optionalText,
  cwd: optionalText,
  directory: optionalText,
});

export type Logged = v.InferOutput<typeof LoggedSchema>;

export interface Part {
  fd: number;
  inode: number;
  size: number;
}

const CHUNK = 256 * 1024;
const NEWLINE = 10;

function openPart(path: string): Part[] {
  try {
    const fd = openSync(path, "r");
    const stats = fstatSync(fd);
    if (stats.isFile()) return [{ fd, inode: stats.ino, size: stats.size }];
    closeSync(fd);
    return [];
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw new Fault(`${path} cannot be read (${errorCode(error)}): check its owner and permissions`);
  }
}

/** The parts as they are now, oldest first. Opened under the writers' lock where that can be had, so none moves meanwhile. */
export function openParts(): Part[] {
  const open = (): Part[] => auditFiles().flatMap(openPart);
  return auditFiles().length === 0 ? [] : (attempt(() => withAuditLock(open)) ?? open());
}

export function closeParts(parts: readonly Part[]): void {
  for (const { fd } of parts) closeSync(fd);
}

export interface Block {
  /** Whole lines; valid until the next block is read. */
  bytes: Buffer;
  offset: number;
}

export function* blocksFrom({ fd, size }: Part, start: number): Generator<Block> {
  let buffer = Buffer.allocUnsafe(CHUNK);
  for (let offset = start; offset < size; ) {
    const bytes = buffer.subarray(0, readSync(fd, buffer, 0, Math.min(buffer.length, size - offset), offset));
    if (bytes.length === 0) return;
    const length = offset + bytes.length === size ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    if (length === 0) buffer = Buffer.allocUnsafe(buffer.length * 2);
    else yield { bytes: bytes.subarray(0, length), offset };
    offset += length;
  }
}

export function* blocksBackwards({ fd, size }: Part): Generator<Block> {
  let buffer = Buffer.allocUnsafe(CHUNK);
  for (let end = size; end > 0; ) {
    const start = Math.max(end - buffer.length, 0);
    const bytes = buffer.subarray(0, readSync(fd, buffer, 0, end - start, start));
    const cut = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || bytes.length;
    if (bytes.length === 0) return;
    if (cut === bytes.length) buffer = Buffer.allocUnsafe(buffer.length * 2);
    else yield { bytes: bytes.subarray(cut), offset: start + cut };
    end = start + cut;
  }
}

export function linesOf(block: Block): string[] {
  return block.bytes
    .toString()
    .split("\n")
    .filter((line) => line.trim() !== "");
}

/** Undefined for a damaged line. */
export function parseEntry(line: string): Logged | undefined {
  const result = v.safeParse(
    LoggedSchema,
    attempt(() => JSON.parse(line.trim())),
  );
  return result.success ? result.output : undefined;
}

const OPENING = Buffer.from('{"binary":');
const [QUOTE, BRACE] = Buffer.from('"}');

/** A line that starts and ends as tollgate writes them is counted unparsed: a torn write cannot do both. */
export function countEntries(): number {
  const parts = openParts();
  let count = 0;
  for (const part of parts) {
    for (const { bytes } of blocksFrom(part, 0)) {
      for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
        end = bytes.indexOf(NEWLINE, start);
        if (end < 0) end = bytes.length;
        const usual = bytes[end - 2] === QUOTE && bytes[end - 1] === BRACE && startsAt(bytes, start);
        if (usual || parseEntry(bytes.toString("utf8", start, end))) count++;
      }
    }
  }
  closeParts(parts);
  return count;
}

function startsAt(bytes: Buffer, start: number): boolean {
  for (let index = 0; index < OPENING.length; index++) if (bytes[start + index] !== OPENING[index]) return false;
  return true;
}
