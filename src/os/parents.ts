/** Whether whatever started this process is still there to learn how it ends. */
import { readFileSync } from "node:fs";
import { attempt, errorCode } from "./errors";
import { isIgnored } from "./exec";
import { bind, IS_WINDOWS } from "./libc";
import type { ProcessInfo } from "./types";

const c = bind({
  getppid: { args: [], returns: "i32" },
  getpgid: { args: ["i32"], returns: "i32" },
});

const [SIGHUP, SIGINT] = [1, 2];
/** These keep the signals ignored that they were started with. Node and others reset them, and so tell nothing. */
const KEEPS_SIGNALS = /^(\S*\/)?((ba|da|k|z)?sh|g?make|git)( |$)/;

/** `nohup` leaves SIGHUP ignored, and a script's `&` SIGINT. Undefined where the system does not tell. */
function backgroundMarks(pid: number): number[] | undefined {
  if (pid === process.pid) return [SIGHUP, SIGINT].filter(isIgnored);
  const mask = /^SigIgn:\s*\w*(\w)$/m.exec(attempt(() => readFileSync(`/proc/${pid}/status`, "utf8")) ?? "")?.[1];
  return mask === undefined ? undefined : [SIGHUP, SIGINT].filter((signal) => Number.parseInt(mask, 16) & signal);
}

/** The ancestors that wait for this process: those below the one that put it in the background, and within its session. */
function waitingAncestors(lineage: readonly ProcessInfo[], isShellJob: boolean): number[] {
  const waiting: number[] = [];
  for (const [index, child] of lineage.entries()) {
    const parent = lineage[index + 1];
    const marks = index === 0 || KEEPS_SIGNALS.test(child.command) ? backgroundMarks(child.pid) : undefined;
    if (!parent || !marks || child.session !== lineage[0]?.session) break;
    const inherited = backgroundMarks(parent.pid) ?? [];
    if (marks.some((mark) => !inherited.includes(mark))) break;
    if (isShellJob && c.getpgid(child.pid) !== c.getpgid(parent.pid)) break;
    waiting.push(parent.pid);
  }
  return waiting;
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}

/**
 * Gives a check for the end of a process that was waiting for this one. `isShellJob`: a person's shell has it in the
 * background, where a process group is a job that may outlive the shell.
 */
export function watchParents(lineage: readonly ProcessInfo[], isShellJob: boolean): () => boolean {
  if (IS_WINDOWS) return () => false;
  // Where the process table cannot be read, the parent is still known.
  const bare = [process.pid, c.getppid()].map((pid) => ({ pid, parent: 0, session: 0, started: "", command: "" }));
  const [parent, ...above] = waitingAncestors(lineage.length > 0 ? lineage : bare, isShellJob);
  return () => parent !== undefined && (c.getppid() !== parent || above.some(isGone));
}
