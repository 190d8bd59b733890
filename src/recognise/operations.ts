/** What a call amounts to, with the scripts that it runs. The shim, `explain` and the hooks all start here. */
import {
  doneBy,
  type Known,
  newSearch,
  readOn,
  type Search,
  type Step,
  type Stop,
  stepOfCall,
  stepOfCommand,
  type Watchlist,
} from "./search";
import { isUnknown, type ShellCommand } from "./shell/command";
import { callsOf, reachesShim } from "./shell/program-lookup";
import { isCertain, withWorstCases } from "./shell/worst-case";
import { grammarFor } from "./tools/all-tools";
import { type Call, type Operation, UNKNOWN_PATTERN, type World } from "./vocabulary";

export interface Found {
  call: Call;
  operations: readonly Operation[];
  /** What its scripts do through a shim. That shim asks when the time comes, and the commits exist. */
  later: readonly Operation[];
  startsCommands: boolean;
  /** Where it starts scripts or a project's binaries. */
  directories: readonly string[];
}

type Sorted = Pick<Found, "operations" | "later">;

/** One way to a script. */
interface Way {
  stop: Stop;
  /** `open` until a command on the way meets a shim, or a script must be asked about up front. */
  when: "open" | "later" | "up front";
  /** A command on the way that may turn out otherwise than it reads now. */
  doubt?: { command: ShellCommand; line: readonly ShellCommand[] };
}

function doubtLevel({ doubt }: Pick<Way, "doubt">): number {
  return doubt ? 1 + Number(!!doubt.command.lost) + 2 * Number(doubt.command.args.some(isUnknown)) : 0;
}

function sortScripts(first: readonly Stop[]): Sorted {
  const sorted = { operations: [] as Operation[], later: [] as Operation[] };
  const ways = first.map((stop): Way => ({ stop, when: "open" }));
  const taken = new Map<Stop, Set<string>>();
  for (const way of ways) {
    const { source, commands: line, steps } = way.stop;
    const [seen, kind] = [taken.getOrInsert(way.stop, new Set()), `${way.when} ${doubtLevel(way)}`];
    if (seen.has(kind)) continue;
    seen.add(kind);
    const { upFront = false, unshimmed = [] } = "line" in source ? source : {};
    for (const { command, call, operations, next } of steps) {
      if (operations.length + next.length === 0) continue;
      const outer = way.when === "open" && upFront ? "up front" : way.when;
      const shimmed = !!command && !unshimmed.includes(command.program) && reachesShim(command);
      const when = outer === "open" && shimmed ? "later" : outer;
      const own = { doubt: command && !shimmed && !isCertain(command, line) ? { command, line } : undefined };
      const { doubt } = doubtLevel(own) > doubtLevel(way) ? own : way;
      for (const each of operations) {
        const operation = call ? doneBy(call, each) : each;
        const cases = doubt && !each.release ? withWorstCases(operation, doubt.command, doubt.line) : [operation];
        (when === "later" ? sorted.later : sorted.operations).push(...cases);
      }
      for (const stop of next) ways.push({ stop, when, doubt });
    }
  }
  return sorted;
}

/** Whether a tool gets a script's arguments, which were not all read. */
function mayHideMore({ cutShort, stops }: Search): boolean {
  if (!cutShort) return false;
  const { isTool } = require("./shell/guess") as typeof import("./shell/guess");
  const takes = ({ command, next }: Step, argument: string): boolean =>
    next.length === 0 && !!command?.args.includes(argument) && callsOf(command).some(({ tool }) => isTool(tool));
  return stops.values().some(({ source, steps }) => source.args.some((arg) => steps.some((step) => takes(step, arg))));
}

function sort({ operations, next }: Step, cwd: string, search: Search): Sorted {
  readOn(search);
  if (next.length === 0) return { operations, later: [] };
  const inner = search.hasOperations ? sortScripts(next) : { operations: [], later: [] };
  const unread = mayHideMore(search)
    ? [{ pattern: UNKNOWN_PATTERN, directory: cwd, subject: "more scripts than can be read" }]
    : [];
  // An approval passes down by pattern, so it must be asked for everything of that pattern. A release is one question.
  const patterns = new Set(inner.operations.map(({ pattern }) => pattern));
  const isRelease = [...operations, ...inner.operations, ...inner.later].some(({ release }) => release);
  const { now = [], later = [] } = Object.groupBy(inner.later, ({ pattern }) =>
    isRelease || patterns.has(pattern) ? "now" : "later",
  );
  return { operations: [...operations, ...inner.operations, ...now, ...unread], later };
}

export function findOperations(call: Call, machine: World, watch: Watchlist, known: Known = {}): Found {
  // Without a reading at hand the files are read afresh, since they may have changed while a question waited.
  const world = known.reading ? machine : { ...machine, memo: new Map() };
  const reading = known.reading ?? grammarFor(call.tool)?.read(call, world) ?? {};
  const search = newSearch(world, watch);
  const sorted = sort(stepOfCall(call, search, undefined, { ...known, reading }), call.cwd, search);
  return { call, ...sorted, startsCommands: reading.startsCommands ?? false, directories: [...search.directories] };
}

/** What a command of a shell line does past any shim, if it does not go through one itself. */
export function operationsOf(command: ShellCommand, search: Search): Pick<Found, "operations"> & { call?: Call } {
  const step = stepOfCommand(command, search);
  return { call: step.call, operations: sort(step, command.cwd, search).operations };
}
