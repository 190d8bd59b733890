/** The home's `bin/`: a copy of this binary, and for each watched tool a link to it or to the launcher. */

import { lstatSync } from "node:fs";
import { has } from "../os/abilities";
import { sweepDrafts } from "../os/drafts";
import { Fault } from "../os/errors";
import { list, readText, remove, writeAtomically } from "../os/files";
import { programName, searchDirectories } from "../os/paths";
import { copyProgram, isLinkTo, linkProgram, removeProgram } from "../os/programs";
import { isPresent, isProgram } from "../os/quick-files";
import { execPathsDirectory, prepareExecPath } from "../shim/exec-path";
import { removeFastLane } from "../shim/fast-lane";
import { nodeShimText } from "../shim/node-shim";
import { candidates, isNodeScript } from "../shim/real-tool";
import { inHome, launcherFile, MANIFEST, nodeShimFile } from "../state/home";
import {
  BINARY,
  inBin,
  installedBinary,
  isCopyCurrent,
  isInstalledCopy,
  readManifest,
  writeManifest,
} from "../state/installation";
import { carriesLauncher, removeLauncher, writeLauncher } from "./launcher";
import { launcherFault, proveGit, proveGitOnTrial } from "./proof";
import { forgetWhereToolsAre, noteWhereToolsAre, removedTools } from "./removed-tools";

const ALWAYS_LINKED: readonly string[] = ["git", "gh"];

function isOurLink(tool: string): boolean {
  const programs = [installedBinary(), launcherFile(), ...(has("symlinks") ? [nodeShimFile()] : [])];
  return tool !== BINARY && programs.some((program) => isLinkTo(program, inBin(tool)));
}

/** A shell skips a link to a launcher that is gone, and starts the real tool. */
export function hasDanglingShims(): boolean {
  return linkedTools().some((tool) => !isProgram(inBin(tool)));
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

function needlessShims(): string[] {
  return removedTools().filter(isOurLink);
}

/**
 * Throws if git would behave differently through the shim. It tries the installed shims first if they are current, and
 * gives whether they passed.
 */
function insistOnSameGit(): boolean {
  const areCurrent = areShimsCurrent(["git"]);
  if (areCurrent && !proveGit(inHome())?.difference) return true;
  const difference = proveGitOnTrial()?.difference;
  if (difference)
    throw new Fault(`nothing was installed: ${difference}`, "Put another git first on PATH, then try again.");
  if (areCurrent) remove(execPathsDirectory());
  return false;
}

/**
 * Links a tool that runs on Node to a script that Node can read. Links the others to the launcher if this binary carries
 * one that works here, and otherwise to the binary.
 */
function linkTools(tools: readonly string[], areShimsProven: boolean): void {
  const isLauncherProven = areShimsProven && isLinkTo(launcherFile(), inBin("git"));
  const usesLauncher = carriesLauncher() && (isLauncherProven || launcherFault() === undefined);
  if (usesLauncher) writeLauncher(launcherFile());
  const nodeShim = has("symlinks") ? nodeShimText(installedBinary()) : undefined;
  if (nodeShim && readText(nodeShimFile()) !== nodeShim) writeAtomically(nodeShimFile(), nodeShim, 0o700);
  const usual = usesLauncher ? launcherFile() : installedBinary();
  for (const tool of tools) {
    const program = nodeShim && candidates(tool).slice(0, 1).some(isNodeScript) ? nodeShimFile() : usual;
    if (!isLinkTo(program, inBin(tool))) linkProgram(program, inBin(tool));
  }
  if (!nodeShim) remove(nodeShimFile());
  if (!usesLauncher) removeLauncher();
}

/** Changes nothing if a file that tollgate did not make is in the way, or if git would not be the same through the shim. */
export function installShims(tools: readonly string[]): void {
  const linked = linkedTools();
  const ownBinary = isPresent(inHome("bin", MANIFEST)) || isInstalledCopy();
  const foreign = [...tools.filter((tool) => !linked.includes(tool)), ...(ownBinary ? [] : [BINARY])]
    .map(inBin)
    .find(isTaken);
  if (foreign)
    throw new Fault(`${foreign} was not made by tollgate`, "Move it away, then run `tollgate install` again.");
  sweepDrafts(inHome());
  const areShimsProven = insistOnSameGit();
  if (!isInstalledCopy()) {
    // Stamped only once the copy is whole, so that an interrupted upgrade still counts as due.
    writeManifest(false);
    copyProgram(process.execPath, installedBinary());
  }
  if (!isInstalledCopy() || !readManifest()) writeManifest(true);
  linkTools([...linked, ...tools], areShimsProven);
  for (const tool of needlessShims()) removeProgram(inBin(tool));
  noteWhereToolsAre(tools);
  prepareExecPath();
}

/** Whether `installShims` would only copy the same binary again. */
export function areShimsCurrent(tools: readonly string[]): boolean {
  return (
    tools.every((tool) => isOurLink(tool) && isProgram(inBin(tool))) && isCopyCurrent() && needlessShims().length === 0
  );
}

/** Gives the tools that had a shim. */
export function removeShims(): string[] {
  const tools = linkedTools();
  const own = isPresent(inHome("bin", MANIFEST)) ? [BINARY] : [];
  for (const name of [...tools, ...own]) removeProgram(inBin(name));
  remove(inHome("bin", MANIFEST));
  remove(nodeShimFile());
  removeLauncher();
  removeFastLane();
  forgetWhereToolsAre();
  sweepDrafts(inHome());
  return tools;
}
