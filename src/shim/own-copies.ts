/**
 * A package manager puts `node_modules/.bin` first on a script's PATH, so a project's own copy of a watched tool would
 * meet no shim. Where there is such a copy, the manager gets one more directory on PATH, with a shim of that name, and
 * the directory is moved back to the front after the manager has had its turn: by a preload in managers that run on
 * Node, and by the `sh` and `bash` in it for the others. Such a shim then starts what comes next on PATH: the copy.
 */
import { mkdtempSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { has } from "../os/abilities";
import { ancestors } from "../os/directories";
import { attempt } from "../os/errors";
import { list, remove, replaceAtomically, writeAtomically } from "../os/files";
import { searchDirectories } from "../os/paths";
import { canonical, isPresent } from "../os/quick-files";
import { watchedTools } from "../policy/patterns";
import { bun } from "../recognise/tools/bun";
import { npm } from "../recognise/tools/npm";
import { declaredPrograms, hasScript } from "../recognise/tools/packages/actions";
import { nearestPackage, packageAt } from "../recognise/tools/packages/workspace";
import { pnpm } from "../recognise/tools/pnpm";
import { field, readData } from "../recognise/tools/project";
import { yarn } from "../recognise/tools/yarn";
import type { Call } from "../recognise/vocabulary";
import type { LoadedConfig } from "../settings/config";
import { settingsFor } from "../settings/settings";
import { inHome, lastingBinary } from "../state/home";
import { AHEAD, isAhead, PRELOAD_NAME, SHELLS } from "./ahead";
import { world } from "./real-tool";

const MANAGERS = [npm, pnpm, yarn, bun];

/** It takes itself out of NODE_OPTIONS, except under Yarn, which starts itself again by its path. */
const PRELOAD = `const children = require("child_process");
const ahead = (path) => {
  const all = path.split(":");
  return all.includes(__dirname) ? [__dirname, ...all.filter((each) => each !== __dirname)].join(":") : path;
};
const { spawn } = children.ChildProcess.prototype;
children.ChildProcess.prototype.spawn = function (options) {
  const fix = (pair) => (pair.startsWith("PATH=") ? "PATH=" + ahead(pair.slice(5)) : pair);
  if (options && options.envPairs) options.envPairs = options.envPairs.map(fix);
  return spawn.call(this, options);
};
const { env } = process;
if (env.PATH) env.PATH = ahead(env.PATH);
if (env.NODE_OPTIONS && !/yarn/.test(process.argv[1] + env.npm_config_user_agent)) {
  env.NODE_OPTIONS = env.NODE_OPTIONS.replace(/ ?--require "[^"]*\\/${PRELOAD_NAME}"/g, "");
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
}
`;

function binariesAround(directories: readonly string[]): string[] {
  return [...new Set(directories.flatMap(ancestors))]
    .map((place) => `${place === "/" ? "" : place}/node_modules/.bin`)
    .filter(isPresent);
}

/** With Yarn's Plug'n'Play there is no node_modules, and the dependencies' programs appear only while a script runs. */
function ownPrograms(directories: readonly string[]): Set<string> {
  const places = [...new Set(directories.flatMap(ancestors))];
  const hasNoFolder = places.some((place) => isPresent(`${place}/.pnp.cjs`));
  const declared = hasNoFolder ? places.flatMap((place) => declaredPrograms(packageAt(place, world))) : [];
  return new Set([...binariesAround(directories).flatMap(list), ...declared]);
}

function makeShims(names: readonly string[]): string | undefined {
  const tollgate = lastingBinary();
  const makeIn = (home: string): string => {
    const directory = join(home, AHEAD, String(Bun.hash([tollgate, PRELOAD, ...names].join("\0"))));
    const missing = (name: string): boolean => !isPresent(join(directory, name));
    for (const name of names.filter(missing))
      replaceAtomically(join(directory, name), (draft) => symlinkSync(tollgate, draft));
    if (missing(PRELOAD_NAME)) writeAtomically(join(directory, PRELOAD_NAME), PRELOAD);
    // The preload knows its directory by the real path.
    return canonical(directory);
  };
  // An agent's sandbox may not write to the home.
  return attempt(() => makeIn(inHome())) ?? attempt(() => makeIn(mkdtempSync(join(tmpdir(), "tollgate-"))));
}

/** pnpm 12 starts /bin/sh by its path, unless a shell is set. The user's own choice stays. */
function shellForPnpm({ tool, cwd, env }: Call): Record<string, string> {
  if (!pnpm.names.includes(tool) || env.pnpm_config_script_shell || env.PNPM_CONFIG_SCRIPT_SHELL) return {};
  const homes = [env.XDG_CONFIG_HOME ?? `${env.HOME}/.config`, `${env.HOME}/Library/Preferences`];
  const files = [
    ...ancestors(cwd).map((each) => `${each}/pnpm-workspace.yaml`),
    ...homes.map((each) => `${each}/pnpm/config.yaml`),
  ];
  return files.some((file) => field(readData(file, Bun.YAML.parse, world), "scriptShell"))
    ? {}
    : { pnpm_config_script_shell: "sh" };
}

/** The variables for a `call` that starts things in `directories`. None if no tool of the project's own is watched. */
export function shimsAhead(
  call: Call,
  directories: readonly string[],
  loaded: LoadedConfig,
): Record<string, string> | undefined {
  const own =
    has("symlinks") && MANAGERS.some(({ names }) => names.includes(call.tool)) ? ownPrograms(directories) : new Set();
  const tools = own.size > 0 ? watchedTools(settingsFor(call.cwd, loaded)).filter((tool) => own.has(tool)) : [];
  if (tools.length === 0) return undefined;
  const { PATH, NODE_OPTIONS } = call.env;
  const { outer = [], others = [] } = Object.groupBy(searchDirectories(PATH), (each) =>
    isAhead(each) ? "outer" : "others",
  );
  const inherited = outer.flatMap(list).filter((name) => name !== PRELOAD_NAME && !name.endsWith(".tmp"));
  const shells = SHELLS.filter((shell) => others.some((each) => isPresent(`${each}/${shell}`)));
  // Yarn puts a `yarn` of its own first on PATH, and that starts a binary by its path.
  const directory = makeShims([...new Set([call.tool, ...tools, ...inherited, ...shells])].sort());
  if (!directory || /[:"\\]/.test(directory)) return undefined;
  const preload = `--require "${directory}/${PRELOAD_NAME}"`;
  const options = NODE_OPTIONS?.includes(preload) ? [NODE_OPTIONS] : [NODE_OPTIONS, preload];
  return {
    PATH: [directory, ...others].join(":"),
    NODE_OPTIONS: options.filter(Boolean).join(" "),
    ...shellForPnpm(call),
  };
}

/** The preloads stay, since Node would not start without one that a running script still names. */
export function removeShimsAhead(): void {
  for (const directory of list(inHome(AHEAD))) {
    for (const name of list(inHome(AHEAD, directory)))
      if (name !== PRELOAD_NAME) remove(inHome(AHEAD, directory, name));
  }
}

/**
 * `bun run ship.ts` puts `node_modules/.bin` first inside its own process, where nothing can follow it, and
 * `bun run ./ship.ts` does not. Below a package script, which has those directories on PATH, that is all that differs.
 */
export function keepingShimsAhead(call: Call): Call {
  const { tool, args, cwd, env } = call;
  const [command, file = "", ...rest] = args;
  if (tool !== "bun" || command !== "run" || !/^[\w@].*\.[cm]?[jt]sx?$/.test(file)) return call;
  const path = searchDirectories(env.PATH);
  const isBelowScript = path.some(isAhead) && binariesAround([cwd]).every((each) => path.includes(each));
  const isFile = isPresent(`${cwd}/${file}`) && !hasScript(nearestPackage(cwd, world), file);
  return isBelowScript && isFile ? { ...call, args: [command, `./${file}`, ...rest] } : call;
}
