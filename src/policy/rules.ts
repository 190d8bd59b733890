/** Which rule speaks for an operation. A rule that loosens must be sure of all of it; one that tightens need only fear a part. */

import { HEADS } from "../recognise/tools/git/refs";
import type { Operation, Remote } from "../recognise/vocabulary";
import type { Grant } from "../state/sessions";
import type { Config, Rule } from "./config";
import { matchesGlob } from "./glob";
import { remoteIdentity } from "./remote";

/** A rule of a file, or a grant: an `allow` with limits of its own. */
type ScopedRule = Rule & Grant;

export interface PlacedRule extends Rule {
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
  /** A matching rule says `prompt`, so an earlier `a` does not count. */
  insists: boolean;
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
function covers(glob: string, destination: string): boolean {
  return matchesGlob(glob, destination) && !(destination.includes("*") && glob.includes("?"));
}

function mayTouch(glob: string, destination: string): boolean {
  if (!destination.includes("*")) return matchesGlob(glob, destination);
  const [ours = "", theirs = ""] = [glob, destination].map((text) => text.split(/[*?]/, 1)[0]);
  return ours.startsWith(theirs) || (ours !== glob && theirs.startsWith(ours));
}

function matchesBranch(rule: Rule, { destinations, remote }: Operation): boolean {
  if (rule.branch === undefined) return true;
  if (!destinations) return false;
  const globs = refGlobs(rule.branch, remote);
  return loosens(rule)
    ? destinations.length > 0 && destinations.every((ref) => globs.some((glob) => covers(glob, ref)))
    : destinations.some((ref) => globs.some((glob) => mayTouch(glob, ref)));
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

function isWithinLimits({ refs, remotes, repository }: Grant, operation: Operation): boolean {
  const isAmong = (all: string[] | undefined, some: readonly string[] = []): boolean =>
    !all || (some.length > 0 && new Set(some).isSubsetOf(new Set(all)));
  return (
    isAmong(refs, operation.destinations) &&
    isAmong(remotes, operation.remote?.urls.map(remoteIdentity)) &&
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
      (each.lease === undefined || each.lease === (operation.lease ?? false)) &&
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

export function isGranted(operation: Operation, grants: readonly Grant[]): boolean {
  const rules = grants.map((grant): ScopedRule => ({ ...grant, action: "allow" }));
  return matchingRules(operation, [], rules).length > 0;
}

/** The order of the rules never matters. */
export function applyRules(
  operation: Operation,
  directories: readonly string[],
  rules: readonly PlacedRule[],
  defaultAction: Config["default_action"],
): Ruling {
  const inForce = rules.filter((each) => each.trusted || !loosens(each));
  const matching = matchingRules(operation, directories, inForce);
  const strictest = STRICTEST_FIRST.flatMap((action) => matching.filter((each) => each.action === action))[0];
  const insists = strictest?.action === "prompt";
  // An untrusted `prompt` would be milder than a default of `deny`.
  const wouldLoosen = insists && defaultAction === "deny" && !matching.some((each) => each.trusted);
  return strictest && !wouldLoosen
    ? { action: strictest.action, rule: strictest, insists }
    : { action: defaultAction, insists };
}

export function describeRule({ action, pattern, branch, remote, directory, lease }: Rule): string {
  const limits = Object.entries({ branch, remote, directory, lease }).filter(([, value]) => value !== undefined);
  return [action, pattern, ...limits.map(([key, value]) => `${key}=${value}`)].join(" ");
}

export function locateRule(rule: PlacedRule): string {
  return `rule ${rule.number} in ${rule.file} (${describeRule(rule)})`;
}
