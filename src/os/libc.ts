import { dlopen, type FFIFunction, type Library } from "bun:ffi";

export const IS_MAC: boolean = process.platform === "darwin";
export const IS_WINDOWS: boolean = process.platform === "win32";

/** Throws, for a feature that has no Windows version. */
export function lacking(feature: string): never {
  throw new Error(`${feature} is not available on Windows`);
}

/** Binds C functions. musl's loader answers to glibc's file name too. */
export function bind<const Functions extends Record<string, FFIFunction>>(
  functions: Functions,
): Library<Functions>["symbols"] {
  if (process.platform === "win32") return new Proxy({} as never, { get: (_, name) => lacking(String(name)) });
  return dlopen(IS_MAC ? "libSystem.B.dylib" : "libc.so.6", functions).symbols;
}
