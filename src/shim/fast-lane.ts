/**
 * Leaves the fast lane an answer for a tool's next command: which program to start, together with every fact that the
 * answer rests on. A fact is observed before it is relied on, so a change in between spoils the entry.
 */

import { attempt } from "../os/errors";
import { list, remove, writeAtomically } from "../os/files";
import { isAbsolute, nameOf, parentOf, searchDirectories } from "../os/paths";
import {
  aliasesIn,
  entryOf,
  isOursToWrite,
  isSameProgram,
  type Line,
  line,
  TABLES_NAME,
  withEntry,
} from "../os/prelude-table";
import { canonical, isPresent } from "../os/quick-files";
import { MARKERS } from "../state/ancestry";
import { hasFastLane, inHome, launcherFile, MANIFEST, runsDirectory, watchFiles } from "../state/home";
import { isOffByVariable } from "../state/switch";
import { isWatchedOnlyInAgents } from "./agent-only";
import { gatedExecPath, XCODE_CHOICE } from "./exec-path";
import { safeAliases, userConfig } from "./fast-lane-aliases";
import { isNamedInConfig } from "./listed";
import { candidates, isMiseShim, isScript, isTollgate, realExecPath } from "./real-tool";

/** These variables choose the home, or switch tollgate off. */
const VARIABLES: readonly string[] = ["TOLLGATE", "TOLLGATE_HOME", "HOME"];

/** These variables choose the files of git's config. */
const CONFIG_VARIABLES: readonly string[] = [
  "XDG_CONFIG_HOME",
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
];

/** Where the real tool is, and the lines that say why it is that one. */
interface Choice {
  real: string;
  facts: Line[];
}

/**
 * How many of the programs on PATH have a say in the choice of `real`. Undefined if all have, and so would one more.
 * Directories without the tool have none, so one entry serves the many PATHs of agents and package scripts.
 */
function decidingCount(onPath: readonly string[], real: string): number | undefined {
  const shim = onPath.findIndex((path) => isTollgate(canonical(path)));
  const given = process.env.GIT_EXEC_PATH;
  const leadsToReal = (path: string): boolean =>
    path === real || (path === `${given}/git` && real === `${realExecPath(parentOf(path))}/git`);
  const last = onPath.findIndex(leadsToReal);
  return shim >= 0 && last >= shim ? last + 1 : undefined;
}

function chooseProgram(tool: string): Choice | undefined {
  const onPath = searchDirectories(process.env.PATH)
    .map((directory) => `${directory}/${tool}`)
    .filter(isPresent);
  const observed = onPath.map((path) => [line.nextOnPath(path), line.file(path)]);
  const [real, another] = candidates(tool);
  // mise's stand-ins make the choice depend on the path that was called, or start a program of another name.
  if (real === undefined || isMiseShim(process.argv0) || nameOf(real) !== tool) return undefined;
  const content = line.untouched(real);
  // A script may look the tool up again and wait for it. Only the engine can tell then that the next one is meant.
  const isLoneScript = isScript(real);
  if (isLoneScript && another !== undefined) return undefined;
  const count = isLoneScript ? undefined : decidingCount(onPath, real);
  // What a relative path means changes with the working directory.
  if (!onPath.slice(0, count).every(isAbsolute)) return undefined;
  const end = count === undefined ? [line.nextOnPath(undefined)] : [];
  return { real, facts: [...observed.slice(0, count).flat(), ...end, content] };
}

function homeFacts(): Line[] {
  const { HOME } = process.env;
  const binary = canonical(inHome("bin", "tollgate"));
  const usual = HOME ? [`${HOME}/.tollgate/bin/tollgate`] : [];
  const files = [binary, inHome("bin", "tollgate"), ...usual, `${parentOf(binary)}/${MANIFEST}`];
  return [
    ...[...new Set(files)].map(line.file),
    ...watchFiles().flatMap((file) => [line.untouched(file), ...(isPresent(file) ? [line.content(file)] : [])]),
  ];
}

/**
 * The names that may pass, after the facts which show that the user's config gives them no other meaning. The built-ins
 * get their answer first, because it does not rest on these facts.
 */
function aliasLines(real: string, aliases: readonly string[]): Line[] {
  if (aliases.length === 0) return [];
  const facts = userConfig(real).files.map(line.untouched);
  // The config is read again, because a fact must be observed before it is relied on.
  const { others } = userConfig(real);
  const names = safeAliases(real, aliases).filter((name) => !others.includes(name.toLowerCase()));
  return names.length === 0
    ? []
    : [line.program(real), ...CONFIG_VARIABLES.map(line.variable), ...facts, ...names.map(line.alias)];
}

