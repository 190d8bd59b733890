/**
 * Detects a wrapper script that has started the tool as its child and so found the shim again. That script is still
 * running above this process.
 */
import { hasWords } from "../os/command-line";
import { workingDirectory } from "../os/paths";
import { directoryOf, lineage } from "../os/processes";

/** Where the process table cannot be read, as in a Mac's sandbox, this lists the scripts that shims have started. */
const TRAIL = "TOLLGATE_WRAPPERS";

const isBlind = (): boolean => lineage().length === 0;
const scriptMark = (path: string): string => `${Bun.hash(path).toString(36)}.`;

function callMark(path: string, args: readonly string[]): string {
  return scriptMark(path) + Bun.hash([workingDirectory(), ...args].join("\0")).toString(36);
}

function trail(): string[] {
  return process.env[TRAIL]?.split(" ") ?? [];
}

/** One entry for each run of the script above this process: whether it has these very arguments, in this directory. */
export function runsAbove(path: string, args: readonly string[]): boolean[] {
  if (isBlind())
    return trail().flatMap((mark) => (mark.startsWith(scriptMark(path)) ? [mark === callMark(path, args)] : []));
  const here = workingDirectory();
  return lineage()
    .slice(1)
    .filter(({ command }) => hasWords(command, [path], false))
    .map(({ pid, command }) => hasWords(command, [path, ...args], true) && (directoryOf(pid) ?? here) === here);
}

/** The variable to start a script with, if it could not be seen otherwise. */
export function trailThrough(path: string, args: readonly string[]): Record<string, string> | undefined {
  return isBlind() ? { [TRAIL]: [...trail(), callMark(path, args)].join(" ") } : undefined;
}
