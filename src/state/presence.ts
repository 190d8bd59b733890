/**
 * Tells which of tollgate's processes are running. Each holds a lock on a file of its own, so one that is killed is
 * gone at once.
 */

import { symlinkSync } from "node:fs";
import { attempt } from "../os/errors";
import { list, remove, replaceAtomically } from "../os/files";
import { isLocked, type Release, tryLock } from "../os/lock";
import { isPresent } from "../os/quick-files";
import { inHome, runsDirectory } from "./home";

/** `run` and `watch` show requests; `waiter` is a shim that waits for the request of that id; `push` may overwrite a branch. */
export type Role = "run" | "watch" | "waiter" | "push";

export interface Presence {
  id: string;
  pid: number;
}

export function shortId(length = 6): string {
  // Starts with a letter, so that nothing takes it for a number.
  return crypto
    .randomUUID()
    .replace(/^./, (digit) => "abcdef".charAt(Number.parseInt(digit, 16) % 6))
    .slice(0, length);
}

/** Lets the fast lane, which lists no directory, find a run by its pid. The link dangles once `path` is removed. */
function linkByPid(path: string): string {
  const links = list(runsDirectory()).map((name) => `${runsDirectory()}/${name}`);
  for (const link of links) if (!isPresent(link)) remove(link);
  const own = `${runsDirectory()}/${process.pid}`;
  replaceAtomically(own, (draft) => symlinkSync(path, draft));
  return own;
}

export function announce(role: Role, id: string): Release {
  const path = inHome("live", `${role}.${id}.${process.pid}`);
  let release: Release | undefined;
  // Locked before it has its name, so that nobody takes it for the file of a dead process.
  replaceAtomically(path, (draft) => {
    release = tryLock(draft);
  });
  const files = role === "run" ? [linkByPid(path), path] : [path];
  return () => {
    attempt(() => files.forEach(remove));
    release?.();
  };
}

/** Counts the processes with this role without checking their locks, so one that was killed may still be counted. */
export function roughCount(role: Role): number {
  return list(inHome("live")).filter((name) => name.startsWith(`${role}.`)).length;
}

export function present(role: Role, only?: string): Presence[] {
  return list(inHome("live")).flatMap((name) => {
    const [kind, id = "", pid, ...draft] = name.split(".");
    if (kind !== role || id !== (only ?? id) || draft.length > 0) return [];
    if (isLocked(inHome("live", name))) return [{ id, pid: Number(pid) }];
    attempt(() => remove(inHome("live", name)));
    return [];
  });
}
