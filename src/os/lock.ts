/** Advisory file locks. The system drops one when its holder dies, so none is ever stale. */
import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { attempt, Fault } from "./errors";
import { makeDirectory } from "./files";
import { bind } from "./libc";

const windows =
  process.platform === "win32" ? (require("./windows/lock") as typeof import("./windows/lock")) : undefined;

const c = bind({ flock: { args: ["i32", "i32"], returns: "i32" } });

const SHARED = 1;
const EXCLUSIVE = 2;
const NO_WAIT = 4;
const PATIENCE_MS = 30_000;

export type Release = () => void;

/** Undefined if another process has the lock. */
export function tryLock(path: string): Release | undefined {
  makeDirectory(dirname(path));
  if (windows) return windows.tryLock(path);
  const fd = openSync(path, "a", 0o600);
  if (c.flock(fd, EXCLUSIVE | NO_WAIT) === 0) return () => closeSync(fd);
  closeSync(fd);
  return undefined;
}

export function isLocked(path: string): boolean {
  if (windows) return windows.isLocked(path);
  const fd = attempt(() => openSync(path, "r"));
  if (fd === undefined) return false;
  const locked = c.flock(fd, SHARED | NO_WAIT) !== 0;
  closeSync(fd);
  return locked;
}

/** For short, synchronous work. */
export function withLock<T>(path: string, action: () => T): T {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const release = tryLock(path);
    if (release) {
      try {
        return action();
      } finally {
        release();
      }
    }
    if (Date.now() > deadline)
      throw new Fault(`${path} stays locked: continue or end the stopped tollgate that holds it`);
    Bun.sleepSync(1 + Math.random() * 10);
  }
}

/** Waits for its turn, runs `action` and lets the next one in. Undefined if it is called off first. */
export async function inTurn<T>(path: string, signal: AbortSignal, action: () => Promise<T>): Promise<T | undefined> {
  while (!signal.aborted) {
    const release = tryLock(path);
    if (release) return action().finally(release);
    await Bun.sleep(50);
  }
  return undefined;
}
