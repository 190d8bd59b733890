/** The scope that each answer gives. */
import { HEADS } from "../recognise/tools/git/refs";
import { isPush, type Operation } from "../recognise/vocabulary";
import type { Scope } from "../state/permissions";
import { type Candidate, harmsToShow, protectedBranches, protectedTargets } from "./permissions";
import { dependsOnRepository, targetNames } from "./targets";

/** A push of more branches than this is no place that anybody could remember. */
export const MOST_REFS = 100;

/** A grant for --force-with-lease does not cover --force. */
function patternScope(operation: Operation): Scope {
  const { pattern, also = [] } = operation;
  const lease = isPush(operation) && operation.lease;
  return { pattern, ...(also.length > 0 && { also: [...also] }), ...(lease && { lease }) };
}

/** This pattern on this target. */
export function targetScope(operation: Operation): Scope {
  return {
    ...patternScope(operation),
    targets: targetNames(operation),
    ...(dependsOnRepository(operation) && { repository: operation.repository ?? operation.directory }),
  };
}

/** `y` covers exactly this, with the harm that the question showed. */
export function exactScope({ operation, effect }: Candidate): Scope {
  return { ...patternScope(operation), effect: effect(), harms: harmsToShow(operation) };
}

/** `b` covers this pattern on this target, and these branches. A push of a tag or of unnamed refs has no such place. */
export function placeScope(operation: Operation): Scope | undefined {
  const { pattern, destinations = [] } = operation;
  const isBranch = (ref: string): boolean => ref.startsWith(HEADS) && !ref.includes("*");
  const areBranches = destinations.length > 0 && destinations.length <= MOST_REFS && destinations.every(isBranch);
  if (areBranches) return { ...targetScope(operation), refs: [...destinations] };
  return pattern.startsWith("git-push") ? undefined : targetScope(operation);
}

/** `a` covers this pattern anywhere, except on a protected target that the question did not show. */
export function anywhereScope(candidate: Candidate): Scope {
  const shown = protectedTargets(candidate);
  return {
    ...patternScope(candidate.operation),
    except: ["prompt-rule", "protected-target"],
    ...(shown.length > 0 && { shown }),
  };
}

/** `r` covers the ordinary steps that are left of a script. */
export function restScope(candidates: readonly Candidate[]): Scope {
  const places = candidates.flatMap((candidate) => [...protectedTargets(candidate), ...protectedBranches(candidate)]);
  // A ref with `*` stands for branches that the question could not name.
  const shown = places.filter((place) => !place.includes("*"));
  return {
    pattern: "*",
    except: ["prompt-rule", "protected-target", "protected-branch", "final-step"],
    shown: shown.slice(0, MOST_REFS),
  };
}
