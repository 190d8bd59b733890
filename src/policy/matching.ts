/**
 * Whether a rule matches an operation. A rule that allows must be sure to cover all of the operation. A rule that asks
 * or denies matches as soon as it may touch a part of it.
 */

import { HEADS } from "../recognise/tools/git/refs";
import { isPush, type Operation, type Remote } from "../recognise/vocabulary";
import type { Rule } from "./config";
import { globMatcher, matchesGlob, matchesId } from "./glob";
import { milderPattern } from "./patterns";
import { remoteIdentity } from "./remote";
import { matchesTargetGlob, targetNames } from "./targets";

/** What a rule is matched against, beside the operation. */
export interface RuleContext {
  /** The names that the operation's directory goes by: its own, and that in the main checkout. */
  directories: readonly string[];
  insideAgent: boolean;
}

export function loosens(rule: Rule): boolean {
  return rule.action === "allow" || rule.action === "ignore";
}

function matchesPattern(rule: Rule, { pattern, also = [] }: Operation): boolean {
  if (loosens(rule)) return matchesId(rule.pattern, pattern);
  return [pattern, ...also, milderPattern(pattern)].some((id) => matchesId(rule.pattern, id));
}

function refGlobs(branch: string, remote: Remote | undefined): string[] {
  if (branch !== "@default") return [branch.startsWith("refs/") ? branch : HEADS + branch];
  return (remote?.defaultBranch ? [remote.defaultBranch] : ["main", "master"]).map((name) => HEADS + name);
}

/** A destination with `*` stands for many refs. Only a `*` in the glob covers them all, and a `?` does not. */
function coversAll(branches: readonly string[], { destinations = [], remote }: Operation): boolean {
  const globs = branches.flatMap((branch) => refGlobs(branch, remote));
  const isCovered = (ref: string): boolean =>
    globs.some((glob) => matchesGlob(glob, ref) && !(ref.includes("*") && glob.includes("?")));
  return destinations.length > 0 && destinations.every(isCovered);
}

export function mayTouch(branch: string, { destinations = [], remote }: Operation): boolean {
  const reported = branch === "@default" && remote?.head ? [remote.head] : [];
  return [...refGlobs(branch, remote), ...reported].some((glob) => {
    const [matches, ours = ""] = [globMatcher(glob), glob.split(/[*?]/, 1)[0]];
    return destinations.some((ref) => {
      const star = ref.indexOf("*");
      return star < 0 ? matches(ref) : ours.startsWith(ref.slice(0, star)) || (ours !== glob && ref.startsWith(ours));
    });
  });
}

function matchesBranch(rule: Rule, operation: Operation): boolean {
  if (rule.branch === undefined) return true;
  const branches = [rule.branch].flat();
  return loosens(rule) ? coversAll(branches, operation) : branches.some((branch) => mayTouch(branch, operation));
}

function matchesRemote(rule: Rule, { remote }: Operation): boolean {
  if (rule.remote === undefined) return true;
  if (!remote) return false;
  if (remote.name !== undefined && matchesGlob(rule.remote, remote.name)) return true;
  const glob = remoteIdentity(rule.remote);
  const globs = [glob, glob.toLowerCase().replace(/\.git$/, "")];
  const fits = (url: string): boolean => globs.some((each) => matchesGlob(each, remoteIdentity(url)));
  if (remote.urls.length === 0) return !loosens(rule);
  return loosens(rule) ? remote.urls.every(fits) : remote.urls.some(fits);
}

function matchesTarget(rule: Rule, operation: Operation): boolean {
  const { target: glob } = rule;
  if (glob === undefined) return true;
  const names = targetNames(operation);
  if (glob === null) return names.length === 0;
  // A target that was looked for and not found may be any place, so a rule that asks or denies applies to it.
  if (names.length === 0) return !loosens(rule) && (operation.target ?? operation.remote) !== undefined;
  const fits = (name: string): boolean => matchesTargetGlob(glob, name);
  return loosens(rule) ? names.every(fits) : names.some(fits);
}

function matchesDirectory({ directory: glob }: Rule, directories: readonly string[]): boolean {
  if (glob === undefined) return true;
  const below = `${glob.replace(/\/$/, "")}/*`;
  return directories.some((directory) => matchesGlob(below, `${directory}/`));
}

export function matchingRules<R extends Rule>(
  operation: Operation,
  { directories, insideAgent }: RuleContext,
  rules: readonly R[],
): R[] {
  const fitting = rules.filter(
    (rule) =>
      (rule.agent === undefined || rule.agent === insideAgent) &&
      (rule.lease === undefined || rule.lease === (isPush(operation) && operation.lease)) &&
      matchesBranch(rule, operation) &&
      matchesRemote(rule, operation) &&
      matchesTarget(rule, operation) &&
      matchesDirectory(rule, directories),
  );
  // A rule that allows deleting branches does not allow a plain push in the same command.
  const restIsAllowed = (operation.also ?? []).every((id) =>
    fitting.some((rule) => loosens(rule) && matchesId(rule.pattern, id)),
  );
  return fitting.filter((rule) => matchesPattern(rule, operation) && (restIsAllowed || !loosens(rule)));
}
