import { grammarFor } from "./tools/all-tools";
import { PACKS } from "./tools/packs";
import { matchWatchlist, type WatchEntry } from "./tools/watchlist";
import type { Call, Reading, World } from "./vocabulary";

/**
 * All that a call amounts to: by its tool's grammar, the packs and the user's watchlist, and the same for the programs
 * that it starts. `own` is the grammar's reading, if the caller has it already.
 */
export function recognise(
  call: Call,
  world: World,
  watch: readonly WatchEntry[],
  own: Reading = grammarFor(call.tool)?.read(call, world) ?? {},
): Required<Omit<Reading, "calls">> {
  const inner = (own.calls ?? []).map((started) => recognise(started, world, watch));
  return {
    operations: [
      ...(own.operations ?? []),
      ...matchWatchlist(call, [...PACKS, ...watch]),
      ...inner.flatMap((reading) => reading.operations),
    ],
    scripts: [...(own.scripts ?? []), ...inner.flatMap((reading) => reading.scripts)],
    startsCommands: own.startsCommands ?? false,
  };
}
