/** The little path arithmetic that the pass-through needs, without the cost of loading node:path. */
import { IS_MAC } from "./libc";
import { currentDirectory } from "./quick-files";

const windows =
  process.platform === "win32" ? (require("./windows/names") as typeof import("./windows/names")) : undefined;

export function isAbsolute(path: string): boolean {
  return path.startsWith("/") || (windows?.isAbsolute(path) ?? false);
}

function lastSeparator(path: string): number {
  return windows ? native(path).lastIndexOf("\\") : path.lastIndexOf("/");
}

/** With the separators that the system itself writes. */
export function native(path: string): string {
  return windows ? path.replaceAll("/", "\\") : path;
}

export function nameOf(path: string): string {
  return path.slice(lastSeparator(path) + 1);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(lastSeparator(path), 1));
}

/** The directories of a PATH. An empty entry is the working directory. */
export function searchDirectories(path: string | undefined): string[] {
  if (windows) return windows.searchDirectories(path);
  return (path ?? "/usr/bin:/bin").split(":").map((directory) => directory || ".");
}

/** How to put `directory` first on PATH, on a system whose shells have no `export`. */
export function nativePathLines(directory: string): string[] | undefined {
  return windows?.pathLines(directory);
}

export function userHome(): string {
  return (
    (windows ? process.env.USERPROFILE : process.env.HOME) || (require("node:os") as typeof import("node:os")).homedir()
  );
}

/** Where most tools keep their settings. An empty variable counts as one that is not set. */
export function configHome(env: Readonly<Record<string, string | undefined>>): string {
  return env.XDG_CONFIG_HOME || `${env.HOME || userHome()}/.config`;
}

/** The names by which a command is told to read its standard input in place of a file. */
export function isStandardInput(name: string): boolean {
  return ["-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"].includes(name);
}

/** Whether a full path may lead to a file that is open already. Reading that would take its bytes from the command. */
export function isDescriptor(path: string): boolean {
  return /^\/(dev\/(fd\/|std(in|out|err)$)|proc\/)/.test(path);
}

/** Gives the working directory. If it has been deleted, this gives the name that the shell remembers. */
export function workingDirectory(): string {
  return currentDirectory() ?? process.env.PWD ?? "/";
}

/** Replaces the `~` of a leading `~/`. Without a home the path stays as it is. */
export function expandTilde(path: string, home: string | undefined): string {
  return home !== undefined && path.startsWith("~/") ? home + path.slice(1) : path;
}

/** Shortens a path below the user's home, as in `~/src/shop`. */
export function withTilde(path: string): string {
  const home = userHome();
  return native(`${path}/`).startsWith(native(`${home}/`)) ? `~${path.slice(home.length)}` : path;
}

/** The name that a program goes by in tables and rules. */
export function programName(path: string): string {
  if (windows) return windows.programName(path);
  // A Mac's disk ignores case, so `GIT push` reaches the shim. The variable does the same on Linux.
  return IS_MAC || process.env.TOLLGATE_IGNORE_CASE ? nameOf(path).toLowerCase() : nameOf(path);
}
