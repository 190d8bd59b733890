/** Which of the rules, the preset and `default_action` decides about an operation. */

import type { Operation } from "../recognise/vocabulary";
import type { Config, Rule } from "./config";
import { isHarmful, leaksSecret } from "./harm";
import { loosens, matchingRules, type RuleContext } from "./matching";
import { type Preset, presetRuleFor } from "./presets";

export interface PlacedRule extends Rule {
  /** The name of the preset, if the rule is one of its own. */
  preset?: string;
  file: string;
  /** Its position in the file, from 1. */
  number: number;
  /** False for a project's file that nobody has trusted. */
  trusted: boolean;
}

/** Everything that is configured for one directory and one caller. */
export interface Policy extends RuleContext {
  rules: readonly PlacedRule[];
  defaultAction: Config["default_action"];
  preset?: Preset;
}

export interface Ruling {
  action: Rule["action"];
  /** Absent when `default_action` decides. */
  rule?: PlacedRule;
  /** A matching rule says `prompt`, so an earlier `a` does not count. A `b` does. */
  insists: boolean;
  /** The rule that would allow the operation if it did no harm. */
  withheld?: PlacedRule;
}

const STRICTEST_FIRST: readonly Rule["action"][] = ["deny", "prompt", "allow", "ignore"];

/** Whether some kind of harm would stop the rule from allowing, so that tollgate has to look for harm first. */
export function dependsOnHarm({ safe, lease }: Rule, insideAgent: boolean): boolean {
  return safe === true || lease === true || (insideAgent && safe === undefined);
}

function isStoppedByHarm(rule: Rule, operation: Operation, insideAgent: boolean): boolean {
  if (!loosens(rule) || !dependsOnHarm(rule, insideAgent)) return false;
  return rule.safe || rule.lease ? isHarmful(operation) : leaksSecret(operation);
}

/** The order of the rules never matters. The preset applies only where no rule does. */
export function applyRules(operation: Operation, policy: Policy): Ruling {
  const { rules, preset, defaultAction, insideAgent } = policy;
  const inForce = rules.filter((rule) => rule.trusted || !loosens(rule));
  const isStopped = (rule: Rule): boolean => isStoppedByHarm(rule, operation, insideAgent);
  const all = matchingRules(operation, policy, inForce);
  const matching = all.filter((rule) => !isStopped(rule));
  const [strictest] = STRICTEST_FIRST.flatMap((action) => matching.filter((rule) => rule.action === action));
  const insists = strictest?.action === "prompt";

  const freeing = preset && presetRuleFor(operation, preset);
  const presetRule = preset && freeing && { ...freeing, preset: "recommended", file: preset.file, trusted: true };
  const withheld =
    defaultAction === "allow" ? undefined : [...all, ...(presetRule ? [presetRule] : [])].find(isStopped);
  const otherwise: Ruling =
    presetRule && !isStopped(presetRule)
      ? { action: presetRule.action, rule: presetRule, insists }
      : { action: withheld ? "prompt" : defaultAction, insists, withheld };
  // An untrusted `prompt` would be milder than a default of `deny`.
  const wouldLoosen = insists && otherwise.action === "deny" && !matching.some((rule) => rule.trusted);
  return strictest && !wouldLoosen ? { action: strictest.action, rule: strictest, insists } : otherwise;
}

/** `allow git-push branch=main safe=true` */
export function describeRule(rule: Rule): string {
  const { action, pattern, branch, remote, target, directory, lease, safe, agent } = rule;
  const limits = Object.entries({ branch, remote, target, directory, lease, safe, agent });
  const given = limits.flatMap(([key, value]) => (value === undefined ? [] : [`${key}=${value}`]));
  return [action, pattern, ...given].join(" ");
}

export function locateRule(rule: PlacedRule): string {
  if (!rule.preset) return `rule ${rule.number} in ${rule.file} (${describeRule(rule)})`;
  const what = rule.action === "ignore" ? "it stays on this machine" : "ordinary feature work";
  return `the ${rule.preset} preset in ${rule.file} (${what})`;
}
