/** The process table. A console stands for a terminal, and the oldest process on it for the leader of its session. */
import { dlopen } from "bun:ffi";
import type { ProcessInfo } from "../types";
import { kernel } from "./kernel";
import { programName } from "./names";

const { NtQueryInformationProcess } = dlopen("ntdll.dll", {
  NtQueryInformationProcess: { args: ["i64", "i32", "ptr", "u32", "ptr"], returns: "i32" },
}).symbols;

const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const MAX_NAME = 1024;
const MAX_ON_CONSOLE = 1024;

function describe(pid: number): { pid: number; parent: number; started: bigint; command: string } | undefined {
  const handle = kernel.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
  if (!handle) return undefined;
  const [basics, started, unused] = [new BigUint64Array(6), new BigUint64Array(1), new BigUint64Array(1)];
  const [name, length] = [Buffer.alloc(2 * MAX_NAME), new Uint32Array([MAX_NAME])];
  const known =
    NtQueryInformationProcess(handle, 0, basics, basics.byteLength, null) === 0 &&
    kernel.GetProcessTimes(handle, started, unused, unused, unused) &&
    kernel.QueryFullProcessImageNameW(handle, 0, name, length);
  kernel.CloseHandle(handle);
  if (!known) return undefined;
  const command = programName(name.toString("utf16le", 0, 2 * (length[0] ?? 0)));
  return { pid, parent: Number(basics[5]), started: started[0] ?? 0n, command };
}

export function processTable(): (pid: number) => ProcessInfo | undefined {
  const pids = new Uint32Array(MAX_ON_CONSOLE);
  const onConsole = [...pids.subarray(0, kernel.GetConsoleProcessList(pids, pids.length))];
  const [leader] = onConsole.flatMap((pid) => describe(pid) ?? []).sort((a, b) => Number(a.started - b.started));
  return (pid) => {
    const own = describe(pid);
    if (!own) return undefined;
    // An orphan keeps its parent's pid, which a younger process may have by now.
    const parent = describe(own.parent);
    const session = onConsole.includes(pid) ? leader?.pid : undefined;
    return {
      ...own,
      parent: parent && parent.started <= own.started ? parent.pid : 0,
      session: session ?? pid,
      terminal: session === undefined ? undefined : `console${session % 64}`,
      started: String(own.started),
    };
  };
}
