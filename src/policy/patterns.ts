import { TOOLS } from "../recognise/tools/all-tools";
import { PACK_PATTERNS, PACKS } from "../recognise/tools/packs";
import type { WatchEntry } from "../recognise/tools/watchlist";
import type { Pattern } from "../recognise/vocabulary";
import type { Config } from "./config";
import { matchesGlob } from "./glob";

/** tollgate's own switches, when an agent reaches for them. No rule or grant covers it. */
export const ADMIN_PATTERN = "tollgate-admin";

/** What is watched beyond the patterns that are always on. */
export interface Watching {
  watch: readonly WatchEntry[];
  /** Globs over the patterns that a rule or the preset switches on. */
  named: readonly string[];
}

export function watchingOf({ watch, rules, preset }: Pick<Config, "watch" | "rules" | "preset">): Watching {
  return { watch, named: preset ? ["*"] : [...new Set(rules.map((rule) => rule.pattern))] };
}

/** Every pattern that a rule may name. An entry of the user's watchlist is on, even if a pack has the same id. */
export function knownPatterns(watch: readonly WatchEntry[]): Pattern[] {
  const own = watch.map((entry) => ({
    id: entry.id,
    summary: [entry.tool, ...(entry.mcp ? [entry.mcp] : entry.command)].join(" "),
    examples: [],
  }));
  const all = [...TOOLS.flatMap((tool) => tool.patterns), ...PACK_PATTERNS, ...own];
  return [...new Map(all.map((pattern): [string, Pattern] => [pattern.id, pattern])).values()];
}

export function activePatterns({ watch, named }: Watching): Pattern[] {
  return knownPatterns(watch).filter(({ id, optional }) => !optional || named.some((glob) => matchesGlob(glob, id)));
}

/** The programs that need a shim. */
export function watchedTools(watching: Watching): string[] {
  const active = new Set(activePatterns(watching).map((pattern) => pattern.id));
  const listed = [...PACKS, ...watching.watch]
    .filter((entry) => active.has(entry.id) && !entry.mcp)
    .map((entry) => entry.tool);
  return [...new Set([...TOOLS.flatMap((tool) => tool.names), ...listed])];
}
