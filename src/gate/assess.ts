/** Gathers the facts about each operation and gives them to the decision. It changes nothing, so `explain` and the hooks use it too. */

import { openApprovals, type Request } from "../ask/requests";
import { ACTIONS, actionOf, decide, type Verdict } from "../policy/decide";
import { matchesGlob } from "../policy/glob";
import { isGranted } from "../policy/grants";
import { isHarmful } from "../policy/harm";
import { type Audience, isPatternOn, patternNamed } from "../policy/patterns";
import { applyRules, type Ruling } from "../policy/rules";
import { judgedTarget } from "../policy/targets";
import type { Found } from "../recognise/operations";
import { tableFor } from "../recognise/tools/all-tools";
import { type Operation, UNKNOWN_PATTERN, type World } from "../recognise/vocabulary";
import { examineLocally } from "../remote/examine";
import type { LoadedConfig } from "../settings/config";
import { type GateState, gateState } from "../settings/gate-state";
import type { Settings } from "../settings/settings";
import { settingsFor } from "../settings/settings";
import type { Caller } from "../state/caller";
import { type Pass, passesOf } from "../state/passes";
import { repositoryOf } from "../state/worktrees";
import { approvalKey, type Intent, keyByWords, type Label } from "./intent";

export interface Context {
  world: World;
  loaded: LoadedConfig;
  caller: Caller;
}

interface Judged {
  operation: Operation;
  state: GateState;
  /** Absent when the config or the state is unusable. */
  ruling?: Ruling;
  verdict: Verdict;
}

/** Its own verdict is that of the operation which fares worst. */
export interface Assessment extends Judged {
  label: Label;
  /** Every watched operation. */
  all: Judged[];
  key: string;
  /** The late approval that would be used up. */
  approval?: Request;
  /** What this process and its ancestors were let through for. */
  passes: readonly Pass[];
}

/** A second push under an approved push is not what an approval further up meant, so the search stops there. */
function isIncluded(pattern: string, passes: readonly Pass[]): boolean {
  const includes = (pass: Pass): boolean => pass.includes.some((glob) => matchesGlob(glob, pattern));
  const nearest = passes.find((pass) => includes(pass) || pass.pattern === pattern);
  return nearest !== undefined && includes(nearest);
}

/** Looks at nothing but its pattern, since the rest of an operation may cost a call of git. */
export function isWatched(operation: Operation, settings: Settings, audience: Audience = "anyone"): boolean {
  const { pattern: id, onlyByRule } = operation;
  if (id === UNKNOWN_PATTERN) return true;
  const pattern = patternNamed(id, settings.watch);
  if (!pattern) return false;
  const named = onlyByRule && !settings.fault ? settings.rules : settings.named;
  return isPatternOn({ ...pattern, agentOnly: operation.agentOnly ?? pattern.agentOnly }, named, audience);
}

function watchedOf(operations: readonly Operation[], { loaded, caller }: Context): [Operation, GateState][] {
  const states = new Map<string, GateState>();
  return operations.flatMap((operation): [Operation, GateState][] => {
    const { directory } = operation;
    const state = states.getOrInsertComputed(directory, () => gateState(caller, settingsFor(directory, loaded)));
    if (!isWatched(operation, state, caller.agent === undefined ? "outside" : "inside")) return [];
    const target = judgedTarget(operation, state.protected);
    return [[{ ...operation, target, repository: repositoryOf(directory) }, state]];
  });
}

function findApproval(intent: Intent, key: string, world: World): Request | undefined {
  const open = openApprovals();
  const keys = open.length > 0 ? [key, keyByWords(intent, world)] : [];
  return open.find((request) => keys.includes(request.key));
}

/** Undefined if nothing is watched. */
export function assess(intent: Intent, context: Context): Assessment | undefined {
  const watched = watchedOf(intent.operations, context);
  if (watched.length === 0) return undefined;
  const { label } = intent;
  const passes = passesOf(context.caller.lineage);
  const key = approvalKey({ label, operations: watched.map(([operation]) => operation) }, context.world);
  const approval = findApproval(intent, key, context.world);

  const all = watched.map(([operation, state]): Judged => {
    const { policy, fault, off, paused, grants } = state;
    const ruling = fault ? undefined : applyRules(operation, policy);
    const approved = approval !== undefined || (isIncluded(operation.pattern, passes) && !isHarmful(operation));
    const verdict = decide({ off, paused, ruling, approved, granted: isGranted(operation, grants, ruling) });
    return { operation, state, ruling, verdict };
  });
  const strictness = ({ verdict }: Judged): number => ACTIONS.indexOf(actionOf(verdict));
  const worst = all.reduce((found, each) => (strictness(each) > strictness(found) ? each : found));
  return { ...worst, label, all, key, approval, passes };
}

export function operationsIn({ all }: Assessment): Operation[] {
  return all.map(({ operation }) => operation);
}

/** While the config is unusable, any command of a tool that only the config brings in may be one that it watches. */
export function intentOf({ call, operations }: Pick<Found, "call" | "operations">, loaded: LoadedConfig): Intent {
  const table = tableFor(call.tool);
  const isInDoubt = loaded.fault && (!table || (table.optional && !table.agentOnly));
  const unknown = isInDoubt ? [{ pattern: UNKNOWN_PATTERN, directory: call.cwd }] : [];
  return { label: call, operations: [...operations, ...unknown] };
}

/** With what can be known for certain of its pushes, without the network. */
export function withLocalFindings({ label, operations }: Intent, world: World): Intent {
  return { label, operations: operations.map((operation) => examineLocally(operation, world)) };
}
