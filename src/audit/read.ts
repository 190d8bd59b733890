/** Reading the audit log a chunk at a time, so that a part of any size fits in memory. */

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import * as v from "valibot";
import { attempt, errorCode, Fault } from "../os/errors";
import type { OperationRecord } from "../recognise/record";
import { RecordSchema } from "../recognise/record";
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
  id: optionalText,
  agent: optionalText,
});

export type Logged = v.InferOutput<typeof LoggedSchema>;

/**
 * Gives the entry's operations. An entry of version 0.1.0 has none. They are checked only here, so that `log --json`
 * prints a line as it is stored.
 */
export function operationsOfEntry(entry: Logged): OperationRecord[] {
  return v.parse(v.fallback(v.array(RecordSchema), []), entry.operations);
}

export function hasRun({ decision }: Logged): boolean {
  return decision.startsWith("allowed");
}

export interface Part {
  fd: number;
  inode: number;
  size: number;
}

const CHUNK = 256 * 1024;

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

function* linesOf({ fd, size }: Part, start: number): Generator<string[]> {
  const buffer = Buffer.allocUnsafe(CHUNK);
  const decoder = new StringDecoder();
  let unfinished = "";
  for (let offset = start, count = 1; offset < size && count > 0; offset += count) {
    count = readSync(fd, buffer, 0, Math.min(CHUNK, size - offset), offset);
    const lines = decoder.write(buffer.subarray(0, count)).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines;
  }
  yield [unfinished + decoder.end()];
}

/** The entries from byte `start` on, in batches. `damaged` is called for each line that is no entry. */
export function* entriesOf(part: Part, start: number, damaged?: () => void): Generator<Logged[]> {
  for (const lines of linesOf(part, start)) {
    const batch: Logged[] = [];
    for (const line of lines.map((each) => each.trim()).filter(Boolean)) {
      const json: unknown = attempt(() => JSON.parse(line));
      const { success, output } = v.safeParse(LoggedSchema, json);
      if (success) batch.push(output);
      else damaged?.();
    }
    yield batch;
  }
}

export function countEntries(): number {
  const parts = openParts();
  let count = 0;
  for (const part of parts) for (const batch of entriesOf(part, 0)) count += batch.length;
  closeParts(parts);
  return count;
}
