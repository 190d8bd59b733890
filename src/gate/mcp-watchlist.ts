/** Applies the user's `watch` entries to an MCP call, for the hook and for `explain`. */
import { matchesGlob } from "../policy/glob";
import { type McpCall, namesOf } from "../recognise/mcp/call";
import type { WatchEntry } from "../recognise/tables/watchlist";
import type { Operation } from "../recognise/vocabulary";

/** A `watch` entry's pattern takes the place of the general one, and holds on this machine too. */
export function withWatchlist(
  found: readonly Operation[],
  call: McpCall,
  watch: readonly WatchEntry[],
  cwd: string,
): readonly Operation[] {
  const names = namesOf(call);
  const listed = watch.filter(({ mcp: glob }) => glob && names.some((name) => matchesGlob(glob, name)));
  const patterns = [...new Set(listed.map(({ id }) => id))];
  if (patterns.length === 0) return found;
  const general = found.find(({ pattern }) => pattern.startsWith("mcp-"));
  const target = general?.target && { ...general.target, local: undefined };
  const own = patterns.map((pattern) => ({
    ...general,
    pattern,
    also: [],
    agentOnly: undefined,
    target,
    directory: cwd,
  }));
  return [...found.filter((operation) => operation !== general), ...own];
}
