/** Which watched tools a package manager puts before the shims, and what it takes to get the shims first again. */
import { ancestors } from "../os/directories";
import { list } from "../os/files";
import { configHome, searchDirectories } from "../os/paths";
import { isPresent } from "../os/quick-files";
import type { Found } from "../recognise/operations";
import { declaredPrograms, hasScript } from "../recognise/tools/packages/actions";
import { nearestPackage, packageAt } from "../recognise/tools/packages/workspace";
import { field, readData } from "../recognise/tools/project";
import type { Call } from "../recognise/vocabulary";
import { inHome } from "../state/home";
import { isAhead } from "./ahead";
import { world } from "./real-tool";

/** Where asdf, mise, nodenv, volta and the like keep a stand-in for each program that they manage. */
const MANAGED_DIRECTORY = /\/(shims|\.volta\/bin)\/?$/;

function binariesAround(directories: readonly string[]): string[] {
  return [...new Set(directories.flatMap(ancestors))]
    .map((place) => `${place === "/" ? "" : place}/node_modules/.bin`)
    .filter(isPresent);
}

/** With Yarn's Plug'n'Play there is no node_modules, and the dependencies' programs appear only while a script runs. */
function projectPrograms(directories: readonly string[]): string[] {
  const places = [...new Set(directories.flatMap(ancestors))];
  const hasNoFolder = places.some((place) => isPresent(`${place}/.pnp.cjs`));
  const declared = hasNoFolder ? places.flatMap((place) => declaredPrograms(packageAt(place, world))) : [];
  return [...binariesAround(directories).flatMap(list), ...declared];
}

/** A version manager's stand-in puts the chosen version's directory first on PATH before it starts the program. */
function managedPrograms({ tool, env }: Call): string[] {
  return searchDirectories(env.PATH)
    .filter((each) => MANAGED_DIRECTORY.test(each))
    .map(list)
    .filter((programs) => programs.includes(tool) || programs.includes("node"))
    .flat();
}

/** The programs of which the scripts of a call may find another copy before the shim. */
export function ownCopies({ call, directories, later }: Found): string[] {
  if (directories.length === 0) return [];
  // A watched command in a script is left to its shim, so that shim must come first whatever else changes PATH.
  const reliedOn = later.length > 0 ? list(inHome("bin")) : [];
  return [...projectPrograms(directories), ...managedPrograms(call), ...reliedOn];
}

/** pnpm 12 starts /bin/sh by its path, unless a shell is set. The user's own choice stays. */
export function shellForPnpm({ tool, cwd, env }: Call): Record<string, string> {
  if (!tool.startsWith("pn") || env.pnpm_config_script_shell || env.PNPM_CONFIG_SCRIPT_SHELL) return {};
  const homes = [configHome(env), `${env.HOME}/Library/Preferences`];
  const files = [
    ...ancestors(cwd).map((each) => `${each}/pnpm-workspace.yaml`),
    ...homes.map((each) => `${each}/pnpm/config.yaml`),
  ];
  return files.some((file) => field(readData(file, Bun.YAML.parse, world), "scriptShell"))
    ? {}
    : { pnpm_config_script_shell: "sh" };
}

/**
 * `bun run ship.ts` puts `node_modules/.bin` first inside its own process, where nothing can follow it, and
 * `bun run ./ship.ts` does not. Below a package script, which has those directories on PATH, that is all that differs.
 */
export function withBunFileAsPath(call: Call): Call {
  const { tool, args, cwd, env } = call;
  const [command, file = "", ...rest] = args;
  if (tool !== "bun" || command !== "run" || !/^[\w@].*\.[cm]?[jt]sx?$/.test(file)) return call;
  const path = searchDirectories(env.PATH);
  const isBelowScript = path.some(isAhead) && binariesAround([cwd]).every((each) => path.includes(each));
  const isFile = isPresent(`${cwd}/${file}`) && !hasScript(nearestPackage(cwd, world), file);
  return isBelowScript && isFile ? { ...call, args: [command, `./${file}`, ...rest] } : call;
}
