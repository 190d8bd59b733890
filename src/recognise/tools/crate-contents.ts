/** Searches the files that `cargo publish` would send. `cargo package --list` may write a lock file and use the network. */
import { readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ignore from "ignore";
import { isPresent } from "../../os/quick-files";
import { secretsInFiles } from "../leaks";
import type { Env, Inspection, World } from "../vocabulary";
import type { CrateFiles } from "./crates";

/** Every file, without the build directory and without other crates. */
function walk(root: string, world: World, below = ""): string[] {
  world.checkTime?.();
  return readdirSync(join(root, below), { withFileTypes: true }).flatMap((entry) => {
    const path = below ? `${below}/${entry.name}` : entry.name;
    if (!entry.isDirectory()) return [path];
    const isSkipped = path === "target" || entry.name === ".git" || isPresent(join(root, path, "Cargo.toml"));
    return isSkipped ? [] : walk(root, world, path);
  });
}

function isInOtherCrate(root: string, path: string): boolean {
  const parent = dirname(path);
  return parent !== "." && (isPresent(join(root, parent, "Cargo.toml")) || isInOtherCrate(root, parent));
}

/** `include` alone decides if it is given. Otherwise git's ignore files do, or outside git a dot hides a file. */
function filesOf({ directory, include, exclude }: CrateFiles, env: Env, world: World): string[] {
  const matcher = (patterns: readonly string[]): ignore.Ignore => ignore({ ignorecase: false }).add(patterns);
  if (include.length > 0) {
    const included = matcher(include);
    return walk(directory, world).filter((path) => included.ignores(path));
  }
  const list = (...args: string[]): string[] =>
    world.git(["-c", "core.fsmonitor=", "ls-files", "-z", ...args], { cwd: directory, env })?.stdout.split("\0") ?? [];
  const tracked = list();
  if (!tracked.includes("Cargo.toml")) return matcher([".*", ...exclude]).filter(walk(directory, world));
  const paths = [...tracked, ...list("--others", "--exclude-standard")];
  return matcher(["/target", ...exclude]).filter(paths.filter((path) => path && !isInOtherCrate(directory, path)));
}

export function inspectCrates(crates: readonly CrateFiles[], cwd: string, env: Env, world: World): Inspection {
  const paths = crates.flatMap((crate) =>
    filesOf(crate, env, world).map((path) => relative(cwd, join(crate.directory, path))),
  );
  return { harms: secretsInFiles(paths, cwd, world.checkTime) };
}