/** git's built-ins that cannot push pass for everyone, and so do `aliases`, with the gated exec path. */
function gitAnswer(real: string, aliases: readonly string[]): Line[] | undefined {
  const { GIT_EXEC_PATH } = process.env;
  if (isNamedInConfig("git") || isScript(real) || (GIT_EXEC_PATH && !isAbsolute(GIT_EXEC_PATH))) return undefined;
  const facts = [
    ...["GIT_EXEC_PATH", "DEVELOPER_DIR"].map(line.variable),
    ...[launcherFile(), ...XCODE_CHOICE].map(line.file),
  ];
  const gatedPath = gatedExecPath(real, { args: [], env: process.env })?.GIT_EXEC_PATH;
  const execPath = gatedPath && realExecPath(gatedPath);
  if (!execPath) return undefined;
  return [
    ...facts,
    ...[...new Set([gatedPath, execPath, GIT_EXEC_PATH || gatedPath])].map(line.file),
    // git itself is also in its exec path. Anything else, such as a Mac's /usr/bin/git, is a wrapper.
    ...(isSameProgram(real, `${execPath}/git`) ? [] : [line.note()]),
    line.setting(`GIT_EXEC_PATH=${gatedPath}`),
    ...aliasLines(real, aliases),
  ];
}

/** Any other tool passes only outside an agent, whatever its words are. */
function otherAnswer(tool: string): Line[] | undefined {
  if (MARKERS.some((marker) => process.env[marker]) || !isWatchedOnlyInAgents(tool)) return undefined;
  return [line.noAncestorIn(runsDirectory()), line.note()];
}

function entryFor(tool: string, aliases: readonly string[]): Line[] | undefined {
  const { HOME, TOLLGATE_HOME } = process.env;
  if (isOffByVariable() || ![HOME, TOLLGATE_HOME].every((path) => !path || isAbsolute(path))) return undefined;
  // The variables come first, so that a command inside an agent is through with the entry at once.
  const variables = [...(tool === "git" ? [] : MARKERS), ...VARIABLES].map(line.variable);
  const home = homeFacts();
  const choice = chooseProgram(tool);
  const answer = choice && (tool === "git" ? gitAnswer(choice.real, aliases) : otherAnswer(tool));
  return answer && [...variables, ...choice.facts, ...home, ...answer, line.program(choice.real)];
}

/**
 * Writes the answer for `tool` under this process's variables. `aliases` are added to those that git's table has. It
 * never throws, since without the answer a command is only slower.
 */
export function rememberAnswer(tool: string, aliases: readonly string[] = []): void {
  const table = inHome("bin", TABLES_NAME, tool);
  attempt(() => {
    const lines = isOursToWrite(inHome("bin")) && entryFor(tool, [...aliases, ...aliasesIn(table)]);
    const content = lines && withEntry(table, entryOf(tool, lines));
    if (content) writeAtomically(table, content);
  });
}

/**
 * Writes the answers for a shell that has the shims first and for git's own children, because a shim in an
 * agent's sandbox may not write to the home. Call it after the last change to the config.
 */
export function prepareFastLane(): void {
  const [bin, given] = [inHome("bin"), process.env];
  if (!hasFastLane()) return;
  removeFastLane();
  const PATH = [bin, ...searchDirectories(given.PATH).filter((directory) => directory !== bin)].join(":");
  const outsideAgent = Object.fromEntries(Object.entries(given).filter(([name]) => !MARKERS.includes(name)));
  try {
    process.env = { ...outsideAgent, PATH };
    for (const tool of list(bin).filter(isWatchedOnlyInAgents)) rememberAnswer(tool);
    const [git] = candidates("git");
    const gatedPath = git && gatedExecPath(git, { args: [], env: process.env })?.GIT_EXEC_PATH;
    if (!gatedPath) return;
    rememberAnswer("git", userConfig(git).harmless);
    process.env = { ...given, PATH: `${gatedPath}:${PATH}`, GIT_EXEC_PATH: gatedPath };
    rememberAnswer("git");
  } finally {
    process.env = given;
  }
}

export function removeFastLane(): void {
  remove(inHome("bin", TABLES_NAME));
}
