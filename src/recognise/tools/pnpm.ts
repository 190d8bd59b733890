import { resolve } from "node:path";
import { attempt } from "../../os/errors";
import { merge } from "../readings";
import type { Syntax, Table } from "../tables/format";
import type { Call, Reading, World } from "../vocabulary";
import { among, isOn, last, type Parsed, values } from "./options";
import {
  afterFetching,
  inEach,
  lifecycle,
  publication,
  published,
  runBinary,
  runScript,
  runScriptOrBinary,
  runShell,
  scriptNames,
} from "./packages/actions";
import { destinationOf, targetOfSpec } from "./packages/destination";
import { readNpmOptions } from "./packages/npm-options";
import { registryChange } from "./packages/registry";
import { installed, nearestPackage, type Package, select, workspaceRoot } from "./packages/workspace";
import { nextCommand, nextWord, readRest, unread } from "./subcommands";

const OPTIONS: Syntax = {
  valued: `-C --dir --prefix -F --filter --filter-prod --env-file --store-dir --state-dir --npmrc-auth-file
    --userconfig --workspace-packages --registry --https-proxy --http-proxy --reporter --loglevel --test-pattern
    --changed-files-ignore-pattern --workspace-concurrency --resume-from --package --allow-build --cpu --os --libc
    --tag --access --otp --publish-wait-timeout --new-version --release-notes --publication-name --publish-branch
    --npm-path`,
  switches: "-s --silent -r --recursive --parallel --stream -w --workspace-root --if-present -c --shell-mode",
};
const RECURSIVE = "recursive multi m";
const COMMANDS = `${RECURSIVE} pm with publish unpublish stage run run-script exec dlx add install i`;
/** Each prefix (`recursive`, `pm`, `with 10`) costs a pass over the arguments; no real line has this many. */
const MAX_PREFIXES = 4;

export const pnpm: Table = {
  names: ["pnpm", "pnpx", "pn", "pnx"],
  patterns: [
    {
      id: "pnpm-publish",
      summary: "publishing a package, or staging or approving a release",
      examples: ["pnpm publish", "pnpm -r publish", "pnpm --filter web publish"],
    },
  ],
  read(call, world) {
    const args = call.tool.endsWith("x") ? ["dlx", ...call.args] : call.args;
    return read(unread(args), call, world, 0);
  },
};

function read(outer: Parsed, call: Call, world: World, prefixes: number): Reading {
  if (prefixes > MAX_PREFIXES) return publication("pnpm-publish", [], call.cwd);
  const readings = nextCommand(outer, OPTIONS, COMMANDS).map((line) => {
    const [command] = line.words;
    if (command === undefined || isOn(line, "h help")) return {};
    if (command === "pm") return read(line, call, world, prefixes + 1);
    if (command === "with") return read(nextWord(line, OPTIONS), call, world, prefixes + 1);
    if (among(command, RECURSIVE))
      return read({ ...line, options: [["r", "true"], ...line.options] }, call, world, prefixes + 1);
    const all = readRest(line, OPTIONS);
    const change = isOn(all, "h help")
      ? {}
      : registryChange("pnpm", { ...all, words: [command, ...all.words] }, call, world);
    return merge([change, act(command, line, call, world)]);
  });
  return merge(readings);
}

