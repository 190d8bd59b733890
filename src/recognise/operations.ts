/** What a call amounts to, with the scripts that it runs. The shim, `explain` and the hooks all start here. */
import {
  doneBy,
  type Known,
  newSearch,
  readPendingScripts,
  type ScriptNode,
  type Search,
  type Step,
  stepOfCall,
  stepOfCommand,
  type Watchlist,
} from "./search";
import { isUnknown, type ShellCommand } from "./shell/command";
import { callsOf, reachesShim } from "./shell/program-lookup";
import { isCertain, withWorstCases } from "./shell/worst-case";
import { readCall } from "./tools/all-tools";
import { type Call, type Operation, UNKNOWN_PATTERN, type World } from "./vocabulary";

export interface Found {
  call: Call;
  operations: readonly Operation[];
  /** What its scripts do through a shim. That shim asks when the time comes, and the commits exist. */
  later: readonly Operation[];
  /** Its arguments, masked as all the commands that it comes to would mask them. */
  maskedArgs(): string[];
  startsCommands: boolean;
  /** Where it starts scripts or a project's binaries. */
  directories: readonly string[];
}

type Sorted = Pick<Found, "operations" | "later">;

/** A script as it is reached by one chain of callers. */
interface Visit {
  node: ScriptNode;
  /** One of the callers meets a shim, which will read this script again when its turn comes. */
  isBehindShim: boolean;
  /** A caller that may turn out otherwise than it reads now. */
  uncertain?: { command: ShellCommand; line: readonly ShellCommand[] };
}

/** A higher number leaves more of an operation unknown. */
function uncertainty({ uncertain }: Pick<Visit, "uncertain">): number {
  return uncertain
    ? 1 + Number(!!uncertain.command.cwdUnknown) + 2 * Number(uncertain.command.args.some(isUnknown))
    : 0;
}

/** Sorts the operations of these scripts, and of all that they call, by whether a shim will see them. */
function sortScripts(first: readonly ScriptNode[]): Sorted {
  const sorted = { operations: [] as Operation[], later: [] as Operation[] };
  const visits = first.map((node): Visit => ({ node, isBehindShim: false }));
  const visited = new Map<ScriptNode, Set<string>>();
  for (const visit of visits) {
    const { source, commands: line, steps } = visit.node;
    const seen = visited.getOrInsert(visit.node, new Set());
    const kind = `${visit.isBehindShim} ${uncertainty(visit)}`;
    if (seen.has(kind)) continue;
    seen.add(kind);
    const { unshimmed = [] } = "line" in source ? source : {};
    for (const { command, call, operations, next } of steps) {
      if (operations.length + next.length === 0) continue;
      const meetsShim = !!command && !unshimmed.includes(command.program) && reachesShim(command);
      const isBehindShim = visit.isBehindShim || meetsShim;
      const own = { uncertain: command && !meetsShim && !isCertain(command, line) ? { command, line } : undefined };
      const { uncertain } = uncertainty(own) > uncertainty(visit) ? own : visit;
      for (const each of operations) {
        const operation = call ? doneBy(call, each) : each;
        const cases =
          uncertain && !each.release ? withWorstCases(operation, uncertain.command, uncertain.line) : [operation];
        (isBehindShim ? sorted.later : sorted.operations).push(...cases);
      }
      for (const node of next) visits.push({ node, isBehindShim, uncertain });
    }
  }
  return sorted;
}

/** After the budget has run out, a script may pass arguments that were never read on to a watched tool. */
function mayHideMore({ cutShort, nodes }: Search): boolean {
  if (!cutShort) return false;
  const { isTool } = require("./shell/guess") as typeof import("./shell/guess");
  const takes = ({ command, next }: Step, argument: string): boolean =>
    next.length === 0 && !!command?.args.includes(argument) && callsOf(command).some(({ tool }) => isTool(tool));
  return nodes.values().some(({ source, steps }) => source.args.some((arg) => steps.some((step) => takes(step, arg))));
}

/** The tags that follow a release's push do not exist yet, so the question names tags in general. */
function withNewTags(operation: Operation): Operation {
  const { pattern, directory, remote, destinations = [], by } = operation;
  if (pattern !== "git-push" || !by?.args.includes("--follow-tags")) return operation;
  const refs = [...new Set([...destinations, "refs/tags/*"])];
  return { pattern, directory, remote, destinations: refs, by, release: true };
}

function sort({ operations, next }: Step, cwd: string, search: Search): Sorted {
  readPendingScripts(search);
  if (next.length === 0) return { operations, later: [] };
  const inner = search.hasOperations ? sortScripts(next) : { operations: [], later: [] };
  const unread = mayHideMore(search)
    ? [{ pattern: UNKNOWN_PATTERN, directory: cwd, subject: "more scripts than can be read" }]
    : [];
  // A release is one question, so even its steps that would meet a shim are asked about before it starts.
  const isRelease = [...operations, ...inner.operations, ...inner.later].some(({ release }) => release);
  const [now, later] = isRelease ? [inner.later.map(withNewTags), []] : [[], inner.later];
  return { operations: [...operations, ...inner.operations, ...now, ...unread], later };
}

export function findOperations(call: Call, machine: World, watch: Watchlist, known: Known = {}): Found {
  // Without a reading at hand the files are read afresh, since they may have changed while a question waited.
  const world = known.reading ? machine : { ...machine, memo: new Map() };
  const reading = known.reading ?? readCall(call, world) ?? {};
  const search = newSearch(world, watch);
  const sorted = sort(stepOfCall(call, search, undefined, { ...known, reading }), call.cwd, search);
  const maskedArgs = (): string[] => {
    const { maskArguments } = require("./mask") as typeof import("./mask");
    return maskArguments(call.tool, call.args, [...sorted.operations, ...sorted.later]);
  };
  return {
    call,
    ...sorted,
    maskedArgs,
    startsCommands: reading.startsCommands ?? false,
    directories: [...search.directories],
  };
}

/** What a command of a shell line does past any shim, if it does not go through one itself. */
export function operationsOf(command: ShellCommand, search: Search): Pick<Found, "operations"> & { call?: Call } {
  const step = stepOfCommand(command, search);
  return { call: step.call, operations: sort(step, command.cwd, search).operations };
}
