/** Advisory file locks. The system drops one when its holder dies, so none is ever stale. */
import { closeSync, fstatSync, openSync, statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { attempt, Fault } from "./errors";
import { makeDirectory, remove } from "./files";
import { bind } from "./libc";

const windows =
  process.platform === "win32" ? (require("./windows/lock") as typeof import("./windows/lock")) : undefined;

const c = bind({ flock: { args: ["i32", "i32"], returns: "i32" } });

const SHARED = 1;
const EXCLUSIVE = 2;
const NO_WAIT = 4;
const PATIENCE_MS = 30_000;
const SIGN_OF_LIFE_MS = 1000;
const SILENCE_MS = 4000;

export type Release = () => void;

/** Undefined if another process has the lock. */
export function tryLock(path: string): Release | undefined {
  makeDirectory(dirname(path));
  if (windows) return windows.tryLock(path);
  const fd = openSync(path, "a", 0o600);
  // Its last holder may have removed the file since it was opened.
  if (c.flock(fd, EXCLUSIVE | NO_WAIT) === 0 && fstatSync(fd).nlink > 0) return () => closeSync(fd);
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

/** Runs `action` under the lock. It blocks the process while it waits, so the work must be short. */
export function withLock<T>(path: string, action: () => T): T {
  const deadline = Date.now() + PATIENCE_MS;
  for (let pause = 2; ; pause = Math.min(2 * pause, 250)) {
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
    Bun.sleepSync(1 + Math.random() * pause);
  }
}

/**
 * Runs `action` and keeps touching the lock's file meanwhile, so that waiters can tell a live holder from a stopped
 * one. The file is removed afterwards.
 */
async function holdTurn<T>(path: string, release: Release, action: () => Promise<T>): Promise<T> {
  const inode = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
  const own = inode();
  const touch = (): unknown => attempt(() => inode() === own && utimesSync(path, new Date(), new Date()));
  const timer = setInterval(touch, SIGN_OF_LIFE_MS);
  try {
    return await action();
  } finally {
    clearInterval(timer);
    attempt(() => inode() === own && remove(path));
    release();
  }
}

/**
 * Waits for its turn, runs `action` and lets the next one in. Undefined if it is called off first. Unless it waits
 * `patiently`, it takes the turn from a holder that has been stopped.
 */
export async function inTurn<T>(
  path: string,
  signal: AbortSignal,
  action: () => Promise<T>,
  patiently?: "patiently",
): Promise<T | undefined> {
  let last = { sign: 0, at: 0 };
  for (let pause = 50; !signal.aborted; pause = Math.min(1.1 * pause, 2000)) {
    const release = isLocked(path) ? undefined : tryLock(path);
    if (release) return holdTurn(path, release, action);
    const sign = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (sign !== last.sign) last = { sign, at: performance.now() };
    else if (!patiently && performance.now() - last.at > SILENCE_MS) remove(path);
    await Bun.sleep(pause);
  }
  return undefined;
}
