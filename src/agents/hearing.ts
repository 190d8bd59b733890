import { type Context, isWatched } from "../gate/assess";
import { operationsOf } from "../recognise/operations";
import type { ShellCommand } from "../recognise/shell/command";
import type { World } from "../recognise/vocabulary";
import { tryConfig } from "../settings/config";
import { settingsFor, watchIn } from "../settings/settings";
import { type Caller, identifyCaller } from "../state/caller";
import { AGENTS } from "../state/known-agents";
import type { HookRequest, Protocol } from "./protocols/protocol";

/** One call of the hook that may be about something watched. */
export interface Hearing<Request extends HookRequest = HookRequest> {
  protocol: Protocol;
  payload: unknown;
  request: Request & { cwd: string };
}

/** A hook may lack the variables that the agent gives its commands, and with them their shell session. */
export function contextOf({ protocol: { name }, request }: Hearing, world: World): Context {
  const [marker] = AGENTS.find((agent) => agent.name === name)?.markers ?? [];
  if (marker) process.env[marker] ||= request.session ?? name;
  let caller: Caller | undefined;
  return {
    world,
    loaded: tryConfig(),
    // On a Mac this starts `ps`, which a command whose pattern is off must not wait for.
    get caller(): Caller {
      caller ??= { ...identifyCaller(), agent: name };
      return caller;
    },
  };
}

/** What a command does by itself, without the operations whose patterns are off. */
export function watchedBy(command: ShellCommand, { world, loaded }: Context): ReturnType<typeof operationsOf> {
  const { call, operations } = operationsOf(command, world, watchIn(loaded));
  return { call, operations: operations.filter((each) => isWatched(each, settingsFor(each.directory, loaded))) };
}
