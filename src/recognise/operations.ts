import { type ShellCommand, withoutUnknownWords, withPathFront } from "./shell/command";
import { callsOf, reachesShim } from "./shell/program-lookup";
import { withWorstCases } from "./shell/worst-case";
import { grammarFor } from "./tools/all-tools";
import { PACKS } from "./tools/packs";
import type { WatchEntry } from "./tools/watchlist";
import { matchWatchlist } from "./tools/watchlist";
import type { Call, Operation, Reading, Script, World } from "./vocabulary";

export interface Found {
  call: Call;
  operations: readonly Operation[];
  /** What its scripts do through a shim. That shim asks when the time comes, and the commits exist. */
  later: readonly Operation[];
  startsCommands: boolean;
}

/** The entries that apply in a directory. */
type Watchlist = (directory: string) => readonly WatchEntry[];

interface Known {
  /** The grammar's reading of the call, if the caller has it already. */
  reading?: Reading;
  /** The gated exec path that git will put first on the PATH of a shell alias. */
  gatedPath?: () => string | undefined;
}

interface Search {
  world: World;
  watch: Watchlist;
  /** The scripts on the way here, so that scripts which call each other come to an end. */
  above: readonly string[];
}

type Sorted = Pick<Found, "operations" | "later">;

/**
 * All that a call amounts to: by its tool's grammar, the packs and the user's watchlist, and the same for the programs
 * that it starts. `own` is the grammar's reading, if the caller has it already.
 */
function recognise(
  call: Call,
  world: World,
  watch: Watchlist,
  own: Reading = grammarFor(call.tool)?.read(call, world) ?? {},
): Required<Omit<Reading, "calls">> {
  const inner = (own.calls ?? []).map((started) => recognise(started, world, watch));
  return {
    operations: [
      ...(own.operations ?? []),
      ...matchWatchlist(call, [...PACKS, ...watch(call.cwd)]),
      ...inner.flatMap((reading) => reading.operations),
    ],
    scripts: [...(own.scripts ?? []), ...inner.flatMap((reading) => reading.scripts)],
    startsCommands: own.startsCommands ?? false,
  };
}

function joined(parts: readonly Sorted[]): Sorted {
  return { operations: parts.flatMap((part) => part.operations), later: parts.flatMap((part) => part.later) };
}

/** The first way to read the command that finds anything. */
function readCommand(command: ShellCommand, search: Search): Sorted & { call?: Call } {
  const readings = callsOf(command).flatMap((call) =>
    withoutUnknownWords(call).map((each) => ({ ...find(each, search), call })),
  );
  return readings.find((each) => each.operations.length + each.later.length > 0) ?? joined([]);
}

function readScript(script: Script, search: Search): Sorted {
  const key = `${script.cwd}\0${script.line}`;
  // Once more, since the same text may get other arguments.
  if (search.above.filter((each) => each === key).length > 1) return joined([]);
  const { commandsIn } = require("./shell/line") as typeof import("./shell/line");
  const commands = commandsIn(script);
  const parts = commands.map((command): Sorted => {
    const inner = readCommand(command, { ...search, above: [...search.above, key] });
    const all = [...inner.operations, ...inner.later];
    if (all.length === 0) return inner;
    const shimmed = !script.unshimmed?.includes(command.program) && reachesShim(command);
    const operations = shimmed ? [] : inner.operations.flatMap((each) => withWorstCases(each, command, commands));
    const later = shimmed ? all : inner.later;
    return script.upFront ? { operations: [...operations, ...later], later: [] } : { operations, later };
  });
  return joined(parts);
}

/** git puts its exec path first on an alias's PATH, and the `git` in there is tollgate only under a gated exec path. */
function underGit(script: Script, gatedPath: string | undefined): Script {
  return gatedPath ? { ...script, env: withPathFront(script.env, gatedPath) } : { ...script, unshimmed: ["git"] };
}

function find(call: Call, search: Search, { reading, gatedPath }: Known = {}): Found {
  const { operations, scripts, startsCommands } = recognise(call, search.world, search.watch, reading);
  const inner = joined(
    scripts.map((script) => readScript(call.tool === "git" ? underGit(script, gatedPath?.()) : script, search)),
  );
  // An approval passes down by pattern, so it must be asked for everything of that pattern.
  const isCovered = ({ pattern }: Operation): boolean => inner.operations.some((each) => each.pattern === pattern);
  const upFront = [...inner.operations, ...inner.later.filter(isCovered)].map((operation) => ({
    ...operation,
    includes: [operation.pattern, ...(operation.includes ?? [])],
  }));
  const later = inner.later.filter((operation) => !isCovered(operation));
  return { call, operations: [...operations, ...upFront], later, startsCommands };
}

/** What a call amounts to, with the scripts that it runs. The shim, `explain` and the hooks all start here. */
export function findOperations(call: Call, world: World, watch: Watchlist, known?: Known): Found {
  return find(call, { world, watch, above: [] }, known);
}

/** What a command of a shell line does past any shim, if it does not go through one itself. */
export function operationsOf(
  command: ShellCommand,
  world: World,
  watch: Watchlist,
): Pick<Found, "operations"> & { call?: Call } {
  return readCommand(command, { world, watch, above: [] });
}
