/** The launcher (shim/launcher.c), which a binary for macOS carries and `install` writes into the home. */

import { dirname } from "node:path";
import { remove, writeAtomically } from "../os/files";
import { launcherFile } from "../state/home";

/** The program in base64, or empty. The build defines it. */
declare const CARRIED_LAUNCHER: string | undefined;

function carried(): string {
  return typeof CARRIED_LAUNCHER === "string" ? CARRIED_LAUNCHER : "";
}

export function carriesLauncher(): boolean {
  return carried() !== "";
}

export function writeLauncher(path: string): void {
  writeAtomically(path, Buffer.from(carried(), "base64"), 0o700);
}

export function removeLauncher(): void {
  remove(dirname(launcherFile()));
}
