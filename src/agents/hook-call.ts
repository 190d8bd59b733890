import { type Context, isWatched } from "../gate/assess";
import type { Agent, HookRequest, Payload } from "../known-agents/agent";
import { operationsOf } from "../recognise/operations";
import { newSearch, type Search } from "../recognise/search";
import { newBudget } from "../recognise/shell/budget";
import type { ShellCommand } from "../recognise/shell/command";
import type { Operation, World } from "../recognise/vocabulary";
import { tryConfig } from "../settings/config";
import { settingsFor, watchIn } from "../settings/settings";
import { type Caller, identifyCaller } from "../state/caller";

/** One call of the hook that may be about something watched. */
export interface HookCall<Request extends HookRequest = HookRequest> {
  agent: Agent;
  payload: Payload;
  request: Request & { cwd: string };
}

/** All the commands of a line share one search, and so one budget. */
export interface HookContext extends Context {
  search: Search;
}

/** A hook may lack the variables that the agent gives its commands, and with them their shell session. */
export function contextOf({ agent: { name, markers }, request }: HookCall, world: World): HookContext {
  const [marker] = markers;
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
      // This process is a hook, but what it judges is the model's.
      caller ??= { ...identifyCaller(), agent: name, isUsersHook: false };
      return caller;
    },
  };
}

/** What a command does by itself, without the operations whose patterns are off. */
export function watchedBy(command: ShellCommand, { search, loaded }: HookContext): ReturnType<typeof operationsOf> {
  const { call, operations } = operationsOf(command, search);
  const isWatchedHere = ({ pattern, onlyByRule, agentOnly, directory }: Operation): unknown =>
    search.world.memo.getOrInsertComputed(
      ["watched", pattern, onlyByRule, agentOnly, directory].join("\0"),
      // Only the pattern counts here. A push that git would refuse now may go through after an earlier `git checkout`.
      () => isWatched({ pattern, onlyByRule, agentOnly, directory }, settingsFor(directory, loaded)),
    );
  return { call, operations: operations.filter(isWatchedHere) };
}
