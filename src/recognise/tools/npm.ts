import { join, resolve } from "node:path";
import { expandTilde } from "../../os/paths";
import { merge } from "../readings";
import type { Resolved, Table } from "../tables/format";
import type { Call, Env, Operation, Reading, World } from "../vocabulary";
import { among, isOn, last, names, type Parsed, values } from "./options";
import {
  afterFetching,
  hasScript,
  inEach,
  lifecycle,
  publication,
  published,
  runBinary,
  runScript,
  runShell,
} from "./packages/actions";
import { destinationOf, targetOfSpec } from "./packages/destination";
import { npxAsExec, readNpmOptions } from "./packages/npm-options";
import { REGISTRY_PATTERNS, registryArguments } from "./packages/registry";
import { installed, nearestPackage, type Package, packageAt, select } from "./packages/workspace";
import { release } from "./project";

/** The commands that publish or run something, with their spellings. A spelling may end anywhere after its `|`. */
const COMMANDS = {
  publish: "pu|blish",
  unpublish: "unp|ublish",
  stage: "stag|e",
  run: "run|-script rum ur|n",
  exec: "exe|c x",
  explore: "explo|re",
  start: "start",
  stop: "sto|p",
  restart: "res|tart",
  test: "t tes|t ts|t",
  install: "i|nstall isn|tall add ci ic clean-install install-cl|ean isntall-|clean reb|uild rb",
  "install-test": "it cit si|t install-t|est install-ci|-test clean-install-|test",
  pack: "pa|ck",
  version: "vers|ion veri|son",
};

/** Each unknown option costs a copy of the words, and no real line has this many before its command. */
const MAX_UNKNOWN_OPTIONS = 8;

export const npm: Table = {
  names: ["npm", "npx"],
  resolve: read,
  patterns: [
    {
      id: "npm-publish",
      summary: "publishing a package, or staging or approving a release",
      examples: ["npm publish", "npm -w web publish --tag beta", "npm stage publish"],
    },
    {
      id: "npm-unpublish",
      summary: "withdrawing a package, with npm or pnpm",
      examples: ["npm unpublish shop@1.0.0", "pnpm unpublish shop@1.0.0"],
    },
    ...REGISTRY_PATTERNS,
  ],
  passes: ["npm publish --dry-run", "npm dist-tag ls", "npm install"],
};

/** Publishing and running scripts need code. Changes on the registry are left to the table. */
function read(call: Call, world: World): Resolved {
  const typed = readNpmOptions(call.tool === "npx" ? npxAsExec(call.args) : call.args);
  if (["usage", "version", "versions"].some((option) => isOn(typed, option))) return {};
  const at = typed.words.slice(0, typed.maybeValues + 1).findIndex(commandOf);
  const [word, ...words] = at < 0 ? [] : typed.words.slice(at);
  const starts = Array.from({ length: Math.min(typed.maybeValues, MAX_UNKNOWN_OPTIONS) + 1 }, (_, start) => start);
  const args = starts
    .map((start) => registryArguments("npm", { ...typed, words: typed.words.slice(start) }))
    .find(Boolean);
  if (word === undefined) return { args };

  const line: Parsed = { options: [...settings(call.env), ...typed.options], words, rest: [] };
  const prefix = expandTilde(last(typed, "prefix") ?? "", call.env.HOME);
  const local = prefix ? packageAt(resolve(call.cwd, prefix), world) : nearestPackage(call.cwd, world);
  const selectors = values(line, "workspace");
  const withRoot = isOn(line, "include-workspace-root");
  const picked =
    selectors.length > 0 || isOn(line, "workspaces") ? select(local.directory, selectors, withRoot, world) : undefined;
  const selected = picked && withRoot && !picked.includes(local) ? [...picked, local] : picked;
  const env = passOnDryRun(typed, call.env);
  return { ...act(commandOf(word), line, local, selected, { ...call, env }, world), args };
}

