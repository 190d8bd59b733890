/** Becoming the real tool, with everything undone that the Bun runtime did to this process. */
import { addressOf, bind, cString, IS_MAC } from "./libc";
import { firstBytes, linkTarget, namesIn } from "./peek";

const c = bind({
  execvp: { args: ["ptr", "ptr"], returns: "i32" },
  setenv: { args: ["ptr", "ptr", "i32"], returns: "i32" },
  signal: { args: ["i32", "ptr"], returns: "ptr" },
  // Unlike fcntl(F_SETFD), this request takes no variadic argument, which Apple silicon would pass differently.
  ioctl: { args: ["i32", "u32"], returns: "i32" },
  _exit: { args: ["i32"], returns: "void" },
});

const SIGPIPE = 13;
const SIGXFSZ = 25;
const FIONCLEX = IS_MAC ? 0x20006602 : 0x5450;
const ARGUMENT_BYTES = 8 * 1024 * 1024;

/** Bun marks what it inherits close-on-exec. Listed at start, when its own descriptors are only the event loop's. */
const inherited: number[] = namesIn(IS_MAC ? "/dev/fd" : "/proc/self/fd")
  .map(Number)
  .filter((fd) => fd > 2 && isInherited(fd));

function isInherited(fd: number): boolean {
  if (IS_MAC) return true;
  const target = linkTarget(`/proc/self/fd/${fd}`);
  return target !== undefined && !target.startsWith("anon_inode:");
}

/** Bun replaces bytes that are not UTF-8; Linux still has the originals of this process's own arguments. */
function argumentBytes(argv: readonly string[]): Uint8Array[] {
  const encoded = argv.map(cString);
  if (IS_MAC || !argv.some((arg) => arg.includes("\ufffd"))) return encoded;
  const raw = firstBytes("/proc/self/cmdline", ARGUMENT_BYTES);
  const own = process.argv.slice(2);
  for (let back = 1, end = raw.length; back <= own.length && argv.at(-back) === own.at(-back); back++) {
    const start = raw.lastIndexOf(0, end - 2) + 1;
    encoded[argv.length - back] = raw.subarray(start, end);
    end = start;
  }
  return encoded;
}

/** Calls `use` with a C array of these C strings. */
function withArray<T>(parts: readonly Uint8Array[], use: (pointers: BigUint64Array) => T): T {
  const block = new Uint8Array(parts.reduce((size, part) => size + part.length, 1));
  const pointers = new BigUint64Array(parts.length + 1);
  const base = addressOf(block);
  let offset = 0;
  parts.forEach((part, index) => {
    block.set(part, offset);
    pointers[index] = BigInt(base + offset);
    offset += part.length;
  });
  const result = use(pointers);
  // Also keeps the block, which only raw addresses point to, from being collected before the call.
  block.fill(0);
  return result;
}

/**
 * Replaces this process with the program at `path`. libc's own environment and signal mask go along untouched, which
 * `process.execve` does not manage. Returns only if the program could not be started.
 */
export function exec(path: string, argv: readonly string[], variables: Readonly<Record<string, string>> = {}): void {
  for (const [name, value] of Object.entries(variables)) c.setenv(cString(name), cString(value), 1);
  for (const fd of inherited) c.ioctl(fd, FIONCLEX);
  c.signal(SIGPIPE, null);
  c.signal(SIGXFSZ, null);
  withArray(argumentBytes(argv), (pointers) => c.execvp(cString(path), pointers));
}

function environmentBytes(): Uint8Array[] {
  if (IS_MAC) return Object.entries(process.env).map(([name, value]) => cString(`${name}=${value}`));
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
  const { posix_spawn } = bind({ posix_spawn: { args: ["ptr", "ptr", "ptr", "ptr", "ptr", "ptr"], returns: "i32" } });
  for (const fd of inherited) c.ioctl(fd, FIONCLEX);
  const pid = new Int32Array(1);
  const error = withArray(argumentBytes(argv), (args) =>
    withArray(environmentBytes(), (env) => posix_spawn(pid, cString(process.execPath), null, null, args, env)),
  );
  return error === 0 ? pid[0] : undefined;
}

/** Exits without Bun's clean-up, which would reset the modes of a terminal that another program is using by now. */
export function exitNow(code: number): never {
  c._exit(code);
  throw new Error("unreachable");
}
