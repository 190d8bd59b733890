/** Follows a call through the scripts that it runs, and those that they run. Each is read once, however often it is called. */
import { frugal, keyOf } from "./frugal-world";
import { type Budget, isSpent, newBudget } from "./shell/budget";
import { type ShellCommand, withoutUnknownWords, withPathFront } from "./shell/command";
import { callsOf } from "./shell/program-lookup";
import { grammarFor } from "./tools/all-tools";
import { PACKS } from "./tools/packs";
import { matchWatchlist, type WatchEntry } from "./tools/watchlist";
import type { Batch, Call, Operation, Reading, Script, World } from "./vocabulary";

/** The entries that apply in a directory. */
export type Watchlist = (directory: string) => readonly WatchEntry[];

/** What one command does itself, and what it leads to. */
export interface Step {
  /** Absent for the call that the search began with, and in a batch. */
  command?: ShellCommand;
  call?: Call;
  operations: readonly Operation[];
  next: readonly Stop[];
}

/** A script or a batch. Its `commands` and `steps` are filled in when its turn comes. */
export interface Stop {
  source: Script | Batch;
  /** The same whatever the arguments and variables. */
  place: string;
  /** Where it was first called from. */
  caller?: Stop;
  commands: readonly ShellCommand[];
  steps: readonly Step[];
}

export interface Search {
  world: World;
  watch: Watchlist;
  budget: Budget;
  stops: Map<string, Stop>;
  /** The first stop at each place. */
  places: Map<string, Stop>;
  unread: Stop[];
  /** Where a package manager starts something. */
  directories: Set<string>;
  hasOperations: boolean;
  /** Past the budget, a script was not read again with other arguments. */
  cutShort: boolean;
}

const packsByTool = Map.groupBy(PACKS, ({ tool }) => tool);

export function newSearch(world: World, watch: Watchlist, budget: Budget = newBudget()): Search {
  const empty = { stops: new Map(), places: new Map(), unread: [], directories: new Set<string>() };
  return { world: frugal(world, budget), watch, budget, ...empty, hasOperations: false, cutShort: false };
}

/** A script that calls itself may pass other arguments once; more would only be the same again. */
function hasCircled(place: string, caller: Stop | undefined): boolean {
  let count = 0;
  for (let stop = caller; stop && count < 2; stop = stop.caller) if (stop.place === place) count++;
  return count === 2;
}

function stopAt(source: Script | Batch, caller: Stop | undefined, search: Search): Stop {
  const isScript = "line" in source;
  const place = isScript ? `${source.cwd}\0${source.line}` : source.key;
  const key = [place, isScript && source.upFront, isScript && source.unshimmed, keyOf(source.env), ...source.args].join(
    "\0",
  );
  const known = search.stops.get(key);
  if (known) return known;
  const first = search.places.get(place);
  if (first) {
    search.cutShort ||= isSpent(search.budget);
    if (search.cutShort || hasCircled(place, caller)) return first;
  }
  const stop: Stop = { source, place, caller, commands: [], steps: [] };
  search.stops.set(key, stop);
  if (!first) search.places.set(place, stop);
  search.unread.push(stop);
  if (isScript) search.directories.add(source.cwd);
  return stop;
}

/** git puts its exec path first on an alias's PATH, and the `git` in there is tollgate only under a gated exec path. */
function underGit(script: Script, gatedPath: string | undefined): Script {
  return gatedPath ? { ...script, env: withPathFront(script.env, gatedPath) } : { ...script, unshimmed: ["git"] };
}

function joined(steps: readonly Step[]): Step {
  return { operations: steps.flatMap((step) => step.operations), next: steps.flatMap((step) => step.next) };
}

/** An approval passes down by pattern, so that the inner command is not asked about again at a shim of its own. */
export function doneBy({ tool, args }: Call, operation: Operation): Operation {
  return { by: { tool, args }, ...operation, includes: [operation.pattern, ...(operation.includes ?? [])] };
}

function stepOfReading(reading: Reading, search: Search, caller?: Stop): Step {
  const { operations = [], calls = [], scripts = [], batches = [] } = reading;
  const started = calls.map((call) => {
    search.directories.add(call.cwd);
    const step = stepOfCall(call, search, caller);
    return { ...step, operations: step.operations.map((operation) => doneBy(call, operation)) };
  });
  const next = [...scripts, ...batches].map((source) => stopAt(source, caller, search));
  return joined([{ operations, next }, ...started]);
}

export interface Known {
  /** The grammar's reading of the call, if the caller has it already. */
  reading?: Reading;
  /** The gated exec path that git will put first on the PATH of a shell alias. */
  gatedPath?: () => string | undefined;
}

/** By the tool's grammar, the packs and the watchlist. */
export function stepOfCall(call: Call, search: Search, caller?: Stop, known: Known = {}): Step {
  const own = known.reading ?? grammarFor(call.tool)?.read(call, search.world) ?? {};
  const listed = matchWatchlist(call, [...(packsByTool.get(call.tool) ?? []), ...search.watch(call.cwd)]);
  const scripts = own.scripts?.map((each) => (call.tool === "git" ? underGit(each, known.gatedPath?.()) : each));
  const step = stepOfReading({ ...own, scripts, operations: [...(own.operations ?? []), ...listed] }, search, caller);
  search.hasOperations ||= step.operations.length > 0;
  return { ...step, call };
}

/** The first way to read the command that is watched itself, or else all the ways. */
export function stepOfCommand(command: ShellCommand, search: Search, caller?: Stop): Step {
  const ways = callsOf(command).flatMap((call) =>
    withoutUnknownWords(call).map((each) => ({ ...stepOfCall(each, search, caller), call })),
  );
  const watched = ways.find(({ operations }) => operations.length > 0);
  return { command, ...(watched ?? { ...joined(ways), call: ways.find(({ next }) => next.length > 0)?.call }) };
}

/** A list and not recursion, since a chain of scripts may be as long as a workspace is large. */
export function readOn(search: Search): void {
  for (const stop of search.unread) {
    const { source } = stop;
    if ("line" in source) {
      const { commandsIn } = require("./shell/line") as typeof import("./shell/line");
      stop.commands = commandsIn(source, search.budget);
      stop.steps = stop.commands.map((command) => stepOfCommand(command, search, stop));
    } else {
      stop.steps = [stepOfReading(source.read(), search, stop)];
      search.hasOperations ||= stop.steps.some(({ operations }) => operations.length > 0);
    }
  }
  search.unread = [];
}
