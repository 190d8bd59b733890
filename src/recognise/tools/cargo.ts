import { dirname, resolve } from "node:path";
import { attempt } from "../../os/errors";
import type { Line, Resolved, Syntax, Table } from "../tables/format";
import { packageTarget, registryName } from "../targets/package";
import type { Inspection, Operation, Target, World } from "../vocabulary";
import { expandAlias, readConfigs } from "./cargo-config";
import { cratesAt } from "./crates";
import { among, isOn, last, values } from "./options";
import { field, release, text } from "./project";
import { nextWord, unread } from "./subcommands";

/** No alias can hide one of these. `b`, `c`, `d`, `r`, `t` and `rm` are aliases themselves, so one can. */
const BUILT_IN = `add bench build check clean config doc fetch fix generate-lockfile help info init install
  locate-project login logout metadata new owner package pkgid read-manifest remove report run rustc rustdoc search test
  tree uninstall update vendor verify-project version`;
const GLOBAL: Syntax = { valued: "-C -Z --color --config --explain" };

/** Follows aliases up to a command of cargo's own, or to `cargo release`. */
function resolveCommand({ tool, args, cwd, env }: Line, world: World): Resolved {
  let line = nextWord(unread(args.slice(args[0]?.startsWith("+") ? 1 : 0)), GLOBAL);
  const directory = resolve(cwd, last(line, "C") ?? "");
  const expanded = new Set<string>();
  let configs: unknown[] | undefined;
  for (;;) {
    const [command] = line.words;
    if (command === undefined || among(command, BUILT_IN) || isOn(line, "h help V version list")) return {};
    if (command === "publish" || command === "yank") {
      const settings = values(line, "config").flatMap((setting) => ["--config", setting]);
      return { args: [command, "-C", directory, ...settings, ...line.rest] };
    }
    // cargo refuses an alias that leads back to itself.
    if (expanded.has(command)) return {};
    expanded.add(command);
    configs ??= attempt(() => readConfigs(directory, env, world));
    if (!configs) return { operations: [{ pattern: "cargo-publish", directory }] };
    const alias = expandAlias(command, configs, env);
    if (alias.length === 0 && command !== "release") return {};
    if (alias.length === 0) {
      const { cargoRelease } = require("./cargo-release") as typeof import("./cargo-release");
      return cargoRelease({ tool, args: line.rest, cwd: directory, env }, world);
    }
    line = nextWord(unread([...alias, ...line.rest]), GLOBAL);
  }
}

function cratesOf(line: Line, world: World): { directory: string; crates: ReturnType<typeof cratesAt> } {
  const path = last(line, "--manifest-path");
  const directory = path ? dirname(resolve(line.cwd, path)) : line.cwd;
  return { directory, crates: cratesAt(directory, values(line, "-p --package"), isOn(line, "--workspace"), world) };
}

function defaultRegistry(line: Line, world: World): string {
  const given = values(line, "--config").map((setting) => attempt(() => Bun.TOML.parse(setting)));
  const fromVariable = { registry: { default: line.env.CARGO_REGISTRY_DEFAULT } };
  const configs = [...given.reverse(), fromVariable, ...(attempt(() => readConfigs(line.cwd, line.env, world)) ?? [])];
  return configs.map((config) => text(field(config, "registry"), "default")).find(Boolean) ?? "crates-io";
}

function targetOf(crates: ReturnType<typeof cratesAt>, line: Line, world: World): Target {
  const [chosen, usual] = [last(line, "--registry --index"), defaultRegistry(line, world)];
  const [registry = chosen ?? usual, ...others] = new Set(crates.map((crate) => chosen ?? crate.registry ?? usual));
  if (others.length > 0) return { name: [registry, ...others].map(registryName).join(", "), implicit: true };
  return packageTarget(registry, crates.length === 1 ? crates[0]?.name : undefined);
}

function publishedCrates(line: Line, world: World): Partial<Operation> {
  const { directory, crates } = cratesOf(line, world);
  const inspect = (machine: World): Inspection => {
    const { inspectCrates } = require("./crate-contents") as typeof import("./crate-contents");
    const files = crates.flatMap((crate) => crate.files ?? []);
    return inspectCrates(files, directory, line.env, machine);
  };
  const subject = crates.map(release).join(", ") || undefined;
  return { directory, subject, target: targetOf(crates, line, world), inspect };
}

function yankedCrate(line: Line, world: World): Partial<Operation> {
  const { directory, crates } = cratesOf(line, world);
  const crate = line.operands[0] ?? crates[0]?.name;
  const subject = [crate, last(line, "--version --vers")].filter(Boolean).join("@") || undefined;
  return { directory, subject, target: targetOf([{ name: crate?.replace(/@.*/s, "") }], line, world) };
}

export const cargo: Table = {
  names: ["cargo"],
  resolve: resolveCommand,
  options: {
    valued: `-C -Z --color --config --index --registry --token --exclude -F --features -j --jobs --target-dir
      --manifest-path --lockfile-path --version --vers`,
    optional: "-p --package --target",
    complete: true,
    help: "-h",
  },
  directory: [{ option: "-C" }],
  patterns: [
    {
      id: "cargo-publish",
      summary: "publishing a crate",
      commands: [{ match: "publish", unless: "-n --dry-run", details: publishedCrates }],
      examples: ["cargo publish", "cargo +stable publish -p shop"],
    },
    {
      id: "cargo-yank",
      summary: "withdrawing a crate's release, or putting it back",
      commands: [{ match: "yank", details: yankedCrate }],
      examples: ["cargo yank shop@1.0.0", "cargo yank --undo --version 1.0.0"],
    },
  ],
  passes: ["cargo publish --dry-run", "cargo run -- publish"],
};
