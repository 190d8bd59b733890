import { dirname, join, resolve } from "node:path";
import { ancestors } from "../../os/directories";
import { attempt } from "../../os/errors";
import { maskText } from "../../secrets/mask";
import { patterns } from "../pattern-rows";
import type { Call, Env, Inspection, Reading, Tool, World } from "../vocabulary";
import { cratesAt } from "./crates";
import { after, among, isOn, last, names, type Parsed, readOptions, values } from "./options";
import { field, release, strings, text } from "./project";
import { cargoRelease } from "./releases";

/** No alias can hide one of these. `b`, `c`, `d`, `r`, `t` and `rm` are aliases themselves, so one can. */
const BUILT_IN = `add bench build check clean config doc fetch fix generate-lockfile help info init install
  locate-project login logout metadata new owner package pkgid read-manifest remove report run rustc rustdoc search test
  tree uninstall update vendor verify-project version`;
const GLOBAL_VALUED = "C Z color config explain";
const VALUED = `${GLOBAL_VALUED} index registry token p? package? exclude F features j jobs target? target-dir
  manifest-path lockfile-path version vers`;

export const cargo: Tool = {
  names: ["cargo"],
  patterns: patterns({
    "cargo-publish": ["publishing a crate", "cargo publish", "cargo +stable publish -p shop"],
    "cargo-yank": [
      "withdrawing a crate's release, or putting it back",
      "cargo yank shop@1.0.0",
      "cargo yank --undo --version 1.0.0",
    ],
  }),
  read,
};

function read(call: Call, world: World): Reading {
  let line = readOptions(call.args.slice(call.args[0]?.startsWith("+") ? 1 : 0), GLOBAL_VALUED, 1);
  const directory = resolve(call.cwd, last(line, "C") ?? "");
  const expanded = new Set<string>();
  let configs: unknown[] | undefined;
  for (;;) {
    const [command] = line.words;
    if (command === undefined || among(command, BUILT_IN) || isOn(line, "h help V version list")) return {};
    if (command === "publish" || command === "yank") {
      return upload(command, after(line, readOptions(line.rest, VALUED)), directory, call.env, world);
    }
    // cargo refuses an alias that leads back to itself.
    if (expanded.has(command)) return {};
    expanded.add(command);
    configs ??= attempt(() => readConfigs(directory, call.env, world));
    if (!configs) return { operations: [{ pattern: "cargo-publish", directory }] };
    const alias = expand(command, configs, call.env);
    if (alias.length === 0)
      return command === "release" ? cargoRelease({ ...call, args: line.rest, cwd: directory }, world) : {};
    line = readOptions([...alias, ...line.rest], GLOBAL_VALUED, 1);
  }
}

function upload(command: "publish" | "yank", line: Parsed, cwd: string, env: Env, world: World): Reading {
  if (isOn(line, "h help") || (command === "publish" && isOn(line, "n dry-run"))) return {};
  const path = last(line, "manifest-path");
  const directory = path ? dirname(resolve(cwd, path)) : cwd;
  const crates = cratesAt(directory, values(line, "p package"), isOn(line, "workspace"), world);
  if (command === "yank") {
    const subject = [line.words[0] ?? crates[0]?.name, last(line, "version vers")].filter(Boolean).join("@");
    return { operations: [{ pattern: "cargo-yank", directory, subject: subject || undefined }] };
  }
  const subject = isOn(line, "workspace") ? "the whole workspace" : crates.map(release).join(", ") || undefined;
  const describe = (): { lines: string[] } => {
    const configs = attempt(() => readConfigs(cwd, env, world)) ?? [];
    const usual =
      env.CARGO_REGISTRY_DEFAULT ?? configs.map((each) => text(field(each, "registry"), "default")).find(Boolean);
    const registries = (crates.length > 0 ? crates : [undefined]).map(
      (crate) => last(line, "registry index") ?? crate?.registry ?? usual ?? "crates-io",
    );
    const listed = isOn(line, "workspace") ? [crates.map(release).join(", ")] : [];
    return { lines: [...listed, `to ${maskText([...new Set(registries)].join(", "))}`] };
  };
  const inspect = (machine: World): Inspection => {
    const { inspectCrates } = require("./crate-contents") as typeof import("./crate-contents");
    const files = crates.flatMap((crate) => crate.files ?? []);
    return inspectCrates(files, directory, env, machine);
  };
  return { operations: [{ pattern: "cargo-publish", directory, subject, describe, inspect }] };
}

/** The strongest string wins, but lists are joined, weakest first, and the environment's words are added to a list. */
function expand(command: string, configs: unknown[], env: Env): string[] {
  const found = configs.map((config) => field(field(config, "alias"), command)).filter((value) => value !== undefined);
  const variable = env[`CARGO_ALIAS_${command.toUpperCase().replace(/[-.]/g, "_")}`];
  const [strongest] = found;
  if (typeof strongest === "string") return names(variable ?? strongest);
  return [...found.reverse().flatMap(strings), ...(variable ? names(variable) : [])];
}

/** Strongest first. Throws if a file that might hold a publishing alias cannot be understood. */
function readConfigs(directory: string, env: Env, world: World): unknown[] {
  const seen = new Set<string>();

  function load(path: string): unknown[] | undefined {
    if (seen.has(path)) return [];
    const content = world.readFile(path);
    if (content === undefined) return undefined;
    seen.add(path);
    const parse = (): unknown => Bun.TOML.parse(content);
    const config = /publish|yank/.test(content) ? parse() : attempt(parse);
    const included = [field(config, "include")].flat().map((item) => text(item, "path") ?? item);
    const weaker = strings(included).reverse();
    return [config, ...weaker.flatMap((each) => load(resolve(dirname(path), each)) ?? [])];
  }

  const home = resolve(directory, env.CARGO_HOME || join(env.HOME ?? "/", ".cargo"));
  const places = [...ancestors(directory).map((each) => join(each, ".cargo")), home];
  return places.flatMap((place) => load(join(place, "config")) ?? load(join(place, "config.toml")) ?? []);
}
