/** Which packages a package manager's command applies to. */

import { join, relative, resolve } from "node:path";
import { ancestors, subdirectories } from "../../../os/directories";
import { isPresent } from "../../../os/quick-files";
import type { World } from "../../vocabulary";
import { field, parseJson, readData, strings, text } from "../project";

export interface Package {
  directory: string;
  /** Its package.json, unchecked. */
  manifest: unknown;
}

/** Only pnpm reads the last two. */
const MANIFESTS = ["package.json", "package.json5", "package.yaml"] as const;
/** Each glob costs a pass over the workspace, so any glob beyond this number picks the whole workspace. */
const MAX_GLOBS = 50;

/** Caches a result, since every script of a large workspace may ask for the same one. */
function remembered<T>(world: World, key: readonly unknown[], find: () => T): T {
  return world.memo.getOrInsertComputed(key.join("\0"), find) as T;
}

/** The package at or above `directory`; an empty one there if there is none. */
export function nearestPackage(directory: string, world: World): Package {
  for (const each of ancestors(directory)) {
    const found = packageAt(each, world);
    if (found.manifest) return found;
  }
  return { directory, manifest: undefined };
}

export function packageAt(directory: string, world: World): Package {
  return remembered(world, ["package", directory], () => {
    const path = MANIFESTS.map((name) => `${directory}/${name}`).find(isPresent);
    const manifest = path && readData(path, path.endsWith("yaml") ? Bun.YAML.parse : parseJson, world);
    return { directory, manifest };
  });
}

function globsAt(directory: string, world: World): string[] {
  return remembered(world, ["globs", directory], () => {
    const declared = field(packageAt(directory, world).manifest, "workspaces");
    const pnpm = readData(`${directory}/pnpm-workspace.yaml`, Bun.YAML.parse, world);
    return [declared, field(declared, "packages"), field(pnpm, "packages")].flatMap(strings);
  });
}

/** A package outside any workspace is the root of one without members. */
export function workspaceRoot(directory: string, world: World): Package {
  const root = ancestors(directory).find((each) => globsAt(each, world).length > 0);
  return root ? packageAt(root, world) : nearestPackage(directory, world);
}

interface Workspace {
  all: Package[];
  /** Without the root, unless there is nothing else. */
  members: Package[];
  /** By name, also without its scope, and by its directory or any above that. */
  index: Map<string, Package[]>;
  globbed: Map<string, Package[]>;
}

function workspaceOf(directory: string, world: World): Workspace {
  const root = workspaceRoot(directory, world);
  return remembered(world, ["workspace", root.directory], () => {
    const found = members(root.directory, globsAt(root.directory, world), world);
    const all = [root, ...found];
    return { all, members: found.length > 0 ? found : all, index: new Map(), globbed: new Map() };
  });
}

function named(selector: string, cwd: string, { all, index }: Workspace): Package[] {
  for (const each of index.size === 0 ? all : []) {
    const name = text(each.manifest, "name") ?? "";
    const keys = new Set([name, name.replace(/^@.*\//, ""), ...ancestors(each.directory)]);
    for (const key of keys) index.getOrInsert(key, []).push(each);
  }
  return [...(index.get(selector) ?? []), ...(index.get(resolve(cwd, selector)) ?? [])];
}

function pick(selector: string, cwd: string, workspace: Workspace): Package[] {
  if (/^!|\.\.\.|\[/.test(selector)) return [];
  if (!/[*?{]/.test(selector)) return named(selector, cwd, workspace);
  const { all, globbed } = workspace;
  const filter = (): Package[] => (globbed.size < MAX_GLOBS ? all.filter(matcher(selector, cwd)) : []);
  return globbed.getOrInsertComputed(`${cwd}\0${selector}`, filter);
}

/**
 * The packages that `selectors` pick by name or path, or every member if there are none. A selector that cannot be
 * followed (`web...`, `[origin/main]`, `!docs`) picks the whole workspace.
 */
export function select(directory: string, selectors: readonly string[], withRoot: boolean, world: World): Package[] {
  const workspace = workspaceOf(directory, world);
  if (selectors.length === 0) return withRoot ? workspace.all : workspace.members;
  const picks = [...new Set(selectors)].map((selector) => pick(selector, directory, workspace));
  return picks.some((each) => each.length === 0) ? workspace.all : [...new Set(picks.flat())];
}

/** The packages that an install in `directory` sets up: the whole workspace, if the package there belongs to it. */
export function installed(directory: string, world: World): Package[] {
  const own = nearestPackage(directory, world);
  const { all } = workspaceOf(directory, world);
  return all.includes(own) ? all : [own];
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
    .flatMap((glob) => glob.split("/").reduce((places, part) => step(places, part), [root]));
  return [...new Set(found)]
    .filter((directory) => directory !== root && !excluded.some((glob) => glob.match(relative(root, directory))))
    .sort()
    .map((directory) => packageAt(directory, world))
    .filter(({ manifest }) => manifest);
}

/** The paths that one part of a glob leads to from `places`. */
function step(places: string[], part: string): string[] {
  if (!/[*?[{]/.test(part)) return places.map((place) => join(place, part));
  const glob = new Bun.Glob(part);
  const isWanted = (name: string): boolean => name !== "node_modules" && !name.startsWith(".") && glob.match(name);
  if (part !== "**") return places.flatMap((place) => subdirectories(place, isWanted));
  // A set, since symlinks may form a circle.
  const below = new Set(places);
  for (const place of below) for (const child of subdirectories(place, isWanted)) below.add(child);
  return [...below];
}
