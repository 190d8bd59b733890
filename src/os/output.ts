import { writeSync } from "node:fs";
import { errorCode } from "./errors";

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
