/** Yarn 1 and its successors share a name and little else, so a line is read as whatever either would do with it. */

import { resolve } from "node:path";
import { merge } from "../readings";
import type { Syntax, Table } from "../tables/format";
import type { Call, Env, Reading, Script, World } from "../vocabulary";
import { among, isOn, last, type Parsed, values } from "./options";
import {
  afterFetching,
  hasScript,
  inEach,
  lifecycle,
  publication,
  published,
  runBinary,
  runScript,
  runScriptOrBinary,
  runShell,
  withScripts,
} from "./packages/actions";
import { destinationOf } from "./packages/destination";
import { registryChange } from "./packages/registry";
import { installed, nearestPackage, type Package, select, workspaceRoot } from "./packages/workspace";
import { nextCommand, nextWord, readRest, unread } from "./subcommands";

const GLOBAL: Syntax = {
  valued: `--cwd --use-yarnrc --link-folder --global-folder --modules-folder --preferred-cache-folder --cache-folder
    --mutex --proxy --https-proxy --registry --network-concurrency --network-timeout --otp`,
  optional: "--prod --production --emoji --scripts-prepend-node-path",
  switches: "-s --silent --verbose --offline --non-interactive --ignore-engines",
};
const PUBLISH: Syntax = { ...GLOBAL, optional: `${GLOBAL.optional} --new-version --preid --message --access --tag` };
const FOREACH_VALUED = "--from -j --jobs --include --exclude";
const COMMANDS = "publish npm workspace workspaces run exec dlx add";
/** Each prefix (`workspace web`, a path) costs a pass over the arguments; no real line has this many. */
const MAX_PREFIXES = 4;

interface Scope {
  cwd: string;
  /** The packages that a prefix has selected. */
  selected?: Package[];
  prefixes: number;
  env: Env;
}

export const yarn: Table = {
  names: ["yarn", "yarnpkg"],
  patterns: [
    {
      id: "yarn-publish",
      summary: "publishing a package, or approving a staged release",
      examples: ["yarn publish", "yarn npm publish", "yarn workspaces foreach -A npm publish"],
    },
  ],
  read({ args, cwd, env }: Call, world) {
    const reading = read(args, { cwd, prefixes: 0, env }, world);
    return withScripts(reading, "yarn", underYarn);
  },
};

function read(args: readonly string[], scope: Scope, world: World): Reading {
  if (scope.prefixes > MAX_PREFIXES) return publication("yarn-publish", [], scope.cwd);
  const lines = nextCommand(unread(args), GLOBAL, COMMANDS);
  const onlyPrints = (line: Parsed): boolean => isOn(line, line.words.length > 0 ? "h help" : "h help v version");
  return merge(lines.map((line) => (onlyPrints(line) ? {} : act(line, scope, world))));
}

