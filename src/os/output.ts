import { writeSync } from "node:fs";
import { errorCode, errorText } from "./errors";
import { printable } from "./text";

/**
 * Writes all of `data` before it returns, and gives false if nobody reads any more. `process.stdout` and
 * `process.stderr` would switch a pipe to non-blocking, which the real tool then inherits.
 */
export function writeAll(fd: number, data: string | Uint8Array): boolean {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let offset = 0; offset < bytes.length; ) {
    try {
      offset += writeSync(fd, bytes, offset);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") return false;
      Bun.sleepSync(1);
    }
  }
  return true;
}

/** Prints one line of tollgate's own on standard error. */
export function tell(text: string): void {
  writeAll(2, `tollgate: ${printable(text)}\n`);
}

const warnings = new Set<string>();

/** A process gives each warning only once. */
export function warn(text: string): void {
  if (!warnings.has(text)) tell(`warning: ${text}`);
  warnings.add(text);
}

/** Runs a step that the command can do without. If it fails, the user is told the `consequence` and the cause. */
export function warnOnFailure<T>(consequence: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    warn(`${consequence}, because ${errorText(error)}`);
    return undefined;
  }
}
