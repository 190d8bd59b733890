/** The rules that `always` and `tollgate allow` add: the narrowest that allow one pattern in one place. */
import { withTilde } from "../os/paths";
import type { WatchEntry } from "../recognise/tables/watchlist";
import { shortName } from "../recognise/tools/git/refs";
import { type Operation, type Push, UNKNOWN_PATTERN } from "../recognise/vocabulary";
import type { Rule } from "./config";
import { placeScope } from "./grants";
import { loosens } from "./matching";
import { ADMIN_PATTERN, patternNamed } from "./patterns";
import { applyRules, locateRule, type PlacedRule, type Policy } from "./rules";

/** `rules` is empty if the config allows the operation already. `obstacle` says why no rule can. */
export type Remembered = { rules: Rule[] } | { obstacle: string };

function withoutHarm(operation: Operation): Operation & Partial<Push> {
  return { ...operation, harms: [], findings: { source: "remote", lost: [], complete: true, safe: true } };
}

/** The rule by which the operation would pass if it did no harm. Remembering a yes adds nothing to such a rule. */
export function allowingRule(operation: Operation, policy: Policy): PlacedRule | undefined {
  const { rule } = applyRules(withoutHarm(operation), policy);
  return rule && loosens(rule) ? rule : undefined;
}

/** A glob has no way to escape a `*`, and `?` is the narrowest that matches one. */
function asGlob(name: string): string {
  return withTilde(name).replaceAll("*", "?");
}

/** `watch` is the watchlist of the user's own config, whose rules may name no pattern that only a project defines. */
export function rulesToRemember(operation: Operation, policy: Policy, watch: readonly WatchEntry[]): Remembered {
  const { pattern, target } = operation;
  if (pattern === ADMIN_PATTERN) return { obstacle: "a change to tollgate itself is always asked about" };
  if (pattern === UNKNOWN_PATTERN) return { obstacle: "tollgate could not tell what the command does" };
  const known = patternNamed(pattern, watch);
  if (!known) return { obstacle: `${pattern} is not in your config, so its rule belongs in the project's own file` };
  if (allowingRule(operation, policy)) return { rules: [] };
  if (target?.protected) return { obstacle: `${target.name} is a protected target` };
  const scope = placeScope(operation);
  if (!scope) return { obstacle: "it pushes a tag, or refs that cannot be named" };
  const { also = [], lease, targets = [], refs, repository } = scope;
  if (targets.length > 1) return { obstacle: "it writes to several places at once" };

  const branches = refs?.map(shortName);
  const limits = {
    // Without `"target": null`, a yes for an unknown target would cover production too, wherever that can be told.
    target: targets[0] === undefined ? null : asGlob(targets[0]),
    ...(branches && { branch: branches.length === 1 ? branches[0] : branches }),
    ...(repository !== undefined && { directory: asGlob(repository) }),
    ...(lease && { lease }),
    ...((operation.agentOnly ?? known.agentOnly) && { agent: true }),
  };
  const rules = [pattern, ...also].map((id): Rule => ({ pattern: id, ...limits, safe: true, action: "allow" }));

  const placed = rules.map((rule) => ({ ...rule, directory: repository, file: "", number: 0, trusted: true }));
  const { rule: winner } = applyRules(withoutHarm(operation), { ...policy, rules: [...policy.rules, ...placed] });
  if (!winner) return { obstacle: `a rule for ${pattern} would apply only inside an agent` };
  return loosens(winner) ? { rules } : { obstacle: `${locateRule(winner)} would win over the new rule` };
}
