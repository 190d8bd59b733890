/** Writing the audit log: `audit.log`, and its rotated parts `audit.log.1` (the newest) and up. */

import {
  appendFileSync,
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  renameSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt, errorCode, Fault } from "../os/errors";
import { list, remove } from "../os/files";
import { withLock } from "../os/lock";
import { isPresent, linkTarget } from "../os/quick-files";
import { jsonLine } from "../os/text";
import type { Config } from "../policy/config";
import type { Decision } from "../policy/decide";
import type { OperationRecord } from "../recognise/record";
import { inHome } from "../state/home";
import { shortId } from "../state/presence";

export interface AuditEntry {
  binary: string;
  /** The secrets in these are masked already. */
  args: readonly string[];
  pattern: string;
  decision: Decision;
  cwd: string;
  /** Where the command acts, if that is not `cwd`. */
  directory?: string;
  operations: readonly OperationRecord[];
  channel?: string;
  session?: string;
  agent?: string;
  rule?: string;
  /** The id of the request that asked a person. They saw that id, so it finds this entry too. */
  request?: string;
  /** Why a person was asked. */
  why?: string;
  reason?: string;
}

const LOG = "audit.log";

/** The log may be a link to an `audit.log` elsewhere, in a directory that a sandbox can write. Its parts are there too. */
function logDirectory(): string {
  const target = linkTarget(inHome(LOG));
  return target !== undefined && basename(target) === LOG ? resolve(inHome(), dirname(target)) : inHome();
}

function auditFile(part = 0): string {
  return join(logDirectory(), part === 0 ? LOG : `${LOG}.${part}`);
}

function partNumbers(): number[] {
  return list(logDirectory())
    .flatMap((name) => (/^audit\.log(\.[1-9]\d*)?$/.test(name) ? [Number(name.slice(LOG.length + 1))] : []))
    .sort((a, b) => b - a);
}

/** Oldest first. */
export function auditFiles(): string[] {
  return partNumbers().map((part) => auditFile(part));
}

export function withAuditLock<T>(action: () => T): T {
  return withLock(inHome("locks", "audit"), action);
}

/** Moves parts only up to the first gap, so a writer that was killed half-way is finished, not repeated. */
function rotate(keep: number): void {
  let gap = 1;
  while (isPresent(auditFile(gap))) gap++;
  for (let part = gap; part > 0; part--) renameSync(auditFile(part - 1), auditFile(part));
  for (const part of partNumbers()) if (part > keep) remove(auditFile(part));
}

function append(line: string): void {
  const fd = openSync(
    auditFile(),
    constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK,
    0o600,
  );
  try {
    const { size } = fstatSync(fd);
    const last = Buffer.from("\n");
    if (size > 0) readSync(fd, last, 0, 1, size - 1);
    // If the last line was cut off, it gets a newline first, so that it does not spoil the new one.
    try {
      appendFileSync(fd, last.toString() === "\n" ? line : `\n${line}`);
    } catch (error) {
      // The disk may have filled up in the middle of the line.
      attempt(() => ftruncateSync(fd, size));
      throw error;
    }
  } finally {
    closeSync(fd);
  }
}

/** Gives the entry's id. Without `limits` (the config is unusable) nothing is rotated, since that could drop parts the user wants kept. */
export function record({ binary, args, pattern, decision, ...rest }: AuditEntry, limits?: Config["audit"]): string {
  const id = shortId(8);
  try {
    withAuditLock(() => {
      const time = new Date().toISOString();
      const line = `${jsonLine({ binary, args, pattern, decision, time, id, ...rest })}\n`;
      const stats = statSync(auditFile(), { throwIfNoEntry: false });
      const full =
        limits && stats?.isFile() && stats.size > 0 && stats.size + Buffer.byteLength(line) > limits.max_bytes;
      if (full) rotate(limits.keep);
      append(line);
    });
    return id;
  } catch (error) {
    if (error instanceof Fault) throw error;
    const cause = errorCode(error);
    throw new Fault(
      `the audit log ${auditFile()} cannot be written (${cause}): check its permissions and the disk space`,
    );
  }
}
