/** Which build of tollgate the home has a copy of, and whether that is still the newest. */

import { statSync } from "node:fs";
import * as v from "valibot";
import { version } from "../../package.json";
import { attempt } from "../os/errors";
import { haveSameBytes, isSameFile, programFile } from "../os/programs";
import { isProgram, linkTarget } from "../os/quick-files";
import { shellWord } from "../os/text";
import { inHome, MANIFEST } from "./home";
import { readRecord, writeRecord } from "./records";

/** `source` is the program that the copy came from, and `stamp` what that file was like then. */
const ManifestSchema = v.object({
  version: v.literal(1),
  release: v.string(),
  source: v.string(),
  stamp: v.optional(v.string()),
});

export const BINARY = "tollgate";

export function inBin(name: string): string {
  return inHome("bin", programFile(name));
}

export function installedBinary(): string {
  return inBin(BINARY);
}

export function readManifest(): v.InferOutput<typeof ManifestSchema> | undefined {
  return attempt(() => readRecord(ManifestSchema, inHome("bin", MANIFEST)));
}

export function isInstalledCopy(): boolean {
  return isSameFile(installedBinary(), process.execPath);
}

/**
 * The path from which this tollgate was installed. For an npm package that is its launcher, which keeps its path across
 * upgrades while the binary does not.
 */
function ownSource(): string {
  return linkTarget(`${process.execPath}.launcher`) ?? process.execPath;
}

function stampOf(path: string): string | undefined {
  const stats = attempt(() => statSync(path));
  return stats && `${stats.ino}-${stats.size}-${stats.mtimeMs}`;
}

/** Writes the manifest. `whole` says that the binary has been copied completely. */
export function writeManifest(whole: boolean): void {
  const stamp = whole ? stampOf(ownSource()) : undefined;
  writeRecord(inHome("bin", MANIFEST), { version: 1, release: version, source: ownSource(), stamp });
}

/** For the copy in `bin/`, which is first on PATH: the program that it came from, if that has been replaced since. */
export function newerSource(): string | undefined {
  const manifest = isInstalledCopy() ? readManifest() : undefined;
  if (!manifest || !isProgram(manifest.source) || stampOf(manifest.source) === manifest.stamp) return undefined;
  return haveSameBytes(manifest.source, installedBinary()) ? undefined : manifest.source;
}

/** A warning if the shims are not the tollgate that was last put on this machine, whatever the version numbers say. */
export function outdatedShims(): string | undefined {
  const newer = newerSource();
  if (newer) return `${newer} has changed since the shims were made from it: run \`tollgate install\` to renew them`;
  if (!readManifest() || isCopyCurrent() || haveSameBytes(process.execPath, installedBinary())) return undefined;
  return `the shims come from another build of tollgate: run \`${installCommand()}\` to replace them`;
}

/** The line that installs this very build. A bare `tollgate` finds the installed copy first. */
export function installCommand(): string {
  return `${isInstalledCopy() ? BINARY : shellWord(ownSource())} install`;
}

export function isCopyCurrent(): boolean {
  return isInstalledCopy() || readManifest()?.stamp === stampOf(ownSource());
}
