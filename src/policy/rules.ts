/** Which rule speaks for an operation. A rule that loosens must be sure of all of it; one that tightens need only fear a part. */

import { HEADS } from "../recognise/tools/git/refs";
import { isPush, type Operation, type Push, type Remote } from "../recognise/vocabulary";
import type { Grant } from "../state/sessions";
import type { Config, Rule } from "./config";
import { globMatcher, matchesGlob } from "./glob";
import { remoteIdentity } from "./remote";

/** A rule of a file, or one with the further limits that a grant or the preset has. */
export interface ScopedRule extends Rule, Grant {
  /** Branch globs of which no ref may be touched. */
  except?: readonly string[];
  /** The remote must be one of the repository's own, and not a bare URL. */
  configured?: boolean;
}

export interface PlacedRule extends ScopedRule {
  preset?: string;
  file: string;
  /** Its position in the file, from 1. */
  number: number;
  /** False for a project's file that nobody has trusted. */
  trusted: boolean;
}

export interface Ruling {
  action: Rule["action"];
  /** Absent when `default_action` decides. */
  rule?: PlacedRule;
  /** A matching rule says `prompt`, so an earlier `a` does not count. A `b` does. */
  insists: boolean;
  /** A lease rule or the preset would allow it, but for the work that it may lose. */
  withheld?: boolean;
}

const STRICTEST_FIRST: readonly Rule["action"][] = ["deny", "prompt", "allow", "ignore"];

export function loosens(rule: Rule): boolean {
  return rule.action === "allow" || rule.action === "ignore";
}

function matchesPattern(rule: Rule, { pattern, also = [] }: Operation): boolean {
  if (loosens(rule)) return matchesGlob(rule.pattern, pattern);
  const family = pattern.startsWith("git-push-") ? ["git-push"] : [];
  return [pattern, ...also, ...family].some((id) => matchesGlob(rule.pattern, id));
}

function refGlobs(branch: string, remote: Remote | undefined): string[] {
  if (branch !== "@default") return [branch.startsWith("refs/") ? branch : HEADS + branch];
  return (remote?.defaultBranch ? [remote.defaultBranch] : ["main", "master"]).map((name) => HEADS + name);
}

/** A destination with `*` is covered only by a glob whose own `*` takes that one in, which plain matching decides. */
function coversAll(branch: string, { destinations = [], remote }: Operation): boolean {
  const globs = refGlobs(branch, remote);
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

function matchesBranch(rule: ScopedRule, operation: Operation): boolean {
  if (rule.branch === undefined) return true;
  if (!loosens(rule)) return mayTouch(rule.branch, operation);
  return coversAll(rule.branch, operation) && !rule.except?.some((branch) => mayTouch(branch, operation));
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

function isWithinLimits({ refs, remotes, repository, configured }: ScopedRule, operation: Operation): boolean {
  const isAmong = (all: string[] | undefined, some: readonly string[] = []): boolean =>
    !all || (some.length > 0 && new Set(some).isSubsetOf(new Set(all)));
  return (
    isAmong(refs, operation.destinations) &&
    isAmong(remotes, operation.remote?.urls.map(remoteIdentity)) &&
    (!configured || operation.remote?.name !== undefined) &&
    (repository === undefined || repository === operation.repository)
  );
}

function matchesDirectory({ directory: glob }: Rule, directories: readonly string[]): boolean {
  if (glob === undefined) return true;
  const below = `${glob.replace(/\/$/, "")}/*`;
  return directories.some((directory) => matchesGlob(below, `${directory}/`));
}

/** `directories` are the names that the operation's directory goes by. */
function matchingRules<R extends ScopedRule>(
  operation: Operation,
  directories: readonly string[],
  rules: readonly R[],
): R[] {
  const fitting = rules.filter(
    (each) =>
      (each.lease === undefined || each.lease === (isPush(operation) && operation.lease)) &&
      matchesBranch(each, operation) &&
      matchesRemote(each, operation) &&
      matchesDirectory(each, directories) &&
      isWithinLimits(each, operation),
  );
  // Leave to delete branches must not carry a plain push in the same command along.
  const restIsAllowed = (operation.also ?? []).every((id) =>
    fitting.some((each) => loosens(each) && [each.pattern, ...(each.also ?? [])].some((glob) => matchesGlob(glob, id))),
  );
  return fitting.filter((each) => matchesPattern(each, operation) && (restIsAllowed || !loosens(each)));
}

/** A force or a deletion counts as one that loses other people's work until it has been shown not to. */
export function isRisky({ pattern, also = [], findings }: Operation & Partial<Push>): boolean {
  return [pattern, ...also].some((id) => id.startsWith("git-push-")) && !findings?.safe;
}

export function isGranted(operation: Operation, grants: readonly Grant[], ruling: Ruling | undefined): boolean {
  const counting = grants.filter((grant) => grant.refs || !ruling?.insists);
  const rules = counting.map((grant): ScopedRule => ({ ...grant, action: "allow" }));
  return !isRisky(operation) && matchingRules(operation, [], rules).length > 0;
}

/** The order of the rules never matters. `preset` speaks only where no rule does. */
export function applyRules(
  operation: Operation,
  directories: readonly string[],
  rules: readonly PlacedRule[],
  defaultAction: Config["default_action"],
  preset: readonly PlacedRule[] = [],
): Ruling {
  const inForce = rules.filter((each) => each.trusted || !loosens(each));
  const all = matchingRules(operation, directories, inForce);
  const risky = isRisky(operation);
  const matching = all.filter((each) => !(risky && each.lease && loosens(each)));
  const strictest = STRICTEST_FIRST.flatMap((action) => matching.filter((each) => each.action === action))[0];
  const insists = strictest?.action === "prompt";

  const [presetRule] = matchingRules(operation, directories, preset);
  const withheld = risky && defaultAction !== "allow" && (presetRule !== undefined || matching.length < all.length);
  const otherwise: Ruling =
    presetRule && !risky
      ? { action: "allow", rule: presetRule, insists }
      : { action: withheld ? "prompt" : defaultAction, insists, withheld };
  // An untrusted `prompt` would be milder than a default of `deny`.
  const wouldLoosen = insists && otherwise.action === "deny" && !matching.some((each) => each.trusted);
  return strictest && !wouldLoosen ? { action: strictest.action, rule: strictest, insists } : otherwise;
}

export function describeRule({ action, pattern, branch, remote, directory, lease }: Rule): string {
  const limits = Object.entries({ branch, remote, directory, lease }).filter(([, value]) => value !== undefined);
  return [action, pattern, ...limits.map(([key, value]) => `${key}=${value}`)].join(" ");
}

export function locateRule(rule: PlacedRule): string {
  if (rule.preset) return `the ${rule.preset} preset in ${rule.file} (ordinary feature work)`;
  return `rule ${rule.number} in ${rule.file} (${describeRule(rule)})`;
}
