/** What the four package managers have in common: running scripts, running binaries, and publishing. */

import { basename, resolve } from "node:path";
import { ancestors } from "../../../os/directories";
import { merge } from "../../readings";
import { withPathFront } from "../../shell/command";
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

const WRAPPERS = "sh bash dash zsh env cross-env dotenv dotenvx env-cmd concurrently npm-run-all run-s run-p";

/** The packages whose programs do not just have their name. A runner starts the first. */
const PROGRAMS: Readonly<Record<string, string>> = {
  "@changesets/cli": "changeset",
  "@lerna-lite/cli": "lerna",
  "aws-cdk": "cdk",
  "dotenv-cli": "dotenv",
  "firebase-tools": "firebase",
  "netlify-cli": "netlify ntl",
  serverless: "serverless sls",
  vercel: "vercel vc",
};

function programsOf(name: string): string[] {
  return names(text(PROGRAMS, name) ?? basename(name));
}

/** The programs that a package's dependencies are taken to bring. */
export function declaredPrograms({ manifest }: Package): string[] {
  return ["dependencies", "devDependencies"].flatMap((kind) => keys(field(manifest, kind))).flatMap(programsOf);
}

const selections = new WeakMap<readonly Package[], string>();

/**
 * Applies `read` to each of `targets`. For several targets that is put off in a batch, and batches with the same key are
 * read once. So `what`, `args` and `env` together must hold everything that `read` depends on.
 */
export function inEach(
  targets: readonly Package[],
  what: readonly unknown[],
  args: readonly string[],
  env: Env,
  read: (target: Package) => Reading,
): Reading {
  const all = (): Reading => merge(targets.map(read));
  if (targets.length <= 1) return all();
  const selection = selections.getOrInsertComputed(targets, () =>
    String(Bun.hash(targets.map(({ directory }) => directory).join("\0"))),
  );
  return { batches: [{ key: JSON.stringify([selection, what]), args, env, read: all }] };
}

/** Applies `change` to every script of a reading. `name` goes into the keys of its batches, to keep them apart from unchanged ones. */
export function withScripts(reading: Reading, name: string, change: (script: Script) => Script): Reading {
  const batches = reading.batches?.map((batch) => ({
    ...batch,
    key: name + batch.key,
    read: () => withScripts(batch.read(), name, change),
  }));
  return merge([{ ...reading, scripts: reading.scripts?.map(change), batches }]);
}

export function scriptNames({ manifest }: Package): string[] {
  return keys(field(manifest, "scripts"));
}

export function hasScript({ manifest }: Package, name: string): boolean {
  return field(field(manifest, "scripts"), name) !== undefined;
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
  if (hasScript(target, name)) return runScript(target, name, args, env);
  return runBinary(name, args, target.directory, env);
}

export function lifecycle(kind: keyof typeof LIFECYCLE, targets: readonly Package[], line: Parsed, env: Env): Reading {
  if (isOn(line, "ignore-scripts")) return {};
  return inEach(targets, [kind], [], env, (target) => ({ scripts: events(target, names(LIFECYCLE[kind]), [], env) }));
}

/** A binary given by name, by path or by its package: `vercel`, `node_modules/.bin/vercel`, `vercel@latest`. */
export function runBinary(spec: string | undefined, args: readonly string[], cwd: string, env: Env): Reading {
  if (!spec) return {};
  const [tool = ""] = programsOf(spec.replace(/^(.*@)?npm:/, "").replace(/(?!^)(?<!\/)@.*/s, ""));
  // `npx -p vercel "vercel --prod"`: a runner may hand the name to a shell as it is.
  if (/^[^@/\s]+\s/.test(spec)) return runShell(spec, args, cwd, env);
  if (among(tool, WRAPPERS)) return runShell(/^[./]/.test(spec) ? spec : tool, args, cwd, env);
  return { calls: [{ tool, args, cwd, env: withBinaries(cwd, env) }] };
}

export function runShell(line: string, args: readonly string[], cwd: string, env: Env): Reading {
  return line ? { scripts: [script(line, args, cwd, env)] } : {};
}

/** A runner that fetches packages puts their binaries before the shims, and nobody knows their names yet. */
export function afterFetching(reading: Reading): Reading {
  return withScripts(reading, "fetched", (script) => ({ ...script, env: withPathFront(script.env) }));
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
  return { line: args.length > 0 ? `${line} "$@"` : line, args, cwd, env: withBinaries(cwd, env) };
}

/**
 * Puts each `node_modules/.bin` at or above `directory` first on PATH. Those of the calling scripts are dropped, so that
 * PATH does not grow along a chain of scripts. That hides nothing, since the shims stand before them at run time.
 */
function withBinaries(directory: string, env: Env): Env {
  const binaries = ancestors(directory).map((each) => `${each === "/" ? "" : each}/node_modules/.bin`);
  const others = env.PATH?.split(":").filter((each) => !each.endsWith("/node_modules/.bin")) ?? [];
  return { ...env, PATH: [...binaries, ...others].join(":") };
}
