/**
 * Lets this process stand in for a child. When the child stops or ends, so does this process, and signals are passed on
 * to it.
 */
import { closeSync, fstatSync, openSync } from "node:fs";
import { attempt, Fault } from "./errors";
import { exitNow, spawnSelf } from "./exec";
import { bind } from "./libc";
import { onEndingSignal } from "./signals";

const c = bind({
  waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" },
  signal: { args: ["i32", "ptr"], returns: "ptr" },
  raise: { args: ["i32"], returns: "i32" },
  setrlimit: { args: ["i32", "ptr"], returns: "i32" },
  setpgid: { args: ["i32", "i32"], returns: "i32" },
  tcsetpgrp: { args: ["i32", "i32"], returns: "i32" },
});

const WNOHANG_WUNTRACED = 3;
const STOPPED = 0x7f;
const RLIMIT_CORE = 4;
const SIGTTOU = 22;
const SIG_IGN = 1;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type Ending = { code: number; signal?: undefined } | { signal: number };

export interface Job {
  /** Signals the job's process group. */
  signal(name: NodeJS.Signals): void;
  /** Whether it has been told to end. */
  isEnding(): boolean;
  ended: Promise<Ending>;
}

/** Undefined while the child is running. */
export function endingOf(pid: number): Ending | "stopped" | undefined {
  const result = new Int32Array(1);
  if (c.waitpid(pid, result, WNOHANG_WUNTRACED) !== pid) return undefined;
  const status = result[0] ?? 0;
  const cause = status & 0x7f;
  if (cause === STOPPED) return "stopped";
  return cause === 0 ? { code: status >> 8 } : { signal: cause };
}

/** Starts `tollgate <args>`, which must put itself into a process group of its own. */
export function startJob(args: readonly string[], onStop: (job: Job) => void): Job {
  const pid = spawnSelf(["tollgate", ...args]);
  if (pid === undefined)
    throw new Fault(`${process.execPath} could not be started again: check that it is still there`);
  const { promise: ended, resolve } = Promise.withResolvers<Ending>();
  let ending = false;
  const signal = (name: NodeJS.Signals): void =>
    void (attempt(() => process.kill(-pid, name)) ?? attempt(() => process.kill(pid, name)));
  const job: Job = { signal, isEnding: () => ending, ended };
  const look = (): void => {
    const state = endingOf(pid);
    if (state === "stopped") onStop(job);
    else if (state) resolve(state);
  };
  onEndingSignal((name) => {
    ending = true;
    signal(name);
  });
  process.on("SIGCHLD", look);
  // A signal handler alone does not keep the event loop alive.
  setInterval(look, LONGEST_TIMER_MS);
  setImmediate(look);
  return job;
}

/** A shell tells a death by signal from an exit code: after Ctrl-C it leaves a loop only for the first. */
export function endLike(ending: Ending): never {
  if (ending.signal === undefined) return exitNow(ending.code);
  c.setrlimit(RLIMIT_CORE, new BigUint64Array(2));
  c.signal(ending.signal, null);
  c.raise(ending.signal);
  return exitNow(128 + ending.signal);
}

/** Makes this process a group of its own, in the foreground of its terminal. */
export function takeForeground(): void {
  const fd = attempt(() => openSync("/dev/tty", "r"));
  if (fd === undefined) return;
  c.setpgid(0, 0);
  const before = c.signal(SIGTTOU, SIG_IGN as never);
  c.tcsetpgrp(fd, process.pid);
  c.signal(SIGTTOU, before);
  closeSync(fd);
}

/** Whether a later command of a pipeline gets this process's output. */
export function feedsPipeline(): boolean {
  return [1, 2].some((fd) => attempt(() => fstatSync(fd).isFIFO() || fstatSync(fd).isSocket()));
}