function act(line: Parsed, scope: Scope, world: World): Reading {
  const [command = "install"] = line.words;
  const { env } = scope;
  const where = (parsed: Parsed): string => resolve(scope.cwd, last(parsed, "cwd") ?? "");
  const targets = (parsed: Parsed): Package[] => scope.selected ?? [nearestPackage(where(parsed), world)];
  const cwd = where(line);
  const nested = (args: readonly string[], selected?: Package[], at = cwd): Reading =>
    read(args, { cwd: at, selected, prefixes: scope.prefixes + 1, env }, world);

  switch (command) {
    case "publish": {
      // Yarn 1 has no dry run, sees a request for help only right after the command, and bumps the version first.
      if (among(line.rest[0], "-h --help")) return {};
      const all = readRest(line, PUBLISH);
      const sent = published(targets(all), all.words[0], where(all), world);
      const scripts = [lifecycle("version", sent, all, env), lifecycle("publish", sent, all, env)];
      return merge([publication("yarn-publish", sent, cwd, destinationOf("yarn", sent, all, env, world)), ...scripts]);
    }
    case "npm": {
      const all = readRest(line, PUBLISH);
      const [action, stage, id] = all.words;
      if (isOn(all, "h help")) return {};
      if (action === "stage" && stage === "approve") return publication("yarn-publish", [], cwd, { subject: id });
      if (action !== "publish") break;
      const destination = destinationOf("yarn npm", targets(all), all, env, world);
      const operation = isOn(all, "n dry-run") ? {} : publication("yarn-publish", targets(all), cwd, destination);
      return merge([operation, lifecycle("publish", targets(all), all, env)]);
    }
    case "workspace": {
      const { words, rest } = nextWord(line, GLOBAL);
      return rest.length > 0 ? nested(rest, select(cwd, words, true, world)) : {};
    }
    case "workspaces": {
      const head = nextWord(line, { ...GLOBAL, valued: `${GLOBAL.valued} ${FOREACH_VALUED}` });
      if (head.words[0] === "run") return nested(["run", ...head.rest], select(cwd, [], false, world));
      const each = nextWord(head, { valued: FOREACH_VALUED });
      if (head.words[0] !== "foreach" || each.words.length === 0 || isOn(each, "n dry-run") || isOn(each, "h help")) {
        return {};
      }
      return nested([...each.words, ...each.rest], select(cwd, values(each, "include"), true, world));
    }
    case "dlx": {
      const { words, rest } = nextWord(line, { valued: "-p --package" });
      return afterFetching(runBinary(words[0], rest, cwd, env));
    }
    case "exec": {
      // Yarn 1 takes a program, its successors a line of shell.
      const { words, rest } = nextWord(line, GLOBAL);
      const [name = ""] = words;
      const start = /^[\w@./-]+$/.test(name) ? runBinary : runShell;
      return inEach(targets(line), ["exec", name], rest, env, ({ directory }) =>
        start(name, withoutSeparator(rest), directory, env),
      );
    }
    case "run": {
      const head = nextWord(line, { ...GLOBAL, valued: `${GLOBAL.valued} --require` });
      return run(head, isOn(head, "T top-level") ? [workspaceRoot(cwd, world)] : targets(head), env, world);
    }
    case "install":
    case "add":
      return lifecycle("install", installed(cwd, world), readRest(line, GLOBAL), env);
    case "pack":
    case "version": {
      const all = readRest(line, PUBLISH);
      return lifecycle(command, targets(all), all, env);
    }
  }
  // From Yarn 2 on, a path in place of the command is the directory to work in.
  const isPath = /^\.\.?$|\//.test(command) && line.rest.length > 0;
  const all = readRest(line, GLOBAL);
  const words = command === "npm" ? all.words : [command, ...all.words];
  return merge([
    isOn(all, "h help") ? {} : registryChange("yarn", { ...all, words }, { cwd, env }, world),
    run(line, targets(line), env, world),
    isPath ? nested(line.rest, undefined, resolve(cwd, command)) : {},
  ]);
}

function run(line: Parsed, targets: Package[], env: Env, world: World): Reading {
  const [name] = line.words;
  if (name === undefined) return {};
  const args = withoutSeparator(line.rest);
  const start = (target: Package): Reading => {
    if (isOn(line, "B binaries-only")) return runBinary(name, args, target.directory, env);
    // A name with a colon also reaches the script of another workspace.
    if (targets.length === 1 && name.includes(":") && !hasScript(target, name)) {
      return inEach(select(target.directory, [], true, world), ["script", name], args, env, (other) =>
        runScript(other, name, args, env),
      );
    }
    return runScriptOrBinary(target, name, args, env);
  };
  return inEach(targets, ["run", name, isOn(line, "B binaries-only")], args, env, start);
}

/** Yarn 1 drops the first `--`, so what follows it reaches the program as options. */
function withoutSeparator(args: readonly string[]): readonly string[] {
  return args.includes("--") ? args.toSpliced(args.indexOf("--"), 1) : args;
}

/** In a script, Yarn provides a `run` command that stands for `yarn run`. */
function underYarn(script: Script): Script {
  return { ...script, line: script.line.replace(/(?<=^|[;&|(] ?)run /g, "yarn run ") };
}
