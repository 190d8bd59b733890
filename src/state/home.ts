/** Where tollgate keeps its files. The pass-through loads this, so it needs neither node:fs nor node:path. */

import { isAbsolute, native, parentOf, userHome, workingDirectory } from "../os/paths";
import { hasPrelude } from "../os/prelude";
import { canonical, isPresent } from "../os/quick-files";

/** In `bin/`, beside the binary: what `install` made, and the sign that this binary has a home. */
export const MANIFEST = ".tollgate-install.json";

/** The launcher's path from `bin/`. It has the binary's name, by which any tollgate knows it for one of its own. */
export const LAUNCHER = ".launcher/tollgate";

function findHome(): string {
  const chosen = process.env.TOLLGATE_HOME;
  if (chosen) {
    const path = isAbsolute(chosen) ? chosen : `${workingDirectory()}/${chosen}`;
    return path.endsWith("/") ? path.slice(0, -1) : path;
  }
  const bin = parentOf(process.execPath);
  const usual = (): string => `${userHome()}/.tollgate`;
  if (!isPresent(`${bin}/${MANIFEST}`)) return usual();
  // `~/.tollgate/bin` may itself be a link to somewhere else.
  return process.env.HOME && canonical(`${usual()}/bin`) === bin ? usual() : parentOf(bin);
}

let home: string | undefined;

export function inHome(...parts: string[]): string {
  home ??= findHome();
  return native([home, ...parts].join("/"));
}

export function configFile(): string {
  return inHome("config.json");
}

/** What was watched when the config was last good. */
export function lastWatchedFile(): string {
  return inHome("watched.json");
}

/** The tools on trusted projects' watchlists. */
export function projectToolsFile(): string {
  return inHome("project-tools.json");
}

/** A tool can be on a watchlist only if one of these files has its name in quotes. */
export function watchFiles(): string[] {
  return [configFile(), lastWatchedFile(), projectToolsFile()];
}

/** The path by which others should start tollgate: the installed copy, which outlasts a download, or else this one. */
export function lastingBinary(): string {
  const installed = inHome("bin", "tollgate");
  return isPresent(installed) ? installed : process.execPath;
}

export function launcherFile(): string {
  return inHome("bin", LAUNCHER);
}

/** The file that stands in for the tools that run on Node. shim/node-shim.ts says why. */
export function nodeShimFile(): string {
  return inHome("bin", "tollgate.cjs");
}

/** What a shim should be a link to. */
export function shimProgram(): string {
  return isPresent(launcherFile()) ? launcherFile() : lastingBinary();
}

/** Whether the home's shims look their tool up in a table before they start the engine. */
export function hasFastLane(): boolean {
  return isPresent(launcherFile()) || hasPrelude(inHome("bin", "tollgate"));
}

/** Has a name for each live `tollgate run`, which is its pid. */
export function runsDirectory(): string {
  return inHome("runs");
}
