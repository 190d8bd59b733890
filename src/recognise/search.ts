/** Follows a call through the scripts that it runs, and those that they run. Each is read once, however often it is called. */
import { environmentKey, withCachedGit } from "./cached-git";
import { type Budget, isSpent, newBudget } from "./shell/budget";
import { type ShellCommand, withoutUnknownWords, withPathFront } from "./shell/command";
import { callsOf } from "./shell/program-lookup";
import { type WatchEntry, withWatchlist } from "./tables/watchlist";
import { readCall, tableFor } from "./tools/all-tools";
import { withManagedPath } from "./tools/tool-managers";
import type { Batch, Call, Operation, Reading, Script, World } from "./vocabulary";

/** Gives the entries that apply in a directory. */
export type Watchlist = (directory: string) => readonly WatchEntry[];

/** What one command does itself, and the scripts that it runs. */
export interface Step {
  /** Absent for the call that the search began with, and in a batch. */
  command?: ShellCommand;
  call?: Call;
  operations: readonly Operation[];
  next: readonly ScriptNode[];
}

/** A script or a batch in the graph of what calls what. Its `commands` and `steps` are filled in when it is read. */
export interface ScriptNode {
  source: Script | Batch;
  /** This is the same for every run of the script, whatever its arguments and variables. */
  id: string;
  /** The script that first called it. */
  caller?: ScriptNode;
  commands: readonly ShellCommand[];
  steps: readonly Step[];
}

export interface Search {
  world: World;
  watch: Watchlist;
  budget: Budget;
  /** There is one node for each script with each set of arguments and variables. */
  nodes: Map<string, ScriptNode>;
  firstNodeById: Map<string, ScriptNode>;
  unread: ScriptNode[];
  /** The directories in which a script or a project's own program is started. */
  directories: Set<string>;
  hasOperations: boolean;
  /** The budget ran out, so a script was not read again with its other arguments. */
  cutShort: boolean;
}

export function newSearch(world: World, watch: Watchlist, budget: Budget = newBudget()): Search {
  const empty = { nodes: new Map(), firstNodeById: new Map(), unread: [], directories: new Set<string>() };
  return { world: withCachedGit(world, budget), watch, budget, ...empty, hasOperations: false, cutShort: false };
}

/** A script that calls itself is read a second time, since its arguments may differ. More rounds would add nothing. */
function isThirdRound(id: string, caller: ScriptNode | undefined): boolean {
  let count = 0;
  for (let node = caller; node && count < 2; node = node.caller) if (node.id === id) count++;
  return count === 2;
}

function nodeFor(source: Script | Batch, caller: ScriptNode | undefined, search: Search): ScriptNode {
  const isScript = "line" in source;
  const id = isScript ? `${source.cwd}\0${source.line}` : source.key;
  const key = [id, isScript && source.unshimmed, environmentKey(source.env), ...source.args].join("\0");
  const known = search.nodes.get(key);
  if (known) return known;
  const first = search.firstNodeById.get(id);
  if (first) {
    search.cutShort ||= isSpent(search.budget);
    if (search.cutShort || isThirdRound(id, caller)) return first;
  }
  const node: ScriptNode = { source, id, caller, commands: [], steps: [] };
  search.nodes.set(key, node);
  if (!first) search.firstNodeById.set(id, node);
  search.unread.push(node);
  if (isScript) search.directories.add(source.cwd);
  return node;
}

/** git puts its exec path first on an alias's PATH, and the `git` in there is tollgate only under a gated exec path. */
function underGit(script: Script, gatedPath: string | undefined): Script {
  return gatedPath ? { ...script, env: withPathFront(script.env, gatedPath) } : { ...script, unshimmed: ["git"] };
}

function joined(steps: readonly Step[]): Step {
  return { operations: steps.flatMap((step) => step.operations), next: steps.flatMap((step) => step.next) };
}

/** Notes which command does the operation, so that a yes covers that command when it meets a shim of its own. */
export function doneBy({ tool, args }: Call, operation: Operation): Operation {
  return { by: { tool, args }, ...operation };
}

function stepOfReading(reading: Reading, search: Search, caller?: ScriptNode): Step {
  const { operations = [], calls = [], scripts = [], batches = [] } = reading;
  const started = calls.map((call) => {
    search.directories.add(call.cwd);
    const step = stepOfCall(call, search, caller);
    return { ...step, operations: step.operations.map((operation) => doneBy(call, operation)) };
  });
  const next = [...scripts, ...batches].map((source) => nodeFor(source, caller, search));
  return joined([{ operations, next }, ...started]);
}

export interface Known {
  /** The grammar's reading of the call, if the caller has it already. */
  reading?: Reading;
  /** The gated exec path that git will put first on the PATH of a shell alias. */
  gatedPath?: () => string | undefined;
}

/** Reads a call by its tool's grammar, the packs and the watchlist. */
export function stepOfCall(call: Call, search: Search, caller?: ScriptNode, known: Known = {}): Step {
  const own = known.reading ?? readCall(call, search.world) ?? {};
  const operations = withWatchlist(
    own.operations ?? [],
    call,
    search.watch(call.cwd),
    tableFor(call.tool),
    search.world,
  );
  const scripts = own.scripts?.map((each) => (call.tool === "git" ? underGit(each, known.gatedPath?.()) : each));
  const step = stepOfReading({ ...own, scripts, operations }, search, caller);
  search.hasOperations ||= step.operations.length > 0;
  return { ...step, call };
}

/** A command may have several readings. This gives the first that is watched itself, or else all of them together. */
export function stepOfCommand(command: ShellCommand, search: Search, caller?: ScriptNode): Step {
  const readings = callsOf(withManagedPath(command)).flatMap((call) =>
    withoutUnknownWords(call).map((each) => ({ ...stepOfCall(each, search, caller), call })),
  );
  const watched = readings.find(({ operations }) => operations.length > 0);
  const withScripts = readings.find(({ next }) => next.length > 0);
  return { command, ...(watched ?? { ...joined(readings), call: withScripts?.call }) };
}

/** This works through a list, since a chain of scripts may be longer than the stack is deep. */
export function readPendingScripts(search: Search): void {
  for (const node of search.unread) {
    const { source } = node;
    if ("line" in source) {
      const { commandsIn } = require("./shell/line") as typeof import("./shell/line");
      node.commands = commandsIn(source, search.budget);
      node.steps = node.commands.map((command) => stepOfCommand(command, search, node));
    } else {
      node.steps = [stepOfReading(source.read(), search, node)];
      search.hasOperations ||= node.steps.some(({ operations }) => operations.length > 0);
    }
  }
  search.unread = [];
}
