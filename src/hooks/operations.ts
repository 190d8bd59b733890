import type { Command } from "../gate/assess";
import { recognise } from "../gate/recognise";
import type { Call, Reading, World } from "../tools/tool";
import type { WatchEntry } from "../tools/watchlist";

export interface Found extends Command {
  startsCommands: boolean;
}

/** What a call amounts to. The shim, `explain` and the hooks all start here. */
export function findOperations(call: Call, world: World, watch: readonly WatchEntry[], own?: Reading): Found {
  const { operations, startsCommands } = recognise(call, world, watch, own);
  return { call, operations, startsCommands };
}
