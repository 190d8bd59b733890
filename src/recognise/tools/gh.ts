import { withPathFront } from "../shell/command";
import type { Table } from "../tables/format";
import type { Call, Operation, Reading, Remote, World } from "../vocabulary";
import { expandAlias, readAliases } from "./gh/aliases";
import { isOn, parseArguments, takeCommand } from "./gh/arguments";
import { groupName, isBuiltIn, isGroup } from "./gh/builtins";
import { COMMANDS } from "./gh/commands";
import { type Effect, unknown } from "./gh/effect";
import { GH_PATTERNS, isOnByDefault } from "./gh/patterns";
import { findRemote } from "./gh/repository";

/** As in `repo autolink create`; an alias can stand at any of these levels. */
const MAX_PATH_WORDS = 3;
const MAX_ALIAS_DEPTH = 20;

export const gh: Table = {
  names: ["gh"],
  secrets: [{ only: "secret|variable", options: "-b --body" }],
  patterns: GH_PATTERNS,
  read: (call, world) => read(call, world, 0),
};

function read(call: Call, world: World, aliasDepth: number): Reading {
  let path = "";
  let rest = call.args;
  let aliases: Map<string, string> | undefined;
  const doubts: Effect[] = [];
  for (let level = 0; level < MAX_PATH_WORDS; level++) {
    const next = takeCommand(rest);
    if (!next) break;
    const builtIn = isBuiltIn(path, next.word);
    path = level === 0 ? groupName(next.word) : `${path} ${next.word}`;
    rest = next.rest;

    const command = COMMANDS.find(({ paths }) => paths.includes(path));
    if (command) {
      const args = parseArguments(rest, command.valued);
      return toReading([...doubts, ...(isOn(args, "help") ? [] : command.read(args, call, world))], call, world);
    }
    if (builtIn) break;
    if (isGroup(path)) continue;

    aliases ??= readAliases(call, world);
    if (!aliases) doubts.push(unknown("maybe an alias: gh's config.yml cannot be read"));
    aliases ??= new Map();
    // An older gh lacks some groups, so an alias may bear a name such as `at`.
    const expansion = aliases.get(level === 0 ? next.word : path);
    if (expansion !== undefined) return readAlias(expansion, { ...call, args: rest }, world, aliasDepth);
  }
  return toReading(doubts, call, world);
}

function readAlias(expansion: string, call: Call, world: World, depth: number): Reading {
  if (expansion.startsWith("!")) {
    // The alias is asked about as a whole, so its commands count as ones that miss the shims.
    return { scripts: [{ line: expansion.slice(1), args: call.args, cwd: call.cwd, env: withPathFront(call.env) }] };
  }
  if (depth === MAX_ALIAS_DEPTH) return toReading([unknown("an alias that expands without end")], call, world);
  const args = expandAlias(expansion, call.args);
  if (!args) return {};
  const reading = read({ ...call, args }, world, depth + 1);
  // What may pass the grammar may still be on the user's watchlist.
  const isSettled = reading.scripts || reading.calls || reading.operations?.some(isOnByDefault);
  return isSettled ? reading : { calls: [{ ...call, args }] };
}

function toReading(effects: readonly Effect[], call: Call, world: World): Reading {
  return effects.length > 0 ? { operations: effects.map((effect) => toOperation(effect, call, world)) } : {};
}

function toOperation(
  { repository, number, subject, merge, creation, ...effect }: Effect,
  call: Call,
  world: World,
): Operation {
  let found: Remote | undefined;
  // Looked up on first use, so that a pattern which is off starts no git.
  const remote = (): Remote => (found ??= findRemote(repository, call, world));
  return {
    ...effect,
    directory: call.cwd,
    get remote(): Remote {
      return remote();
    },
    get subject(): string | undefined {
      const name = (): string | undefined => remote().urls[0]?.split("/").slice(-2).join("/");
      return number ? `${name() ?? ""}#${number}` : (subject ?? name());
    },
    ...(merge && {
      describe: (world, online) => {
        const { describeMerge } = require("./gh/describe") as typeof import("./gh/describe");
        return describeMerge(merge, call, world, online);
      },
    }),
    ...(creation && {
      describe: (world) => {
        const { describeCreation } = require("./gh/describe") as typeof import("./gh/describe");
        return describeCreation(creation, call, remote().name, world);
      },
    }),
  };
}
