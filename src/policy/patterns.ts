import { patternsOf } from "../recognise/tables/engine";
import type { Table } from "../recognise/tables/format";
import type { WatchEntry } from "../recognise/tables/watchlist";
import { allTables, builtInPatterns, findPattern, tableFor } from "../recognise/tools/all-tools";
import type { Pattern } from "../recognise/vocabulary";
import type { Config, Rule } from "./config";
import { matchesId } from "./glob";

/**
 * The pattern of a command by which an agent would change tollgate itself, such as `tollgate off`. No rule or grant
 * covers it.
 */
export const ADMIN_PATTERN = "tollgate-admin";

/** A rule, or the preset, switches on the patterns that it names. */
export interface Naming extends Pick<Rule, "pattern" | "agent"> {
  /** It stands in a project's file that nobody has trusted. */
  untrusted?: boolean;
}

/** What is watched beyond the patterns that are always on. */
export interface Watching {
  watch: readonly WatchEntry[];
  named: readonly Naming[];
}

/** Whose commands are meant: an agent's, everyone else's, or both. */
export type Audience = "inside" | "outside" | "anyone";

export const EVERY_PATTERN: readonly Naming[] = [{ pattern: "*" }];

export function namingsOf(rules: readonly Naming[]): Naming[] {
  const all = rules.map(({ pattern, agent }): Naming => (agent === undefined ? { pattern } : { pattern, agent }));
  return [...new Map(all.map((naming) => [JSON.stringify(naming), naming])).values()];
}

export function watchingOf(config: Pick<Config, "watch" | "preset"> & { rules: readonly Naming[] }): Watching {
  return { watch: config.watch, named: namingsOf([...(config.preset ? EVERY_PATTERN : []), ...config.rules]) };
}

type Switchable = Pick<Pattern, "id" | "optional" | "agentOnly">;

/** The pattern of which this one is a worse kind: `git-push` for `git-push-force`, and `db-write` for `db-delete`. */
export function milderPattern(id: string): string {
  return id.startsWith("git-push-") ? "git-push" : id.replace(/-delete$/, "-write");
}

function switchesOn({ pattern, agent, untrusted }: Naming, { id, agentOnly }: Switchable, audience: Audience): boolean {
  // Whoever has an agent's writes watched means its deletions too.
  if (!matchesId(pattern, id) && !(agentOnly && matchesId(pattern, milderPattern(id)))) return false;
  if (audience === "anyone") return true;
  if (audience === "inside") return agent !== false;
  if (!agentOnly) return agent !== true;
  // A person's own ssh or psql is watched only if a trusted rule clearly means it.
  return !untrusted && (agent === false || (agent === undefined && pattern.toLowerCase() === id.toLowerCase()));
}

export function isPatternOn(pattern: Switchable, named: readonly Naming[], audience: Audience): boolean {
  const isAlwaysOn = !pattern.optional && !pattern.agentOnly;
  return isAlwaysOn || named.some((naming) => switchesOn(naming, pattern, audience));
}

function patternOfEntry({ id, tool, mcp, command }: WatchEntry): Pattern {
  return { id, summary: findPattern(id)?.summary ?? [tool, ...(mcp ? [mcp] : command)].join(" "), examples: [] };
}

/** Every pattern that a rule may name. An entry of the user's watchlist switches a built-in pattern of the same id on. */
export function knownPatterns(watch: readonly WatchEntry[]): Pattern[] {
  const all = [...builtInPatterns(), ...watch.map(patternOfEntry)];
  return [...new Map(all.map((pattern): [string, Pattern] => [pattern.id, pattern])).values()];
}

/** The same for one id, without loading every table. */
export function patternNamed(id: string, watch: readonly WatchEntry[]): Switchable | undefined {
  return watch.some((entry) => entry.id === id) ? { id } : findPattern(id);
}

/** The ids that a rule's `pattern` stands for. Most rules name one, and that does not load every table. */
export function idsNamedBy(glob: string, watch: readonly WatchEntry[]): string[] {
  if (patternNamed(glob, watch)) return [glob];
  return knownPatterns(watch).flatMap(({ id }) => (matchesId(glob, id) ? [id] : []));
}

export function activePatterns({ watch, named }: Watching, audience: Audience = "anyone"): Pattern[] {
  return knownPatterns(watch).filter((pattern) => isPatternOn(pattern, named, audience));
}

function needsShim(table: Table, { watch, named }: Watching, audience: Audience): boolean {
  const { optional, agentOnly } = table;
  if (table.withoutShim) return false;
  if (!optional && !agentOnly) return true;
  // A tool without patterns of its own is switched on only by what names every pattern.
  const patterns = table.patterns.length > 0 ? patternsOf(table) : [{ id: "", optional, agentOnly }];
  const isListed = ({ id, agentOnly }: Switchable): boolean => !agentOnly && watch.some((entry) => entry.id === id);
  return patterns.some((pattern) => isListed(pattern) || isPatternOn(pattern, named, audience));
}

/** The programs that need a shim. With `outside`, only those that can be watched outside an agent. */
export function watchedTools(watching: Watching, audience: Audience = "anyone"): string[] {
  const builtIn = allTables().flatMap((table) => (needsShim(table, watching, audience) ? table.names : []));
  return [...new Set([...builtIn, ...watching.watch.flatMap(({ tool, mcp }) => (mcp ? [] : [tool]))])];
}

/** The same for one program, without loading every table. */
export function isWatchedTool(tool: string, watching: Watching): boolean {
  const table = tableFor(tool);
  const isListed = watching.watch.some((entry) => entry.tool === tool && !entry.mcp);
  return isListed || (table !== undefined && needsShim(table, watching, "anyone"));
}
