/** Says in plain words why an operation needs a person's answer. */

import { withTilde } from "../os/paths";
import { listOf } from "../os/text";
import { allowingRule } from "../policy/remember";
import { isRepositoryPattern } from "../policy/targets";
import { commandsOf } from "../policy/wording";
import { HEADS, shortName } from "../recognise/tools/git/refs";
import { isPush, UNKNOWN_PATTERN } from "../recognise/vocabulary";
import type { Judged } from "./assess";

function whyProtected(refs: readonly string[]): string | undefined {
  const named = refs.filter((ref) => !ref.includes("*")).map(shortName);
  if (named.length === 0) return refs.length > 0 ? "it may change a protected branch" : undefined;
  return `${listOf(named)} ${named.length === 1 ? "is a protected branch" : "are protected branches"}`;
}

/** What keeps the preset from freeing a push, which it does for feature branches. */
function whyNotFeatureWork({ operation, protectedRefs }: Judged): string | undefined {
  const { pattern, destinations = [], remote } = operation;
  if (!pattern.startsWith("git-push")) return undefined;
  // Both reasons are given, since a rule for the branch would not cover the tag.
  const hasTag = destinations.some((ref) => ref.startsWith("refs/tags/"));
  const reasons = [whyProtected(protectedRefs()), hasTag && "it changes a tag"].filter(Boolean);
  if (reasons.length > 0) return reasons.join(", and ");
  if (destinations.some((ref) => !ref.startsWith(HEADS))) return "it changes a ref that is not a branch";
  return remote?.name === undefined ? "it does not go to one of this repository's remotes" : undefined;
}

/** Why the operation would ask even if it did no harm. */
function whyNotAllowed(judged: Judged): string {
  const { operation, ruling, state } = judged;
  const { pattern, target, unusual, harms = [] } = operation;
  if (target?.protected) return `${withTilde(target.name ?? "")} is a protected target`;
  const isWithheld = ruling?.withheld && harms.length === 0;
  if (isWithheld) return "it may discard work that is not yours";
  const byPreset = state.policy.preset && (whyNotFeatureWork(judged) ?? unusual);
  if (byPreset) return byPreset;
  const where = target?.name && !isRepositoryPattern(pattern) ? `on ${withTilde(target.name)}` : "here";
  return `no rule allows ${commandsOf({ pattern })} ${where}`;
}

export function whyAsked(judged: Judged): string {
  const { operation, ruling, state } = judged;
  if (ruling?.rule) return `rule ${ruling.rule.number} in ${withTilde(ruling.rule.file)} says to ask`;
  if (isPush(operation) && operation.isUndo) return "an undo changes the remote";
  if (operation.pattern === UNKNOWN_PATTERN) return "tollgate cannot tell what it would do";
  if (!operation.harms?.length) return whyNotAllowed(judged);
  if (allowingRule(operation, state.policy)) return "it may do harm, and harm always asks";
  return `it may do harm, and ${whyNotAllowed(judged)}`;
}
