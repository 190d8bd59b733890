import { isPresent, linkTarget } from "./quick-files";
import { capture } from "./spawn";

const LSOF_TIMEOUT_MS = 3000;

/** Where another process's stdin and stdout lead. */
function streamsOf(pid: number): string[] {
  if (process.env.TOLLGATE_PROCESS_TABLE !== "ps" && isPresent("/proc/self/fd"))
    return [0, 1].map((fd) => linkTarget(`/proc/${pid}/fd/${fd}`) ?? "");
  const env = { PATH: `/usr/sbin:/usr/bin:${process.env.PATH}` };
  const listing = capture(["lsof", "-a", "-p", String(pid), "-d", "0,1", "-Fn"], { cwd: "/", env }, LSOF_TIMEOUT_MS);
  return [...(listing?.stdout ?? "").matchAll(/^n(.*)$/gm)].map(([, name = ""]) => name);
}

/** False where the system does not tell. */
export function talksToTerminal(pid: number): boolean {
  return streamsOf(pid).filter((name) => /^\/dev\/(pts\/|tty)/.test(name)).length === 2;
}
