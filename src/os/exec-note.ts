/**
 * Two numbers that survive exec and that no program notices: the interval of a CPU timer which is not running. Unlike a
 * variable they are no part of the environment, and children do not inherit them.
 */
import { bind } from "./libc";
import type { ExecNote } from "./types";

const windows =
  process.platform === "win32" ? (require("./windows/exec") as typeof import("./windows/exec")) : undefined;

const c = bind({
  getitimer: { args: ["i32", "ptr"], returns: "i32" },
  setitimer: { args: ["i32", "ptr", "ptr"], returns: "i32" },
});

const ITIMER_VIRTUAL = 1;

export function readExecNote(): ExecNote {
  if (windows) return windows.readExecNote();
  const timer = new Uint32Array(8);
  c.getitimer(ITIMER_VIRTUAL, timer);
  if (timer[0]) return { subject: timer[0], count: timer[2] ?? 0 };
  const [parent, subject = 0, count = 0] = process.env.TOLLGATE_HANDED?.split(",").map(Number) ?? [];
  return parent !== undefined && parent === process.ppid ? { subject, count } : { subject: 0, count: 0 };
}

/** The note as a variable, for a program that is started as a child in place of an exec. It counts only in that child. */
export function execNoteForChild(): Record<string, string> {
  const { subject, count } = readExecNote();
  return { TOLLGATE_HANDED: [process.pid, subject, count].join() };
}

export function leaveExecNote({ subject, count }: ExecNote): void {
  if (windows) windows.leaveExecNote({ subject, count });
  else c.setitimer(ITIMER_VIRTUAL, new Uint32Array([subject, 0, count, 0, 0, 0, 0, 0]), null);
}
