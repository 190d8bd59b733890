import { readFileSync } from "node:fs";
import { attempt, errorCode } from "./errors";
import { list } from "./files";
import { bind, IS_MAC } from "./libc";
import { hasProcFileSystem, linkTarget } from "./quick-files";
import { capture } from "./spawn";
import type { ProcessInfo } from "./types";

const windows =
  process.platform === "win32" ? (require("./windows/processes") as typeof import("./windows/processes")) : undefined;

const c = bind({ getsid: { args: ["i32"], returns: "i32" }, getpgid: { args: ["i32"], returns: "i32" } });

export type { ProcessInfo };

type Table = (pid: number) => ProcessInfo | undefined;

const PS_TIMEOUT_MS = 3000;
const PS_LINE = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\w+ +\w+ +\d+ +[\d:]+ +\d+) +(.*)$/;

function readProc(path: string): string | undefined {
  return attempt(() => readFileSync(`/proc/${path}`, "utf8"));
}

function procTable(): Table {
  const boot = readProc("sys/kernel/random/boot_id")?.slice(0, 8);
  return (pid) => {
    const stat = readProc(`${pid}/stat`);
    if (stat === undefined) return undefined;
    // The program's name, in parentheses, may itself hold spaces and parentheses.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return {
      pid,
      parent: Number(fields[1]),
      group: Number(fields[2]),
      session: Number(fields[3]),
      terminal: fields[4] === "0" ? undefined : fields[4],
      started: `${boot}.${fields[19]}`,
      command: (readProc(`${pid}/cmdline`) ?? "").replace(/\0$/, "").replaceAll("\0", " "),
    };
  };
}

function ps(args: readonly string[], variables: Record<string, string> = {}): string {
  const env = { PATH: `${process.env.PATH}:/bin:/usr/bin`, ...variables };
  const output = capture(["ps", ...args], { cwd: "/", env }, PS_TIMEOUT_MS);
  return output?.status === 0 ? output.stdout : "";
}

function psTable(): Table {
  // lstart follows the locale and the time zone, and macOS prints 0 for sess.
  const output = ps(["-Aww", "-o", "pid=,ppid=,tty=,lstart=,args="], { LC_ALL: "C", TZ: "UTC" });
  const rows = new Map<number, Omit<ProcessInfo, "session">>();
  for (const line of output.split("\n")) {
    const [, pid, parent, device = "", started = "", command = ""] = PS_LINE.exec(line) ?? [];
    if (!pid) continue;
    const terminal = /^[?-]/.test(device) ? undefined : device;
    rows.set(Number(pid), { pid: Number(pid), parent: Number(parent), terminal, started, command });
  }
  return (pid) => {
    const row = rows.get(pid);
    return row && { ...row, group: c.getpgid(pid), session: c.getsid(pid) };
  };
}

let table: Table | undefined;

/** Undefined if the process has ended or the table cannot be read. */
export function processInfo(pid: number): ProcessInfo | undefined {
  table ??= windows?.processTable() ?? (hasProcFileSystem() ? procTable() : psTable());
  return table(pid);
}

/** This process, its parent and so on, as far as they can be seen. Empty if the table cannot be read. */
export function lineage(): ProcessInfo[] {
  const chain: ProcessInfo[] = [];
  let next = processInfo(process.pid);
  while (next && !chain.some((seen) => seen.pid === next?.pid)) {
    chain.push(next);
    next = processInfo(next.parent);
  }
  return chain;
}

export function allProcesses(): ProcessInfo[] {
  const names = hasProcFileSystem() ? list("/proc") : ps(["-A", "-o", "pid="]).split(/\s+/);
  return names.filter((name) => /^\d+$/.test(name)).flatMap((pid) => processInfo(Number(pid)) ?? []);
}

/** Looks up the variables that a process was started with, where the system tells. */
export function startingVariables(pid: number): (name: string) => string | undefined {
  // ps joins the variables with spaces, so a value ends where the next name begins. In the C locale it escapes an é.
  const variables = hasProcFileSystem()
    ? (readProc(`${pid}/environ`) ?? "").split("\0")
    : ps(["eww", "-o", "args=", "-p", String(pid)], { LC_ALL: IS_MAC ? "en_US.UTF-8" : "C.UTF-8" })
        .trimEnd()
        .split(/ (?=\w+=)/);
  return (name) => variables.findLast((each) => each.startsWith(`${name}=`))?.slice(name.length + 1);
}

export function startingPlace(pid: number): { home?: string; path?: string } {
  const value = startingVariables(pid);
  return { home: value("HOME"), path: value("PATH") };
}

/** A process's working directory, where the system tells. */
export function directoryOf(pid: number): string | undefined {
  return hasProcFileSystem() ? linkTarget(`/proc/${pid}/cwd`) : undefined;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Names the set of pids that this process sees: inside a sandbox or container the same number is another process. */
export function pidSpace(): string {
  return linkTarget("/proc/self/ns/pid") ?? "";
}

/** True only where that is certain. `space` is the `pidSpace()` in which the process was seen. */
export function hasEnded({ pid, started }: Pick<ProcessInfo, "pid" | "started">, space: string): boolean {
  if (space !== pidSpace()) return false;
  const now = processInfo(pid);
  return now ? now.started !== started : !isRunning(pid);
}
