/** Finds rules that are valid but can never match, since a void `deny` would otherwise go unnoticed. */
import type { WatchEntry } from "../recognise/tables/watchlist";
import type { Rule } from "./config";
import { loosens } from "./matching";
import { idsNamedBy } from "./patterns";
import { isRepositoryPattern } from "./targets";

function whyItCannotMatch(rule: Rule, watch: readonly WatchEntry[]): string | undefined {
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
