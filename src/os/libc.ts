import type * as Ffi from "bun:ffi";

// Importing bun:ffi, node:fs or node:path would each cost the pass-through more memory than all its work does. So it
// uses the native object behind bun:ffi, and libc for its few looks at the file system.
const native = (Bun as unknown as { FFI: typeof Ffi }).FFI;

export const IS_MAC: boolean = process.platform === "darwin";
export const IS_WINDOWS: boolean = process.platform === "win32";

/** Stops whatever has no form in windows/. */
export function lacking(feature: string): never {
  throw new Error(`${feature} is not available on Windows`);
}

/** Binds C functions. musl's loader answers to glibc's file name too. */
export function bind<const Functions extends Record<string, Ffi.FFIFunction>>(
  functions: Functions,
): Ffi.Library<Functions>["symbols"] {
  if (process.platform === "win32") return new Proxy({} as never, { get: (_, name) => lacking(String(name)) });
  return native.dlopen(IS_MAC ? "libSystem.B.dylib" : "libc.so.6", functions).symbols;
}
