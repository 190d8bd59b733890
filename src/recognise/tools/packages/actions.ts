/** What the four package managers have in common: running scripts, running binaries, and publishing. */

import { basename, join, resolve } from "node:path";
import { ancestors } from "../../../os/directories";
import type { Env, Operation, Reading, Script, World } from "../../vocabulary";
import { among, isOn, names, type Parsed } from "../options";
import { field, keys, release, text } from "../project";
import { type Package, packageAt } from "./workspace";

/** The scripts that a command runs by itself: those of any of the four tools, since one too many only asks early. */
const LIFECYCLE = {
  install: "pnpm:devPreinstall preinstall install postinstall prepublish preprepare prepare postprepare dependencies",
  pack: "prepack prepare postpack",
  publish: "prepublishOnly prepublish prepack prepare postpack publish postpublish",
  version: "preversion version postversion",
};

const WRAPPERS = "sh bash dash zsh env cross-env dotenv concurrently npm-run-all run-s run-p";

const INSTALLED_WITH_NODE = "npm npx pnpm pnpx pn pnx yarn yarnpkg bun bunx vercel vc";

export function merge(readings: readonly Reading[]): Reading {
  const operations = readings.flatMap((reading) => reading.operations ?? []);
  const calls = readings.flatMap((reading) => reading.calls ?? []);
  const scripts = readings.flatMap((reading) => reading.scripts ?? []);
  return {
    ...(operations.length > 0 && { operations }),
    ...(calls.length > 0 && { calls }),
    ...(scripts.length > 0 && { scripts }),
  };
}

export function scriptNames({ manifest }: Package): string[] {
  return keys(field(manifest, "scripts"));
}

/** A script by name, with its `pre` and `post` scripts unless `alone`. */
export function runScript(target: Package, name: string, args: readonly string[], env: Env, alone = false): Reading {
  const main = events(target, [name], args, env);
  if (alone || main.length === 0) return merge([{ scripts: main }]);
  return {
    scripts: [...events(target, [`pre${name}`], [], env), ...main, ...events(target, [`post${name}`], [], env)],
  };
}

/** What a name means to pnpm, Yarn and Bun: the package's script, or else an installed binary. */
export function runScriptOrBinary(target: Package, name: string, args: readonly string[], env: Env): Reading {
  if (scriptNames(target).includes(name)) return runScript(target, name, args, env);
  return runBinary(name, args, target.directory, env);
}

export function lifecycle(kind: keyof typeof LIFECYCLE, targets: readonly Package[], line: Parsed, env: Env): Reading {
  if (isOn(line, "ignore-scripts")) return {};
  return merge(targets.map((target) => ({ scripts: events(target, names(LIFECYCLE[kind]), [], env) })));
}

/** A binary given by name, by path or by its package: `vercel`, `node_modules/.bin/vercel`, `vercel@latest`. */
export function runBinary(spec: string | undefined, args: readonly string[], cwd: string, env: Env): Reading {
  if (!spec) return {};
  const tool = basename(spec.replace(/^(.*@)?npm:/, "").replace(/(?!^)(?<!\/)@.*/s, ""));
  // `npx -p vercel "vercel --prod"`: a runner may hand the name to a shell as it is.
  if (among(tool, WRAPPERS) || /^[^@/\s]+\s/.test(spec)) return runShell(spec, args, cwd, env);
  return { calls: [{ tool, args, cwd, env: withBinaries(cwd, env) }] };
}

export function runShell(line: string, args: readonly string[], cwd: string, env: Env): Reading {
  return line ? { scripts: [script(line, args, cwd, env)] } : {};
}

/** For a runner that fetches packages: their binaries come before the shims, and nobody knows their names yet. */
export function afterFetching(reading: Reading): Reading {
  return merge([{ ...reading, scripts: reading.scripts?.map((each) => ({ ...each, upFront: true })) }]);
}

/** The packages that `publish` sends: those selected, unless a directory or a tarball is named. */
export function published(targets: Package[], spec: string | undefined, cwd: string, world: World): Package[] {
  if (spec === undefined) return targets;
  const named = packageAt(resolve(cwd, spec), world);
  return [named.manifest ? named : { directory: cwd, manifest: { name: spec } }];
}

/** One operation for all of `targets`, so that a workspace is one question. */
export function publication(
  pattern: string,
  targets: readonly Package[],
  cwd: string,
  more?: Partial<Operation>,
): Reading {
  const [first] = targets;
  const single = first && targets.length === 1;
  const sent = single ? targets : targets.filter(({ manifest }) => field(manifest, "private") !== true);
  const subject = sent.flatMap(({ manifest }) => release(manifest) ?? []).join(", ") || undefined;
  return { operations: [{ pattern, directory: single ? first.directory : cwd, subject, ...more }] };
}

function events({ directory, manifest }: Package, wanted: string[], args: readonly string[], env: Env): Script[] {
  return wanted.flatMap((name) => {
    const line = text(field(manifest, "scripts"), name);
    return line ? [script(line, args, directory, env)] : [];
  });
}

function script(line: string, args: readonly string[], cwd: string, env: Env): Script {
  // A version manager's shim may put the chosen version's directory first on PATH before it starts the tool.
  const managed = /\/(shims|\.volta\/bin)\/?(:|$)/.test(env.PATH ?? "");
  const unshimmed = managed ? names(INSTALLED_WITH_NODE) : [];
  return { line: args.length > 0 ? `${line} "$@"` : line, args, cwd, env: withBinaries(cwd, env), unshimmed };
}

function withBinaries(directory: string, env: Env): Env {
  const binaries = ancestors(directory).map((each) => join(each, "node_modules/.bin"));
  return { ...env, PATH: [...binaries, ...(env.PATH ? [env.PATH] : [])].join(":") };
}
