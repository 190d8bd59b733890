/** Tells where another process accepts connections. */
import { readFileSync } from "node:fs";
import { attempt } from "./errors";
import { list } from "./files";
import { hasProcFileSystem, linkTarget } from "./quick-files";
import { capture } from "./spawn";

const LSOF_TIMEOUT_MS = 3000;
/** The state of a listening socket in /proc/net/tcp. */
const LISTENING = "0A";

function rowsOf(pid: number, table: string): string[][] {
  const text = attempt(() => readFileSync(`/proc/${pid}/net/${table}`, "utf8")) ?? "";
  return text.split("\n").map((line) => line.trim().split(/\s+/));
}

function fromProc(pid: number): string[] {
  const held = new Set(list(`/proc/${pid}/fd`).map((fd) => linkTarget(`/proc/${pid}/fd/${fd}`)));
  const isHeld = (inode: string | undefined): boolean => held.has(`socket:[${inode}]`);
  const ports = [...rowsOf(pid, "tcp"), ...rowsOf(pid, "tcp6")]
    .filter((row) => row[3] === LISTENING && isHeld(row[9]))
    .map(([, address = ""]) => String(Number.parseInt(address.slice(address.indexOf(":") + 1), 16)));
  const paths = rowsOf(pid, "unix").flatMap((row) => (row[7] && isHeld(row[6]) ? [row.slice(7).join(" ")] : []));
  return [...ports, ...paths];
}

function fromLsof(pid: number): string[] {
  const env = { PATH: `/usr/sbin:/usr/bin:${process.env.PATH}` };
  const command = ["lsof", "-nP", "-p", String(pid), "-Ftn"];
  const listing = capture(command, { cwd: "/", env }, LSOF_TIMEOUT_MS)?.stdout ?? "";
  // A socket that is connected has an arrow to its peer in its name.
  return [...listing.matchAll(/^t(?:IPv[46]|unix)\nn(?!.*->)(?:.*:(\d+)|(\/.*?)(?: type=.*)?)$/gm)].map(
    ([, port, path = ""]) => port ?? path,
  );
}

/** The TCP ports and the paths of the Unix sockets that a process listens on. Empty where the system does not tell. */
export function listenersOf(pid: number): string[] {
  return hasProcFileSystem() ? fromProc(pid) : fromLsof(pid);
}
