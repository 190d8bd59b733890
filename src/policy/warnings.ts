/** Finds rules that are valid but can never match, since a void `deny` would otherwise go unnoticed. */
import type { WatchEntry } from "../recognise/tables/watchlist";
import { findPattern, tableFor } from "../recognise/tools/all-tools";
import type { Rule } from "./config";
import { loosens } from "./matching";
import { idsNamedBy } from "./patterns";
import { isRepositoryPattern } from "./targets";

/** A pattern that only `watch` entries define has a target only if the tool's built-in table can tell one. */
function hasNoTarget(id: string, watch: readonly WatchEntry[]): boolean {
  const entries = watch.filter((entry) => entry.id === id);
  return entries.length > 0 && entries.every(({ tool, mcp }) => !mcp && !tableFor(tool)?.target) && !findPattern(id);
}

function whyItCannotMatch(rule: Rule, watch: readonly WatchEntry[]): string | undefined {
  if (hasNoTarget(rule.pattern, watch) && (rule.target || rule.remote || rule.branch))
    return `tollgate cannot tell where ${rule.pattern} goes; use "directory", or a watch entry for each place`;
  const key = (["remote", "branch", "lease"] as const).find((each) => rule[each]);
  if (key === undefined) return undefined;
  const ids = idsNamedBy(rule.pattern, watch);
  if (ids.length === 0) return undefined;
  if (!ids.some(isRepositoryPattern)) {
    const fix =
      key === "lease" ? 'use "safe" to allow it only while it does no harm' : 'use "target" to name the place';
    return `${rule.pattern} has no "${key}"; ${fix}`;
  }
  const mayBeForced = (id: string): boolean => id.startsWith("git-push-") || (id === "git-push" && !loosens(rule));
  if (!rule.lease || ids.some(mayBeForced)) return undefined;
  return `${rule.pattern} has no "lease"; name git-push-force, or use "safe" to allow it only while it does no harm`;
}

export function ruleWarnings(rules: readonly Rule[], file: string, watch: readonly WatchEntry[]): string[] {
  return rules.flatMap((rule, index) => {
    const why = whyItCannotMatch(rule, watch);
    return why ? [`rule ${index + 1} in ${file} can never match: ${why}`] : [];
  });
}
