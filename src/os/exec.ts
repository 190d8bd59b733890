/**
 * Replaces this process with the real tool, after undoing what the Bun runtime has done to its descriptors and signals.
 */
import { bind, IS_MAC } from "./libc";
import { firstBytes, hasProcFileSystem, linkTarget, namesIn } from "./quick-files";

const windows =
  process.platform === "win32" ? (require("./windows/exec") as typeof import("./windows/exec")) : undefined;

const c = bind({
  execvp: { args: ["cstring", "ptr"], returns: "i32" },
  atoi: { args: ["cstring"], returns: "i32" },
  strdup: { args: ["cstring"], returns: "ptr" },
  sigaction: { args: ["i32", "ptr", "ptr"], returns: "i32" },
  setenv: { args: ["cstring", "cstring", "i32"], returns: "i32" },
  signal: { args: ["i32", "usize"], returns: "ptr" },
  ioctl: { args: ["i32", "u32"], returns: "i32" },
  _exit: { args: ["i32"], returns: "void" },
});

const SIGINT = 2;
const SIGQUIT = 3;
const SIGPIPE = 13;
const SIGCHLD = IS_MAC ? 20 : 17;
const SIGXFSZ = 25;
const SIG_DFL = 0;
const SIG_IGN = 1;
const FIONCLEX = 0x5450;
const ARGUMENT_BYTES = 8 * 1024 * 1024;

/**
 * On Linux, Bun marks the descriptors that it inherits close-on-exec. They are listed at the start, when its own are only
 * the event loop's. On a Mac it leaves them as they are, so there is nothing to undo.
 */
const inherited: number[] = [];
for (const name of windows || IS_MAC ? [] : namesIn("/proc/self/fd")) {
  const fd = c.atoi(name);
  if (fd > 2 && isInherited(fd)) inherited.push(fd);
}

/** The descriptor through which the list was read is on it too, and is closed by now. */
function isInherited(fd: number): boolean {
  const target = linkTarget(`/proc/self/fd/${fd}`);
  return target !== undefined && !target.startsWith("anon_inode:");
}

/** The low half of the handler's address, which is enough to tell SIG_DFL and SIG_IGN from a function. */
function handlerOf(signal: number): number | undefined {
  const action = new Uint32Array(64);
  c.sigaction(signal, null, action);
  return action[0];
}

export function isIgnored(signal: number): boolean {
  return !windows && handlerOf(signal) === SIG_IGN;
}

/** While SIGCHLD is ignored, as a parent may leave it, the system throws a child's exit status away. */
export function keepingExitStatus<T>(runChild: () => T): T {
  if (!isIgnored(SIGCHLD)) return runChild();
  c.signal(SIGCHLD, SIG_DFL);
  try {
    return runChild();
  } finally {
    c.signal(SIGCHLD, SIG_IGN);
  }
}

// On a terminal Bun catches SIGINT without noting that it was ignored. A script's background job, the usual case of
// that, is known by its ignored SIGQUIT, and must not start to die of Ctrl-C.
if (isIgnored(SIGQUIT) && handlerOf(SIGINT) !== SIG_DFL) c.signal(SIGINT, SIG_IGN);

/** Bun replaces bytes that are not UTF-8; Linux still has the originals of this process's own arguments. */
function exactArguments(argv: readonly string[]): (string | Uint8Array)[] {
  const exact: (string | Uint8Array)[] = [...argv];
  if (!argv.some((arg) => arg.includes("\ufffd")) || !hasProcFileSystem()) return exact;
  const raw = firstBytes("/proc/self/cmdline", ARGUMENT_BYTES);
  const own = process.argv.slice(2);
  for (let back = 1, end = raw.length; back <= own.length && argv.at(-back) === own.at(-back); back++) {
    const start = raw.lastIndexOf(0, end - 2) + 1;
    exact[argv.length - back] = raw.subarray(start, end);
    end = start;
  }
  return exact;
}