function act(command: string, line: Parsed, call: Call, world: World): Reading {
  // After the name of a script or a binary the options are no longer pnpm's.
  const [named, all] = [nextWord(line, OPTIONS), readRest(line, OPTIONS)];
  const packages = (parsed: Parsed): Package[] => targets(parsed, false, call, world);
  const run = (name: string, parsed: Parsed): Reading =>
    inEach(packages(parsed), ["pnpm run", name], parsed.rest, call.env, (at) =>
      merge(matching(name, at).map((each) => runScript(at, each, parsed.rest, call.env))),
    );

  if (among(command, "publish unpublish stage")) return upload(command, all, call, world);
  if (command === "exec") return execute(named, call, world);
  if (command === "dlx") return afterFetching(execute(named, call, world));
  if (among(command, "run run-script")) return run(named.words[0] ?? "", named);
  if (among(command, "test t tst")) return run("test", line);
  if (command === "restart") return merge(["stop", "restart", "start"].map((name) => run(name, line)));
  if (command === "pack" || command === "version") return lifecycle(command, packages(all), all, call.env);
  if (among(command, "install i add ci clean-install ic install-clean rebuild rb install-test it")) {
    const tests = among(command, "install-test it") ? run("test", all) : {};
    return merge([lifecycle("install", installed(directory(all, call, world), world), all, call.env), tests]);
  }
  if (command.startsWith("/")) return run(command, line);
  return inEach(packages(line), ["pnpm", command], line.rest, call.env, (target) =>
    runScriptOrBinary(target, command, line.rest, call.env),
  );
}

function upload(command: string, line: Parsed, call: Call, world: World): Reading {
  const [action, spec] = command === "stage" ? line.words : [command, ...line.words];
  // pnpm 10 hands these commands to npm, which reads the same options its own way.
  const byNpm = readNpmOptions(call.args);
  if (!among(action, "publish unpublish approve") || (isOn(line, "h help") && isOn(byNpm, "usage"))) return {};
  const cwd = directory(line, call, world);
  const selected = targets(line, true, call, world);
  if (action === "unpublish") {
    const named = { ...(spec && { subject: spec }), target: targetOfSpec(spec, line, call, world) };
    return publication("npm-unpublish", selected, cwd, { includes: ["npm-unpublish"], ...named });
  }
  if (action === "approve") return publication("pnpm-publish", selected, cwd, { subject: spec });
  const overridden = line.options.some(([name]) => name.startsWith("config.dry"));
  const dry = isOn(line, "dry-run") && !overridden && isOn(byNpm, "dry-run");
  const sent = isRecursive(line) ? selected : published(selected, spec, cwd, world);
  const operation = dry
    ? {}
    : publication("pnpm-publish", sent, cwd, {
        includes: ["npm-publish"],
        ...destinationOf("pnpm", sent, line, call.env, world),
      });
  return merge([operation, lifecycle("publish", sent, line, call.env)]);
}

function execute(line: Parsed, call: Call, world: World): Reading {
  const [name] = line.words;
  const start = (cwd: string): Reading =>
    isOn(line, "c shell-mode")
      ? runShell([name, ...line.rest].join(" "), [], cwd, call.env)
      : runBinary(name, line.rest, cwd, call.env);
  if (!isRecursive(line)) return start(directory(line, call, world));
  const what = ["pnpm exec", name, isOn(line, "c shell-mode")];
  return inEach(targets(line, false, call, world), what, line.rest, call.env, (target) => start(target.directory));
}

/** A script's name, or the names that a `/regular expression/` picks. */
function matching(name: string, target: Package): string[] {
  const source = /^\/(.+)\/$/.exec(name)?.[1];
  const expression = source && attempt(() => new RegExp(source));
  return expression ? scriptNames(target).filter((each) => expression.test(each)) : [name];
}

function isRecursive(line: Parsed): boolean {
  return values(line, "r recursive parallel F filter filter-prod").some((value) => value !== "false");
}

function directory(line: Parsed, call: Call, world: World): string {
  const cwd = resolve(call.cwd, last(line, "C dir prefix") ?? "");
  return isOn(line, "w workspace-root") ? workspaceRoot(cwd, world).directory : cwd;
}

function targets(line: Parsed, withRoot: boolean, call: Call, world: World): Package[] {
  const cwd = directory(line, call, world);
  if (!isRecursive(line)) return [nearestPackage(cwd, world)];
  const selectors = values(line, "F filter filter-prod");
  const picked = select(cwd, selectors, withRoot || isOn(line, "include-workspace-root w workspace-root"), world);
  const root = nearestPackage(cwd, world);
  return isOn(line, "w workspace-root") && !picked.includes(root) ? [root, ...picked] : picked;
}
