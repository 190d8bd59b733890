/** Finding the tool that a shim stands in for, and never a tollgate. */

import { has } from "../os/abilities";
import { leaveExecNote, readExecNote } from "../os/exec-note";
import { isAbsolute, nameOf, parentOf, searchDirectories, workingDirectory } from "../os/paths";
import { canonical, firstBytes, hasProcFileSystem, isPresent, linkTarget, programAt } from "../os/quick-files";
import { realWorld } from "../recognise/real-world";
import type { World } from "../recognise/vocabulary";
import { inHome, MANIFEST } from "../state/home";

/** In tollgate's copy of git's exec path, the link to the real one. */
export const REAL_EXEC_PATH = ".real";

/** The dashed names that git's exec path has for its pushing commands. */
export const DASHED_PUSHES: readonly string[] = ["git-push", "git-send-pack", "git-http-push"];

/** A tool may exec itself through PATH with good reason, as make does after it has rebuilt its makefile. */
const MAX_EXECS = 20;
const SHEBANG_BYTES = 256;

/**
 * Whether a resolved path is a copy of tollgate. Without symlinks a shim is a hard link, which is known by the manifest
 * beside it.
 */
export function isTollgate(real: string): boolean {
  if (real === process.execPath || nameOf(real).startsWith("tollgate")) return true;
  return !has("symlinks") && isPresent(`${parentOf(real)}/${MANIFEST}`);
}

/** mise's stand-in for a program is a link to mise, which knows the program by the name that it is called by. */
export function isMiseShim(path: string): boolean {
  return nameOf(path) !== "mise" && nameOf(linkTarget(path) ?? "") === "mise";
}

/** mise links its stand-ins to the first `mise` on PATH, which may be tollgate's. This gives what starts the real one. */
function pastMiseShim(path: string): string | undefined {
  if (!isMiseShim(path) || !isTollgate(canonical(path))) return path;
  const { realMise, repairMiseShims } = require("./mise-shims") as typeof import("./mise-shims");
  const mise = realMise(candidates("mise"));
  return mise && repairMiseShims(parentOf(path), mise) ? path : mise;
}

/** Gives the real exec path behind a gated one, and undefined for any other directory. */
export function realExecPath(directory: string): string | undefined {
  return linkTarget(`${directory}/${REAL_EXEC_PATH}`);
}

/**
 * Lists the programs that may be the real tool. Those after the first shim on PATH come first, because any before it
 * were passed over or have already run.
 */
export function candidates(tool: string): string[] {
  const directories = searchDirectories(process.env.PATH);
  const gatedPath = tool === "git" && process.env.GIT_EXEC_PATH;
  // Under a gated exec path, git expects the git of its own exec path, which must be started by its true path.
  const execPath = gatedPath && directories.includes(gatedPath) && realExecPath(gatedPath);
  if (execPath) directories.splice(directories.indexOf(gatedPath) + 1, 0, execPath);
  // One of mise's stand-ins may have been started by its path, from a directory that is not on PATH.
  if (nameOf(process.argv0) === tool && process.argv0 !== tool && isMiseShim(process.argv0))
    directories.unshift(inHome("bin"), parentOf(process.argv0));

  const before: string[] = [];
  const after: string[] = [];
  const seen: string[] = [];
  let pastShim = false;
  for (const directory of directories) {
    const found = programAt(`${isAbsolute(directory) ? "" : `${workingDirectory()}/`}${directory}/${tool}`);
    const path = found && pastMiseShim(found);
    if (path === undefined) continue;
    const real = canonical(path);
    if (isTollgate(real)) pastShim = true;
    else if (!seen.includes(real)) (pastShim ? after : before).push(path);
    seen.push(real);
  }
  return [...after, ...before];
}

function subjectOf(path: string): number {
  let hash = 0;
  for (let index = 0; index < path.length; index++) hash = (hash * 31 + path.charCodeAt(index)) % 99_999_989;
  return hash + 1;
}

export function isScript(path: string): boolean {
  const start = firstBytes(path, 2);
  return start[0] === 35 && start[1] === 33;
}

export function isNodeScript(path: string): boolean {
  return /^#!.*[/ ]node(\s|$)/.test(String.fromCharCode(...firstBytes(path, SHEBANG_BYTES)));
}

/** The scripts that were looked for above this process. The shims below them will look too. */
const suspects: string[] = [];

/**
 * A script may also call itself with good reason, so the last one on PATH is given up only after many rounds. Without
 * /proc the look starts `ps`, which a program for node is spared: it is the tool itself.
 */
function isLooping(path: string, args: readonly string[], isLast: boolean): boolean {
  if (isLast && !hasProcFileSystem() && isNodeScript(path)) return false;
  suspects.push(path);
  const { runsAbove } = require("./wrappers") as typeof import("./wrappers");
  const runs = runsAbove(path, args);
  return runs.length >= MAX_EXECS || (!isLast && runs.includes(true));
}

/**
 * A wrapper on PATH may look the tool up again and find this shim, which must then go on to the next one. A wrapper that
 * execs is known by the note that `noteHandOver` left, and one that waits by the process table.
 */
export function findRealTool(tool: string, args: readonly string[]): string | undefined {
  const all = candidates(tool);
  const note = readExecNote();
  const tried = all.findIndex((path) => subjectOf(path) === note.subject);
  return all.find((path, index) => {
    if (index < tried || (index === tried && note.count >= MAX_EXECS)) return false;
    const isLast = index === all.length - 1;
    // Where no version is chosen, mise's stand-in looks the tool up again.
    if (!isScript(path)) return index !== tried || isLast || !isMiseShim(path);
    if (index === tried && !isLast) return false;
    return !isLooping(path, args, isLast);
  });
}

/** The real machine as recognisers see it. It runs the real git and gh, never their shims. */
export const world: World = realWorld(
  () => findRealTool("git", []),
  () => findRealTool("gh", []),
);

/**
 * Notes that `path` is being started, in case it is a wrapper that finds the shim again. Gives the variables that this
 * needs, which are usually none.
 */
export function noteHandOver(path: string, args: readonly string[]): Record<string, string> | undefined {
  const { subject, count } = readExecNote();
  // asdf's stand-ins call asdf by name, and the note must go on naming the stand-in.
  if (subject !== 0 && nameOf(path) === "asdf") return undefined;
  leaveExecNote({ subject: subjectOf(path), count: subject === subjectOf(path) ? count + 1 : 1 });
  if (!suspects.includes(path)) return undefined;
  const { trailThrough } = require("./wrappers") as typeof import("./wrappers");
  return trailThrough(path, args);
}
