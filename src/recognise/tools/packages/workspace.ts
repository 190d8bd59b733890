/** Which packages a package manager's command applies to. */

import { join, relative, resolve } from "node:path";
import { ancestors } from "../../../os/directories";
import type { World } from "../../vocabulary";
import { field, readData, strings, text } from "../project";

export interface Package {
  directory: string;
  /** Its package.json, unchecked. */
  manifest: unknown;
}

/** How far a `**` is followed: a workspace's source trees are large, and symlinks may form a circle. */
const GLOBSTAR_DEPTH = 4;

/** The package at or above `directory`; an empty one there if there is none. */
export function nearestPackage(directory: string, world: World): Package {
  for (const each of ancestors(directory)) {
    const found = packageAt(each, world);
    if (found.manifest) return found;
  }
  return { directory, manifest: undefined };
}

export function packageAt(directory: string, world: World): Package {
  return { directory, manifest: readData(join(directory, "package.json"), JSON.parse, world) };
}

/** The workspace around `directory`. A package outside any is a workspace without members. */
export function workspace(directory: string, world: World): { root: Package; members(): Package[] } {
  for (const each of ancestors(directory)) {
    const root = packageAt(each, world);
    const declared = field(root.manifest, "workspaces");
    const pnpm = readData(join(each, "pnpm-workspace.yaml"), Bun.YAML.parse, world);
    const globs = [declared, field(declared, "packages"), field(pnpm, "packages")].flatMap(strings);
    if (globs.length > 0) return { root, members: () => members(each, globs, world) };
  }
  return { root: nearestPackage(directory, world), members: () => [] };
}

/**
 * The packages that `selectors` pick by name or path, or every member if there are none. A selector that cannot be
 * followed (`web...`, `[origin/main]`, `!docs`) picks the whole workspace.
 */
export function select(directory: string, selectors: readonly string[], withRoot: boolean, world: World): Package[] {
  const { root, members } = workspace(directory, world);
  const all = [root, ...members()];
  if (selectors.length === 0) return withRoot || all.length === 1 ? all : all.slice(1);
  const picks = [...new Set(selectors)].map((selector) =>
    /^!|\.\.\.|\[/.test(selector) ? [] : all.filter(matcher(selector, directory)),
  );
  return picks.some((pick) => pick.length === 0) ? all : [...new Set(picks.flat())];
}

/** The packages that an install in `directory` sets up: the whole workspace, if the package there belongs to it. */
export function installed(directory: string, world: World): Package[] {
  const own = nearestPackage(directory, world);
  const all = select(directory, [], true, world);
  return all.some((each) => each.directory === own.directory) ? all : [own];
}

function matcher(selector: string, cwd: string): (candidate: Package) => boolean {
  // In a name a star also crosses the scope's slash, and pnpm lets the scope be left out.
  const name = new Bun.Glob(`{,@*:}${selector.replaceAll("/", ":")}`);
  const place = relative(cwd, resolve(cwd, selector)) || ".";
  const path = new Bun.Glob(`${place}{,/**}`);
  return ({ directory, manifest }) =>
    name.match(text(manifest, "name")?.replaceAll("/", ":") ?? "") || path.match(relative(cwd, directory) || ".");
}

function members(root: string, globs: string[], world: World): Package[] {
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => new Bun.Glob(join(glob.slice(1))));
  const found = globs
    .filter((glob) => !glob.startsWith("!"))
    .flatMap((glob) => glob.split("/").reduce((places, part) => places.flatMap((at) => step(at, part, world)), [root]));
  return [...new Set(found)]
    .filter((directory) => directory !== root && !excluded.some((glob) => glob.match(relative(root, directory))))
    .sort()
    .map((directory) => packageAt(directory, world))
    .filter(({ manifest }) => manifest);
}

/** The paths that one part of a glob leads to from `directory`. */
function step(directory: string, part: string, world: World, depth = GLOBSTAR_DEPTH): string[] {
  if (!/[*?[{]/.test(part)) return [join(directory, part)];
  if (depth === 0) return [directory];
  const glob = new Bun.Glob(part);
  const children = world
    .list(directory)
    .filter((name) => name !== "node_modules" && !name.startsWith(".") && glob.match(name))
    .map((name) => join(directory, name));
  return part === "**" ? [directory, ...children.flatMap((child) => step(child, part, world, depth - 1))] : children;
}
