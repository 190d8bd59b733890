/** What a command that was let through may do while it runs, without being asked about again. */
import { attempt } from "../os/errors";
import { processInfo } from "../os/processes";
import { MOST_REFS, targetScope } from "../policy/grants";
import { anyCovers, type Candidate, harmLines } from "../policy/permissions";
import { maskArguments } from "../recognise/mask";
import { isUnknown } from "../recognise/shell/command";
import { isPush, type Operation, type World } from "../recognise/vocabulary";
import { givePermission, type Permission, type Scope } from "../state/permissions";
import { effectOf } from "./effect";
import type { Label } from "./intent";

/** A wrapper or an alias may start the same push again with other options, so those are left out of its effect. */
export function apartFromOptions(candidate: Candidate, label: Label, world: World): Candidate {
  const { operation } = candidate;
  if (!isPush(operation) || operation.updates.length === 0) return candidate;
  const bare = { ...operation, options: [] };
  return { ...candidate, effect: () => effectOf(bare, label, world) };
}

/** The operation itself, for when a wrapper that looks the tool up again brings it to the gate a second time. */
export function sameOperation({ operation: { pattern }, effect }: Candidate): Scope {
  return { pattern, also: ["*"], effect: effect(), judged: true };
}

/** A step's words as a glob. What only a run can tell matches anything, and so does the mask over a secret. */
function wordsGlob({ tool, args }: NonNullable<Operation["by"]>): string {
  const known = args.map((arg) => (isUnknown(arg) ? "*" : arg));
  return [tool, ...maskArguments(tool, known)].join(" ");
}

/** A step of a script or a release, as the question showed it. Its commits may not exist yet, so they are no limit. */
function shownStep(operation: Operation): Scope {
  const { by, release, destinations } = operation;
  const { targets = [], ...place } = targetScope(operation);
  // A target that cannot be told now may be known when the step runs.
  const scope: Scope = {
    ...place,
    ...(targets.length > 0 ? { targets } : { except: ["protected-target"] }),
    harms: harmLines(operation),
  };
  if (operation.pattern.startsWith("git-push")) return { ...scope, refs: destinations?.slice(0, MOST_REFS) };
  return by && !release ? { ...scope, words: wordsGlob(by) } : scope;
}

/** What a person's yes to an operation covers among the commands that it starts. */
export function stepsOf(operation: Operation): Scope[] {
  const { pattern, by, release, destinations, includes = [] } = operation;
  // A push that says where it goes covers no push to anywhere else.
  const isPlacedPush = pattern.startsWith("git-push") && destinations !== undefined;
  const others = includes.filter((glob) => !isPlacedPush || glob !== pattern).map((glob) => ({ pattern: glob }));
  return [...(by || release || others.length < includes.length ? [shownStep(operation)] : []), ...others];
}

/** Gives the commands that this process starts a permission, which lasts for as long as this process runs. */
export function permitBelow(scopes: readonly Scope[], details: { own?: string[]; entry?: string } = {}): void {
  const self = processInfo(process.pid);
  // A permission that cannot be written only costs another question.
  if (self)
    attempt(() => givePermission({ kind: "command", pid: self.pid, started: self.started, ...details }, scopes));
}

/** Lets through the programs that carry this command, as ssh carries rsync. Call it once the command may run. */
export function permitTransports(globs: readonly string[]): void {
  permitBelow(globs.map((pattern) => ({ pattern, also: ["*"], judged: true })));
}

function doesTheSame({ lifetime }: Permission<"command">, { operation }: Candidate): boolean {
  return lifetime.own?.includes(operation.pattern) ?? false;
}

/** Whether the operation belongs to a command further up that has been judged and logged already. */
export function isJudgedAbove(candidate: Candidate, above: readonly Permission<"command">[]): boolean {
  // A wrapper that execs keeps the process, whatever it does to the arguments.
  if (above.some((permission) => permission.lifetime.pid === process.pid && doesTheSame(permission, candidate)))
    return true;
  const judged = above.flatMap(({ scopes }) => scopes.filter((scope) => scope.judged));
  return anyCovers(judged, candidate);
}

export function isRestOfScript({ except = [] }: Scope): boolean {
  return except.includes("final-step");
}

/** Whether a yes to the rest of a script covers the operation. Such a yes counts from any distance. */
export function isInRestOfScript(candidate: Candidate, above: readonly Permission<"command">[]): boolean {
  return above.some(({ scopes }) => anyCovers(scopes.filter(isRestOfScript), candidate));
}

/**
 * Whether a yes further up covers the operation. Only the nearest ancestor with the same pattern counts, so a push that
 * an approved push starts is asked about.
 */
export function isApprovedAbove(candidate: Candidate, above: readonly Permission<"command">[]): boolean {
  const nearest = above.findIndex((permission) => doesTheSame(permission, candidate));
  const reaching = nearest < 0 ? above : above.slice(0, nearest + 1);
  const approved = reaching.flatMap(({ scopes }) => scopes.filter(({ judged }) => !judged));
  return anyCovers(approved, candidate) || isInRestOfScript(candidate, above);
}
