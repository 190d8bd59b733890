/** The home's `bin/`: a copy of this binary, and a link to it for each watched tool. */

import { lstatSync } from "node:fs";
import { sweepDrafts } from "../os/drafts";
import { Fault } from "../os/errors";
import { list, remove } from "../os/files";
import { programName, searchDirectories } from "../os/paths";
import { copyProgram, isLinkTo, linkProgram, removeProgram } from "../os/programs";
import { isPresent, isProgram } from "../os/quick-files";
import { execPathsDirectory, prepareExecPath } from "../shim/exec-path";
import { removeFastLane } from "../shim/fast-lane";
import { inHome, MANIFEST } from "../state/home";
import {
  BINARY,
  inBin,
  installedBinary,
  isCopyCurrent,
  isInstalledCopy,
  readManifest,
  writeManifest,
} from "../state/installation";
import { proveGit, proveGitOnTrial } from "./proof";

const ALWAYS_LINKED: readonly string[] = ["git", "gh"];

function isOurLink(tool: string): boolean {
  return tool !== BINARY && isLinkTo(installedBinary(), inBin(tool));
}

function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function linkedTools(): string[] {
  return list(inHome("bin")).map(programName).filter(isOurLink).sort();
}

/** Whether PATH has the tool itself, and not only a shim. */
export function isInstalled(tool: string): boolean {
  return searchDirectories(process.env.PATH).some(
    (each) => isProgram(`${each}/${tool}`) && !isPresent(`${each}/${MANIFEST}`),
  );
}

/** git and gh, and those of `watched` that exist: a shim for a missing tool would make scripts believe in it. */
export function toolsToLink(watched: readonly string[]): string[] {
  return [...new Set([...ALWAYS_LINKED, ...watched.filter(isInstalled)])];
}

/** Shims that are current can speak for this binary, unless it is they that are damaged. */
function insistOnSameGit(): void {
  const areCurrent = areShimsCurrent(["git"]);
  if (areCurrent && !proveGit(inHome())?.difference) return;
  const difference = proveGitOnTrial()?.difference;
  if (difference)
    throw new Fault(`nothing was installed: ${difference}. Put another git first on PATH, then try again`);
  if (areCurrent) remove(execPathsDirectory());
}

/** Changes nothing if a file that tollgate did not make is in the way, or if git would not be the same through the shim. */
export function installShims(tools: readonly string[]): void {
  const linked = linkedTools();
  const ownBinary = isPresent(inHome("bin", MANIFEST)) || isInstalledCopy();
  const foreign = [...tools.filter((tool) => !linked.includes(tool)), ...(ownBinary ? [] : [BINARY])]
    .map(inBin)
    .find(isTaken);
  if (foreign)
    throw new Fault(`${foreign} was not made by tollgate: move it away, then run \`tollgate install\` again`);
  sweepDrafts(inHome());
  insistOnSameGit();
  if (!isInstalledCopy()) {
    // Stamped only once the copy is whole, so that an interrupted upgrade still counts as due.
    writeManifest(false);
    copyProgram(process.execPath, installedBinary());
  }
  if (!isInstalledCopy() || !readManifest()) writeManifest(true);
  for (const tool of [...linked, ...tools]) if (!isOurLink(tool)) linkProgram(installedBinary(), inBin(tool));
  prepareExecPath();
}

/** Whether `installShims` would only copy the same binary again. */
export function areShimsCurrent(tools: readonly string[]): boolean {
  return tools.every(isOurLink) && isCopyCurrent();
}

/** Gives the tools that had a shim. */
export function removeShims(): string[] {
  const tools = linkedTools();
  const own = isPresent(inHome("bin", MANIFEST)) ? [BINARY] : [];
  for (const name of [...tools, ...own]) removeProgram(inBin(name));
  remove(inHome("bin", MANIFEST));
  removeFastLane();
  sweepDrafts(inHome());
  return tools;
}
