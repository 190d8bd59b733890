/** The processes of the whole machine, for `doctor`. */
import { readFileSync } from "node:fs";
import { attempt } from "./errors";
import { list } from "./files";
import { hasProcFileSystem, type ProcessInfo, processInfo } from "./processes";
import { capture } from "./spawn";

function ps(...args: string[]): string {
  const env = { PATH: `${process.env.PATH}:/bin:/usr/bin` };
  return capture(["ps", ...args], { cwd: "/", env }, 3000)?.stdout ?? "";
}

export function allProcesses(): ProcessInfo[] {
  const names = hasProcFileSystem() ? list("/proc") : ps("-A", "-o", "pid=").split(/\s+/);
  return names.filter((name) => /^\d+$/.test(name)).flatMap((pid) => processInfo(Number(pid)) ?? []);
}

/** The HOME and PATH that a process was started with, where the system tells. */
export function startingPlace(pid: number): { home?: string; path?: string } {
  // ps joins the variables with spaces, so a value ends where the next name begins.
  const variables = hasProcFileSystem()
    ? (attempt(() => readFileSync(`/proc/${pid}/environ`, "utf8")) ?? "").split("\0")
    : ps("eww", "-o", "args=", "-p", String(pid))
        .trimEnd()
        .split(/ (?=\w+=)/);
  const value = (name: string): string | undefined =>
    variables.findLast((each) => each.startsWith(`${name}=`))?.slice(name.length + 1);
  return { home: value("HOME"), path: value("PATH") };
}
