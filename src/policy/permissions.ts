/** Whether a person's yes covers an operation. Every kind of yes is judged here. */

import { isPush, type Operation } from "../recognise/vocabulary";
import { maskText } from "../secrets/mask";
import type { Scope } from "../state/permissions";
import { matchesGlob, matchesId } from "./glob";
import { mayLoseWork } from "./harm";
import type { Ruling } from "./rules";
import { targetNames } from "./targets";

/** An operation, with what the gate has worked out about it. */
export interface Candidate {
  operation: Operation;
  /** Absent when the config or the state is unusable. */
  ruling?: Ruling;
  /** The words of the command that does it, joined by spaces. */
  words(): string;
  /** It may cost a call of git, so it is asked for only when a scope names one. */
  effect(): string;
  protectedRefs(): readonly string[];
}

/** A merge or a publication cannot be taken back, and an unknown command may be either. `r` covers none of them. */
const FINAL_STEP =
  /(^|-)(merge|publish|unpublish|yank|unknown)$|^(twine-upload|(gem|nuget|dotnet)-push|(mvn|maven)-deploy)$/;

/** The lines that tell of an operation's harms. They are stored, so they are masked. */
export function harmLines({ harms = [] }: Operation): string[] {
  return harms.flatMap(({ text, details = [] }) => [text, ...details]).map((line) => maskText(line));
}

/** The harm that a person must have seen for their yes to cover the operation. */
export function harmsToShow(operation: Operation): string[] {
  return [...harmLines(operation), ...(mayLoseWork(operation) ? ["may lose work"] : [])];
}

/** The protected places that an operation changes, as `Scope.shown` lists them. */
export function protectedTargets({ operation }: Candidate): string[] {
  return operation.target?.protected ? targetNames(operation) : [];
}

export function protectedBranches({ operation, protectedRefs }: Candidate): string[] {
  return protectedRefs().map((ref) => `${ref} on ${targetNames(operation).join(", ")}`);
}

function isLeftOut({ except = [], shown = [] }: Scope, candidate: Candidate): boolean {
  const { operation, ruling } = candidate;
  const isUnseen = (place: string): boolean => !shown.includes(place);
  return (
    (except.includes("prompt-rule") && (ruling?.insists === true || ruling?.action === "deny")) ||
    (except.includes("final-step") && FINAL_STEP.test(operation.pattern)) ||
    (except.includes("protected-target") && protectedTargets(candidate).some(isUnseen)) ||
    (except.includes("protected-branch") && protectedBranches(candidate).some(isUnseen))
  );
}

/** A limit covers nothing that is unknown: an operation without refs is not within a list of refs. */
function areAllWithin(values: readonly string[], isWithin: (value: string) => boolean): boolean {
  return values.length > 0 && values.every(isWithin);
}

function isAmongTargets(operation: Operation, targets: readonly string[]): boolean {
  const names = targetNames(operation);
  return targets.length === 0 ? names.length === 0 : areAllWithin(names, (name) => targets.includes(name));
}

export function covers(scope: Scope, candidate: Candidate): boolean {
  const { pattern, also = [], lease, targets, refs, repository, words, effect, harms, judged } = scope;
  const { operation } = candidate;
  const seen = new Set(harms);
  return (
    matchesId(pattern, operation.pattern) &&
    (operation.also ?? []).every((id) => [pattern, ...also].some((glob) => matchesId(glob, id))) &&
    (!lease || (isPush(operation) && operation.lease)) &&
    (!targets || isAmongTargets(operation, targets)) &&
    (!refs || areAllWithin(operation.destinations ?? [], (ref) => refs.some((glob) => matchesGlob(glob, ref)))) &&
    (repository === undefined || repository === operation.repository) &&
    (words === undefined || matchesGlob(words, candidate.words())) &&
    (judged === true || harmsToShow(operation).every((harm) => seen.has(harm))) &&
    !isLeftOut(scope, candidate) &&
    (effect === undefined || effect === candidate.effect())
  );
}

export function anyCovers(scopes: readonly Scope[], candidate: Candidate): boolean {
  return scopes.some((scope) => covers(scope, candidate));
}

/**
 * A yes that is good for one run covers that whole command or nothing, so that a part of it cannot use it up. Each of
 * its scopes names an effect, unless its file is damaged.
 */
export function coversCommand(scopes: readonly Scope[], candidates: readonly Candidate[]): boolean {
  const exact = scopes.filter(({ effect }) => effect !== undefined);
  return scopes.length === candidates.length && candidates.every((candidate) => anyCovers(exact, candidate));
}
