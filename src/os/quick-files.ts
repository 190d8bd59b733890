/**
 * The file system calls that the pass-through needs. They use libc, since loading node:fs would slow it by 15%. None of
 * them throws.
 */
import type { Pointer } from "bun:ffi";
import { bind, IS_MAC } from "./libc";

const windows =
  process.platform === "win32"
    ? (require("./windows/quick-files") as typeof import("./windows/quick-files"))
    : undefined;

const c = bind({
  access: { args: ["cstring", "i32"], returns: "i32" },
  realpath: { args: ["cstring", "ptr"], returns: "cstring" },
  getcwd: { args: ["ptr", "usize"], returns: "cstring" },
  readlink: { args: ["cstring", "ptr", "i32"], returns: "i32" },
  open: { args: ["cstring", "i32"], returns: "i32" },
  read: { args: ["i32", "ptr", "i32"], returns: "i32" },
  close: { args: ["i32"], returns: "i32" },
  opendir: { args: ["cstring"], returns: "ptr" },
  readdir: { args: ["ptr"], returns: "ptr" },
  closedir: { args: ["ptr"], returns: "i32" },
  // Only here to have the bytes at an address read as text.
  strdup: { args: ["ptr"], returns: "cstring" },
});

const X_OK = 1;
const O_NONBLOCK = IS_MAC ? 0x4 : 0x800;
/** Where `struct dirent` keeps the name. On Intel Macs the plain `readdir` symbol has the old 32-bit layout. */
const NAME_OFFSET = IS_MAC ? (process.arch === "x64" ? 8 : 21) : 19;
const scratch = new Uint8Array(4097);

export function isPresent(path: string): boolean {
  if (windows) return windows.isPresent(path);
  return c.access(path, 0) === 0;
}

/** The variable takes Linux down the paths of a Mac, which has none. */
export function hasProcFileSystem(): boolean {
  return process.env.TOLLGATE_PROCESS_TABLE !== "ps" && isPresent("/proc/self/stat");
}

/** The file that runs as `path`, if any does. On Windows it has an extension. */
export function programAt(path: string): string | undefined {
  if (windows) return windows.programAt(path);
  return c.access(path, X_OK) === 0 && !isPresent(`${path}/.`) ? path : undefined;
}

export function isProgram(path: string): boolean {
  return programAt(path) !== undefined;
}

/** The path with every symlink resolved, or as it is if it does not exist. */
export function canonical(path: string): string {
  if (windows) return windows.canonical(path);
  return c.realpath(path, scratch) ?? path;
}

/** This does not use `canonical(".")`, for which macOS has to read every directory above. A sandbox may forbid that. */
export function currentDirectory(): string | undefined {
  if (windows) return windows.canonical(process.cwd());
  return c.getcwd(scratch, scratch.length) ?? undefined;
}

export function linkTarget(path: string): string | undefined {
  if (windows) return windows.linkTarget(path);
  const length = c.readlink(path, scratch, scratch.length - 1);
  if (length < 0) return undefined;
  scratch[length] = 0;
  return c.strdup(scratch) ?? undefined;
}

/** Up to `limit` bytes from the start of a file; none if it cannot be read. */
export function firstBytes(path: string, limit: number): Uint8Array {
  if (windows) return windows.firstBytes(path, limit);
  const bytes = new Uint8Array(limit);
  const fd = c.open(path, O_NONBLOCK);
  if (fd < 0) return bytes.subarray(0, 0);
  const length = c.read(fd, bytes, limit);
  c.close(fd);
  return bytes.subarray(0, Math.max(length, 0));
}

/** A file's first `limit` bytes as text, or undefined if there are more. */
export function shortText(path: string, limit: number): string | undefined {
  const bytes = firstBytes(path, limit + 1);
  if (bytes.length > limit) return undefined;
  if (windows) return new TextDecoder().decode(bytes);
  return bytes.length === 0 ? "" : (c.strdup(bytes) ?? "");
}

export function namesIn(directory: string): string[] {
  const names: string[] = [];
  const stream = c.opendir(directory);
  if (!stream) return names;
  for (let entry = c.readdir(stream); entry; entry = c.readdir(stream)) {
    names.push(c.strdup((Number(entry) + NAME_OFFSET) as Pointer) ?? "");
  }
  c.closedir(stream);
  return names;
}

export function modifiedAt(path: string): number {
  return Bun.file(path).lastModified;
}
