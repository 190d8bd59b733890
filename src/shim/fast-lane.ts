/**
 * Leaves the prelude an answer for the next git command: which program to start and with what exec path, together with
 * every fact that the answer rests on. A fact is observed before it is relied on, so a change in between spoils the entry.
 */

import { attempt } from "../os/errors";
import { remove, writeAtomically } from "../os/files";
import { isAbsolute, parentOf, searchDirectories } from "../os/paths";
import { hasPrelude } from "../os/prelude";
import { entryOf, isOursToWrite, type Line, line, programIdentity, TABLE_NAME, withEntry } from "../os/prelude-table";
import { canonical, isPresent } from "../os/quick-files";
import { inHome, MANIFEST, watchFiles } from "../state/home";
import { isOffByVariable } from "../state/switch";
import { gatedExecPath } from "./exec-path";
import { isNamedInConfig } from "./listed";
import { candidates, isTollgate, realExecPath } from "./real-tool";

/** They choose the home, switch tollgate off, or choose the exec path. */
const VARIABLES: readonly string[] = ["GIT_EXEC_PATH", "TOLLGATE", "TOLLGATE_HOME", "HOME"];

/**
 * How many of the gits on PATH have a say in the choice of `real`. Undefined if all have, and so would one more.
 * Directories without a git have none, so one entry serves the many PATHs of agents and package scripts.
 */
function decidingCount(gits: readonly string[], real: string): number | undefined {
  const shim = gits.findIndex((path) => isTollgate(canonical(path)));
  const given = process.env.GIT_EXEC_PATH;
  const leadsToReal = (path: string): boolean =>
    path === real || (path === `${given}/git` && real === `${realExecPath(parentOf(path))}/git`);
  const last = gits.findIndex(leadsToReal);
  return shim >= 0 && last >= shim ? last + 1 : undefined;
}

function entryFor(binary: string): Line[] | undefined {
  const { PATH, HOME, TOLLGATE_HOME, GIT_EXEC_PATH } = process.env;
  const homes = [binary, inHome("bin", "tollgate"), ...(HOME ? [`${HOME}/.tollgate/bin/tollgate`] : [])];
  const facts = [
    ...[...new Set([...homes, `${parentOf(binary)}/${MANIFEST}`])].map(line.file),
    ...watchFiles().flatMap((file) => [line.untouched(file), ...(isPresent(file) ? [line.content(file)] : [])]),
  ];
  const gits = searchDirectories(PATH)
    .map((directory) => `${directory}/git`)
    .filter(isPresent);
  const onPath = gits.map((path) => [line.nextGit(path), line.file(path)]);
  const [real] = candidates("git");
  if (real === undefined || isOffByVariable() || isNamedInConfig("git")) return undefined;
  const count = decidingCount(gits, real);
  // What a relative path means changes with the working directory.
  if (![HOME, TOLLGATE_HOME, GIT_EXEC_PATH, ...gits.slice(0, count)].every((path) => !path || isAbsolute(path)))
    return undefined;
  facts.push(line.untouched(real));

  // A wrapper may look git up again, and only the engine can end that loop. git itself is also in its exec path.
  const identity = programIdentity(real);
  if (identity === undefined) return undefined;
  const gatedPath = gatedExecPath(real, { args: [], env: process.env })?.GIT_EXEC_PATH;
  const execPath = gatedPath && realExecPath(gatedPath);
  if (!execPath || programIdentity(`${execPath}/git`) !== identity) return undefined;
  return [
    ...VARIABLES.map(line.variable),
    ...onPath.slice(0, count).flat(),
    ...(count === undefined ? [line.nextGit(undefined)] : []),
    ...facts,
    ...[...new Set([gatedPath, execPath, GIT_EXEC_PATH || gatedPath])].map(line.file),
    line.setting(`GIT_EXEC_PATH=${gatedPath}`),
    line.program(real),
  ];
}

/** The table lies beside an installed binary, where the prelude finds it without knowing the home. Never throws. */
export function rememberForPrelude(binary: string = process.execPath): void {
  const bin = parentOf(binary);
  attempt(() => {
    const lines = canonical(inHome("bin")) === bin && isOursToWrite(bin) && entryFor(binary);
    const table = lines && withEntry(`${bin}/${TABLE_NAME}`, entryOf(lines));
    if (table) writeAtomically(`${bin}/${TABLE_NAME}`, table);
  });
}

/**
 * Writes the answers for a shell that has the shims first and for git's own children, because a shim in an agent's
 * sandbox may not write to the home. Call it after the last change to the config.
 */
export function prepareFastLane(): void {
  const [bin, given] = [inHome("bin"), process.env];
  if (!hasPrelude(`${bin}/tollgate`)) return;
  const PATH = [bin, ...searchDirectories(given.PATH).filter((directory) => directory !== bin)].join(":");
  try {
    process.env = { ...given, PATH };
    const [real] = candidates("git");
    const gatedPath = real && gatedExecPath(real, { args: [], env: process.env })?.GIT_EXEC_PATH;
    rememberForPrelude(canonical(`${bin}/tollgate`));
    if (!gatedPath) return;
    process.env = { ...given, PATH: `${gatedPath}:${PATH}`, GIT_EXEC_PATH: gatedPath };
    rememberForPrelude(canonical(`${bin}/tollgate`));
  } finally {
    process.env = given;
  }
}

export function removeFastLane(): void {
  remove(inHome("bin", TABLE_NAME));
}
