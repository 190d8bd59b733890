import { withPathFront } from "../../shell/command";
import type { Resolved } from "../../tables/format";
import type { Call, World } from "../../vocabulary";
import { splitWords } from "../words";
import { groupName, isBuiltIn, isGroup } from "./builtins";
import { asMapping, readConfig } from "./config";
import { located, unknown } from "./effect";

/** As in `repo autolink create`. An alias can stand at any of these levels. */
const MAX_PATH_WORDS = 3;
const MAX_ALIAS_DEPTH = 20;
const COMMENT_OR_WORD = /#[^\n]*|((?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^ \t\r\n])+)/gs;

/** The user's aliases by command path (`land`, `pr land`). Undefined if gh's config cannot be read. */
function readAliases(call: Call, world: World): Map<string, string> | undefined {
  try {
    const entries = Object.entries(asMapping(readConfig("config.yml", call, world).aliases));
    return new Map(
      entries.map(([name, expansion]) => {
        const words = split(name) ?? [];
        const path = words.map((word, index) => (index === 0 && words.length > 1 ? groupName(word) : word));
        return [path.join(" "), String(expansion)];
      }),
    );
  } catch {
    return undefined;
  }
}

/**
 * gh pastes `$1` and up into the text before it splits it, so one argument can become several words or a comment.
 * Arguments are appended only once no `$` is left. Undefined where gh gives up.
 */
function expandAlias(expansion: string, args: readonly string[]): string[] | undefined {
  let text = expansion;
  let used = 0;
  for (const arg of args) {
    if (!text.includes("$")) break;
    text = text.replaceAll(`$${++used}`, () => arg);
  }
  return /\$\d/.test(text) ? undefined : split(text)?.concat(args.slice(used));
}

function split(text: string): string[] | undefined {
  return splitWords(text.replace(COMMENT_OR_WORD, "$1"));
}

/** gh picks the next word of a command before it knows any flag, and takes a lone flag to have a value. */
function takeCommand(args: readonly string[]): { word: string; rest: string[] } | undefined {
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    if (word === "--") break;
    if (word !== "" && !word.startsWith("-")) return { word, rest: args.toSpliced(index, 1) };
    if (/^(--[^=]+|-[^=])$/.test(word) && word !== "--help" && word !== "--version") index++;
  }
  return undefined;
}

/** Gives the arguments of a watched command with its words first, or the call that an alias stands for. */
export function resolveCommand(call: Call, isWatched: (path: string[]) => boolean, world: World, depth = 0): Resolved {
  const path: string[] = [];
  let rest = call.args;
  let aliases: Map<string, string> | undefined;
  let doubt: Resolved = {};
  for (let next = takeCommand(rest); next && path.length < MAX_PATH_WORDS; next = takeCommand(rest)) {
    const builtIn = isBuiltIn(path.join(" "), next.word);
    path.push(path.length === 0 ? groupName(next.word) : next.word);
    rest = next.rest;
    if (isWatched(path)) return { ...doubt, args: [...path, ...rest] };
    if (builtIn) break;
    if (isGroup(path.join(" "))) continue;

    aliases ??= readAliases(call, world);
    if (!aliases) doubt = unreadable("maybe an alias: gh's config.yml cannot be read", call, world);
    aliases ??= new Map();
    // An older gh lacks some groups, so an alias may bear a name such as `at`.
    const expansion = aliases.get(path.length === 1 ? next.word : path.join(" "));
    if (expansion !== undefined) return resolveAlias(expansion, { ...call, args: rest }, isWatched, world, depth);
  }
  return doubt;
}

function unreadable(why: string, call: Call, world: World): Resolved {
  return { operations: [located(unknown(why), call, world)] };
}

function resolveAlias(
  expansion: string,
  { tool, args: given, cwd, env }: Call,
  isWatched: (path: string[]) => boolean,
  world: World,
  depth: number,
): Resolved {
  // A shell alias is asked about as a whole, so its commands count as ones that miss the shims.
  if (expansion.startsWith("!"))
    return { scripts: [{ line: expansion.slice(1), args: given, cwd, env: withPathFront(env) }] };
  const args = expandAlias(expansion, given);
  if (!args) return {};
  const call = { tool, args, cwd, env };
  if (depth === MAX_ALIAS_DEPTH) return unreadable("an alias that expands without end", call, world);
  const further = resolveCommand(call, isWatched, world, depth + 1);
  // As a call of its own, the command is also matched against the user's watchlist, and masked as what it is.
  return further.scripts || further.calls || further.operations ? further : { calls: [call] };
}
