/** The little path arithmetic that the pass-through needs, without node:path (see libc.ts). */
import { canonical } from "./peek";

export function isAbsolute(path: string): boolean {
  return path.startsWith("/");
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 1));
}

/** The directories of a PATH. An empty entry is the working directory. */
export function searchDirectories(path: string | undefined): string[] {
  return (path ?? "/usr/bin:/bin").split(":").map((directory) => directory || ".");
}

export function userHome(): string {
  return process.env.HOME || (require("node:os") as typeof import("node:os")).homedir();
}

/** In a deleted directory, the name that the shell remembers. */
export function workingDirectory(): string {
  const path = canonical(".");
  return path === "." ? (process.env.PWD ?? "/") : path;
}

/** `~/src/shop` */
export function withTilde(path: string): string {
  const home = userHome();
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** The name that a program goes by in tables and rules. */
export function programName(path: string): string {
  return nameOf(path);
}