/** A C array of C strings. It is never freed: the process is about to be replaced, or does this once. */
function cArray(texts: readonly (string | Uint8Array)[]): Uint32Array {
  const pointers = new Uint32Array(2 * (texts.length + 1));
  texts.forEach((text, index) => {
    const address = Number(c.strdup(text));
    pointers[2 * index] = address % 2 ** 32;
    pointers[2 * index + 1] = address / 2 ** 32;
  });
  return pointers;
}

/**
 * Replaces this process with the program at `path`. libc's own environment and signal mask go along untouched, which
 * `process.execve` does not manage. Returns only if the program could not be started.
 */
export function exec(path: string, argv: readonly string[], variables?: Readonly<Record<string, string>>): void {
  if (windows) return void windows.runAndExit(path, argv.slice(1), variables ?? {});
  if (variables) for (const [name, value] of Object.entries(variables)) c.setenv(name, value, 1);
  for (const fd of inherited) c.ioctl(fd, FIONCLEX);
  c.signal(SIGPIPE, SIG_DFL);
  c.signal(SIGXFSZ, SIG_DFL);
  c.execvp(path, cArray(exactArguments(argv)));
}

function exactEnvironment(): (string | Uint8Array)[] {
  if (!hasProcFileSystem()) return Object.entries(process.env).map(([name, value]) => `${name}=${value}`);
  const raw = firstBytes("/proc/self/environ", ARGUMENT_BYTES);
  const entries: Uint8Array[] = [];
  for (let start = 0, end = raw.indexOf(0); end >= 0; start = end + 1, end = raw.indexOf(0, start)) {
    entries.push(raw.subarray(start, end + 1));
  }
  return entries;
}

/**
 * Starts this binary again with the descriptors, environment and ignored signals that this process was given, all of
 * which `Bun.spawn` changes. Gives the pid, or undefined.
 */
export function spawnSelf(argv: readonly string[]): number | undefined {
  return spawn(process.execPath, argv, exactEnvironment());
}

/** Starts a program as a child, in the state in which `exec` would start it. Gives the pid, or undefined. */
export function spawnExactly(
  path: string,
  argv: readonly string[],
  variables: Readonly<Record<string, string>>,
): number | undefined {
  const nameOf = (entry: string | Uint8Array): string => Buffer.from(entry).toString().split("=", 1)[0] ?? "";
  const kept = exactEnvironment().filter((entry) => !Object.hasOwn(variables, nameOf(entry)));
  const environment = [...kept, ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)];
  for (const signal of [SIGPIPE, SIGXFSZ]) c.signal(signal, SIG_DFL);
  // Unlike execvp, posix_spawn does not hand a script without a `#!` line to the shell.
  const pid =
    spawn(path, argv, environment) ??
    (isPlainScript(path) ? spawn("/bin/sh", ["sh", path, ...argv.slice(1)], environment) : undefined);
  for (const signal of [SIGPIPE, SIGXFSZ]) c.signal(signal, SIG_IGN);
  return pid;
}

function isPlainScript(path: string): boolean {
  const start = firstBytes(path, 80);
  return !start.includes(0) && String.fromCharCode(...start.subarray(0, 2)) !== "#!";
}

function spawn(
  path: string,
  argv: readonly string[],
  environment: readonly (string | Uint8Array)[],
): number | undefined {
  const { posix_spawn } = bind({
    posix_spawn: { args: ["ptr", "cstring", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
  });
  for (const fd of inherited) c.ioctl(fd, FIONCLEX);
  const pid = new Int32Array(1);
  const error = posix_spawn(pid, path, null, null, cArray(exactArguments(argv)), cArray(environment));
  return error === 0 ? pid[0] : undefined;
}

/** Exits without Bun's clean-up, which would reset the modes of a terminal that another program is using by now. */
export function exitNow(code: number): never {
  windows?.exit(code);
  c._exit(code);
  throw new Error("unreachable");
}
