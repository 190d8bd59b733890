import { type Context, isWatched } from "../gate/assess";
import { operationsOf } from "../recognise/operations";
import { newSearch, type Search } from "../recognise/search";
import { newBudget } from "../recognise/shell/budget";
import type { ShellCommand } from "../recognise/shell/command";
import type { Operation, World } from "../recognise/vocabulary";
import { tryConfig } from "../settings/config";
import { settingsFor, watchIn } from "../settings/settings";
import { type Caller, identifyCaller } from "../state/caller";
import { AGENTS } from "../state/known-agents";
import type { HookRequest, Protocol } from "./protocols/protocol";

/** One call of the hook that may be about something watched. */
export interface HookCall<Request extends HookRequest = HookRequest> {
  protocol: Protocol;
  payload: unknown;
  request: Request & { cwd: string };
}

/** All the commands of a line share one search, and so one budget. */
export interface HookContext extends Context {
  search: Search;
}

/** A hook may lack the variables that the agent gives its commands, and with them their shell session. */
export function contextOf({ protocol: { name }, request }: HookCall, world: World): HookContext {
  const [marker] = AGENTS.find((agent) => agent.name === name)?.markers ?? [];
  if (marker) process.env[marker] ||= request.session ?? name;
  let caller: Caller | undefined;
  const loaded = tryConfig();
  const search = newSearch(world, watchIn(loaded), newBudget("line" in request ? request.line.length : 0));
  return {
    // An MCP call waits for a person, for longer than any budget.
    world: "line" in request ? search.world : world,
    loaded,
    search,
    // On a Mac this starts `ps`, which a command whose pattern is off must not wait for.
    get caller(): Caller {
      caller ??= { ...identifyCaller(), agent: name };
      return caller;
    },
  };
}

/** What a command does by itself, without the operations whose patterns are off. */
export function watchedBy(command: ShellCommand, { search, loaded }: HookContext): ReturnType<typeof operationsOf> {
  const { call, operations } = operationsOf(command, search);
  const isWatchedHere = (each: Operation): unknown =>
    search.world.memo.getOrInsertComputed(
      ["watched", each.pattern, each.onlyByRule, each.agentOnly, each.directory].join("\0"),
      () => isWatched(each, settingsFor(each.directory, loaded)),
    );
  return { call, operations: operations.filter(isWatchedHere) };
}