function act(
  command: string | undefined,
  line: Parsed,
  local: Package,
  selected: Package[] | undefined,
  { cwd, env }: Call,
  world: World,
): Reading {
  const [first, ...others] = line.words;
  const targets = selected ?? [local];
  const run = (name: string, args: string[], target: Package): Reading => {
    const steps = name === "restart" && !hasScript(target, name) ? ["stop", "start"] : [name];
    return merge(steps.map((step) => runScript(target, step, args, env, isOn(line, "ignore-scripts"))));
  };
  const runAll = (name: string, args: string[]): Reading =>
    inEach(targets, ["npm run", name, isOn(line, "ignore-scripts")], args, env, (target) => run(name, args, target));
  const install = (): Reading =>
    first === undefined ? lifecycle("install", selected ?? installed(local.directory, world), line, env) : {};
  const upload = (pattern: string, sent: Package[], more: Partial<Operation>): Reading =>
    isOn(line, "dry-run") ? {} : publication(pattern, sent, local.directory, more);
  const publish = (spec: string | undefined): Reading => {
    const sent = selected ?? published(targets, spec, cwd, world);
    return merge([
      upload("npm-publish", sent, destinationOf("npm", sent, line, env, world)),
      lifecycle("publish", sent, line, env),
    ]);
  };

  switch (command) {
    case "publish":
      return publish(first);
    case "unpublish":
      return upload("npm-unpublish", targets, {
        ...(first && { subject: first }),
        target: targetOfSpec(first ?? release(local.manifest), line, { cwd, env }, world),
      });
    case "stage":
      if (first === "approve") return publication("npm-publish", targets, cwd, { subject: others[0] });
      return first === "publish" ? publish(others[0]) : {};
    case "run":
      return first === undefined ? {} : runAll(first, others);
    case "exec": {
      const text = first === undefined ? last(line, "call") : undefined;
      const start = (at: string): Reading => (text ? runShell(text, [], at, env) : runBinary(first, others, at, env));
      const runs = selected
        ? inEach(selected, ["exec", text, first], others, env, (at) => start(at.directory))
        : start(cwd);
      return last(line, "package") ? afterFetching(runs) : runs;
    }
    case "explore":
      return runShell(others.join(" "), [], join(local.directory, "node_modules", first ?? ""), env);
    case "install":
      return install();
    case "install-test":
      return merge([install(), runAll("test", [])]);
    case "pack":
      return lifecycle("pack", selected ?? published(targets, first, cwd, world), line, env);
    case "version":
      return first === undefined ? {} : lifecycle("version", targets, line, env);
    default:
      return command ? runAll(command, line.words) : {};
  }
}

function commandOf(word: string): string | undefined {
  const typed = word.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const fits = (spelling: string): boolean =>
    spelling.replace("|", "").startsWith(typed) && typed.startsWith(spelling.replace(/\|.*/, ""));
  return Object.entries(COMMANDS).find(([, spellings]) => names(spellings).some(fits))?.[0];
}

function settingOf(variable: string): string | undefined {
  return /^npm_config_(.+)/i.exec(variable)?.[1]?.toLowerCase().replaceAll("_", "-");
}

/** The settings of the environment. If two spellings of a variable disagree, `true` loses. */
function settings(env: Env): Parsed["options"] {
  const found = Object.entries(env).flatMap(([variable, value]): Parsed["options"] => {
    const name = settingOf(variable);
    return name && value && among(name, "dry-run workspace workspaces call") ? [[name, value]] : [];
  });
  return found.sort(([, a], [, b]) => Number(b === "true") - Number(a === "true"));
}

/** npm hands its options down as variables, so an npm that it starts inherits `--dry-run` and `--no-dry-run`. */
function passOnDryRun(typed: Parsed, env: Env): Env {
  if (last(typed, "dry-run") === undefined) return env;
  return { ...env, npm_config_dry_run: isOn(typed, "dry-run") ? "true" : "" };
}
