import { TOOLS } from "../recognise/tools/all-tools";
import { PACK_PATTERNS, PACKS } from "../recognise/tools/packs";
import type { WatchEntry } from "../recognise/tools/watchlist";
import type { Pattern } from "../recognise/vocabulary";
import type { Rule } from "./config";
import { matchesGlob } from "./glob";

/** tollgate's own switches, when an agent reaches for them. No rule or grant covers it. */
export const ADMIN_PATTERN = "tollgate-admin";

/** Every pattern that a rule may name. An entry of the user's watchlist is on, even if a pack has the same id. */
export function knownPatterns(watch: readonly WatchEntry[]): Pattern[] {
  const own = watch.map((entry) => ({ id: entry.id, summary: [entry.tool, ...entry.command].join(" "), examples: [] }));
  const all = [...TOOLS.flatMap((tool) => tool.patterns), ...PACK_PATTERNS, ...own];
  return [...new Map(all.map((pattern): [string, Pattern] => [pattern.id, pattern])).values()];
}

export function activePatterns(watch: readonly WatchEntry[], rules: readonly Rule[]): Pattern[] {
  const named = (id: string): boolean => rules.some((rule) => matchesGlob(rule.pattern, id));
  return knownPatterns(watch).filter((pattern) => !pattern.optional || named(pattern.id));
}

/** The programs that need a shim. */
export function watchedTools(watch: readonly WatchEntry[], rules: readonly Rule[]): string[] {
  const active = new Set(activePatterns(watch, rules).map((pattern) => pattern.id));
  const listed = [...PACKS, ...watch].filter((entry) => active.has(entry.id)).map((entry) => entry.tool);
  return [...new Set([...TOOLS.flatMap((tool) => tool.names), ...listed])];
}
