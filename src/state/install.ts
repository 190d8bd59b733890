/** The home's `bin/`: a copy of this binary, and a link to it for each watched tool. */
import { chmodSync, copyFileSync, lstatSync, statSync, symlinkSync } from "node:fs";
import * as v from "valibot";
import { version } from "../../package.json";
import { attempt, Fault } from "../os/errors";
import { list, remove, replaceAtomically } from "../os/files";
import { searchDirectories } from "../os/paths";
import { canonical, isPresent, isProgram, linkTarget } from "../os/peek";
import { inHome, MANIFEST } from "./home";
import { readRecord, writeRecord } from "./records";

const ManifestSchema = v.object({ version: v.literal(1), release: v.string(), source: v.string() });

const BINARY = "tollgate";
const ALWAYS_LINKED: readonly string[] = ["git", "gh"];

export function installedBinary(): string {
  return inHome("bin", BINARY);
}

export function readManifest(): v.InferOutput<typeof ManifestSchema> | undefined {
  return attempt(() => readRecord(ManifestSchema, inHome("bin", MANIFEST)));
}

function isOurLink(tool: string): boolean {
  return linkTarget(inHome("bin", tool)) === BINARY;
}

function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function linkedTools(): string[] {
  return list(inHome("bin")).filter(isOurLink).sort();
}

/** git and gh, and those of `watched` that exist: a shim for a missing tool would make scripts believe in it. */
export function toolsToLink(watched: readonly string[]): string[] {
  const directories = searchDirectories(process.env.PATH).filter((each) => !isPresent(`${each}/${MANIFEST}`));
  const exists = (tool: string): boolean => directories.some((directory) => isProgram(`${directory}/${tool}`));
  return [...new Set([...ALWAYS_LINKED, ...watched.filter(exists)])];
}

/** A new file takes the name, so a running copy keeps its own. */
function copyBinary(): void {
  if (canonical(installedBinary()) === process.execPath) return;
  writeRecord(inHome("bin", MANIFEST), { version: 1, release: version, source: process.execPath });
  replaceAtomically(installedBinary(), (draft) => {
    copyFileSync(process.execPath, draft);
    chmodSync(draft, 0o700);
  });
}

/** Changes nothing if a file that tollgate did not make is in the way. */
export function installShims(tools: readonly string[]): void {
  const ownBinary = isPresent(inHome("bin", MANIFEST)) || canonical(installedBinary()) === process.execPath;
  const foreign = [...tools.filter((tool) => !isOurLink(tool)), ...(ownBinary ? [] : [BINARY])]
    .map((name) => inHome("bin", name))
    .find(isTaken);
  if (foreign)
    throw new Fault(`${foreign} was not made by tollgate: move it away, then run \`tollgate install\` again`);
  copyBinary();
  if (!readManifest()) writeRecord(inHome("bin", MANIFEST), { version: 1, release: version, source: process.execPath });
  for (const tool of tools) {
    if (!isOurLink(tool)) replaceAtomically(inHome("bin", tool), (draft) => symlinkSync(BINARY, draft));
  }
}

/** Whether `installShims` would only copy the same binary again. */
export function areShimsCurrent(tools: readonly string[]): boolean {
  const [own, copy] = [process.execPath, installedBinary()].map((path) => attempt(() => statSync(path)));
  if (!own || !copy || !tools.every(isOurLink)) return false;
  return readManifest()?.source === process.execPath && copy.size === own.size && copy.ctimeMs >= own.ctimeMs;
}

/** Gives the tools that had a shim. */
export function removeShims(): string[] {
  const tools = linkedTools();
  const own = isPresent(inHome("bin", MANIFEST)) ? [BINARY, MANIFEST] : [];
  for (const name of [...tools, ...own]) remove(inHome("bin", name));
  return tools;
}
