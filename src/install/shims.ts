/** The home's `bin/`: a copy of this binary, and a link to it for each watched tool. */
import { lstatSync, statSync } from "node:fs";
import * as v from "valibot";
import { version } from "../../package.json";
import { attempt, Fault } from "../os/errors";
import { list, remove } from "../os/files";
import { programName, searchDirectories } from "../os/paths";
import {
  copyProgram,
  haveSameBytes,
  isLinkTo,
  isSameFile,
  linkProgram,
  programFile,
  removeProgram,
} from "../os/programs";
import { isPresent, isProgram, linkTarget } from "../os/quick-files";
import { shellWord } from "../os/text";
import { inHome, MANIFEST } from "../state/home";
import { readRecord, writeRecord } from "../state/records";

/** `source` is the program that the copy came from, and `stamp` what that file was like then. */
const ManifestSchema = v.object({
  version: v.literal(1),
  release: v.string(),
  source: v.string(),
  stamp: v.optional(v.string()),
});

const BINARY = "tollgate";
const ALWAYS_LINKED: readonly string[] = ["git", "gh"];

function inBin(name: string): string {
  return inHome("bin", programFile(name));
}

export function installedBinary(): string {
  return inBin(BINARY);
}

export function readManifest(): v.InferOutput<typeof ManifestSchema> | undefined {
  return attempt(() => readRecord(ManifestSchema, inHome("bin", MANIFEST)));
}

function isInstalledCopy(): boolean {
  return isSameFile(installedBinary(), process.execPath);
}

/** A package's binary is a build product that goes with the package; its launcher, noted beside it, stays in place. */
function ownSource(): string {
  return linkTarget(`${process.execPath}.launcher`) ?? process.execPath;
}

function stampOf(path: string): string | undefined {
  const stats = attempt(() => statSync(path));
  return stats && `${stats.ino}-${stats.size}-${stats.mtimeMs}`;
}

function isOurLink(tool: string): boolean {
  return tool !== BINARY && isLinkTo(installedBinary(), inBin(tool));
}

function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function linkedTools(): string[] {
  return list(inHome("bin")).map(programName).filter(isOurLink).sort();
}

/** git and gh, and those of `watched` that exist: a shim for a missing tool would make scripts believe in it. */
export function toolsToLink(watched: readonly string[]): string[] {
  const directories = searchDirectories(process.env.PATH).filter((each) => !isPresent(`${each}/${MANIFEST}`));
  const exists = (tool: string): boolean => directories.some((directory) => isProgram(`${directory}/${tool}`));
  return [...new Set([...ALWAYS_LINKED, ...watched.filter(exists)])];
}

function writeManifest(stamp?: string): void {
  writeRecord(inHome("bin", MANIFEST), { version: 1, release: version, source: ownSource(), stamp });
}

/** Changes nothing if a file that tollgate did not make is in the way. */
export function installShims(tools: readonly string[]): void {
  const linked = linkedTools();
  const ownBinary = isPresent(inHome("bin", MANIFEST)) || isInstalledCopy();
  const foreign = [...tools.filter((tool) => !linked.includes(tool)), ...(ownBinary ? [] : [BINARY])]
    .map(inBin)
    .find(isTaken);
  if (foreign)
    throw new Fault(`${foreign} was not made by tollgate: move it away, then run \`tollgate install\` again`);
  if (!isInstalledCopy()) {
    // Stamped only once the copy is whole, so that an interrupted upgrade still counts as due.
    writeManifest();
    copyProgram(process.execPath, installedBinary());
  }
  if (!isInstalledCopy() || !readManifest()) writeManifest(stampOf(ownSource()));
  for (const tool of [...linked, ...tools]) if (!isOurLink(tool)) linkProgram(installedBinary(), inBin(tool));
}

/** Whether `installShims` would only copy the same binary again. */
export function areShimsCurrent(tools: readonly string[]): boolean {
  return tools.every(isOurLink) && (isInstalledCopy() || readManifest()?.stamp === stampOf(ownSource()));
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
  if (!readManifest() || areShimsCurrent([]) || haveSameBytes(process.execPath, installedBinary())) return undefined;
  return `the shims are another build than this tollgate: run \`${shellWord(ownSource())} install\` to replace them`;
}

/** Gives the tools that had a shim. */
export function removeShims(): string[] {
  const tools = linkedTools();
  const own = isPresent(inHome("bin", MANIFEST)) ? [BINARY] : [];
  for (const name of [...tools, ...own]) removeProgram(inBin(name));
  remove(inHome("bin", MANIFEST));
  return tools;
}
