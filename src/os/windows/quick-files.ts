import { closeSync, openSync, readlinkSync, readSync, realpathSync, statSync } from "node:fs";
import { attempt } from "../errors";
import { programFiles } from "./names";

export function isPresent(path: string): boolean {
  return attempt(() => statSync(path)) !== undefined;
}

export function programAt(path: string): string | undefined {
  return programFiles(path.replaceAll("/", "\\"), process.env.PATHEXT).find((file) =>
    attempt(() => statSync(file).isFile()),
  );
}

export function canonical(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

export function linkTarget(path: string): string | undefined {
  return attempt(() => readlinkSync(path));
}

export function firstBytes(path: string, limit: number): Uint8Array {
  const bytes = new Uint8Array(limit);
  const fd = attempt(() => openSync(path, "r"));
  if (fd === undefined) return bytes.subarray(0, 0);
  const length = attempt(() => readSync(fd, bytes));
  closeSync(fd);
  return bytes.subarray(0, length ?? 0);
}
