/** Gathers the facts about each operation and gives them to the decision. It changes nothing, so `explain` and the hooks use it too. */

import { ACTIONS, actionOf, decide, type Verdict } from "../policy/decide";
import { matchingRules } from "../policy/matching";
import { type Audience, EVERY_PATTERN, isPatternOn, patternNamed } from "../policy/patterns";
import { anyCovers, type Candidate, coversCommand } from "../policy/permissions";
import { protectedRefs } from "../policy/presets";
import { applyRules } from "../policy/rules";
import { judgedTarget } from "../policy/targets";
import { withoutSecretWords } from "../recognise/mask";
import type { Found } from "../recognise/operations";
import { tableFor } from "../recognise/tools/all-tools";
import { isPush, type Operation, UNKNOWN_PATTERN, type World } from "../recognise/vocabulary";
import { examineLocally } from "../remote/examine";
import { withOutgoingHarms } from "../remote/secrets";
import type { LoadedConfig } from "../settings/config";
import { type GateState, gateState } from "../settings/gate-state";
import type { Settings } from "../settings/settings";
import { settingsFor } from "../settings/settings";
import type { Caller } from "../state/caller";
import { livePermissions, type Permission, permissionsAbove } from "../state/permissions";
import { repositoryOf } from "../state/worktrees";
import { effectOf } from "./effect";
import type { Intent, Label } from "./intent";
import { isApprovedAbove } from "./running";

export interface Context {
  world: World;
  loaded: LoadedConfig;
  caller: Caller;
}

export interface Judged extends Candidate {
  state: GateState;
  verdict: Verdict;
}

/** Its own verdict is that of the operation which fares worst. */
export interface Assessment extends Judged {
  label: Label;
  /** Every watched operation. */
  all: Judged[];
  /** The id of the request whose approval the command would use up. */
  approval?: string;
  /** The permissions of this process and its ancestors, nearest first. */
  above: readonly Permission<"command">[];
}

/** Looks at nothing but its pattern, since the rest of an operation may cost a call of git. */
export function isWatched(operation: Operation, settings: Settings, audience: Audience = "anyone"): boolean {
  const { pattern: id, onlyByRule } = operation;
  if (id === UNKNOWN_PATTERN) return true;
  if (isPush(operation) && operation.isRefusedByGit) return false;
  const pattern = patternNamed(id, settings.watch);
  if (!pattern) return false;
  const named = onlyByRule && !settings.fault ? settings.rules : settings.named;
  return isPatternOn({ ...pattern, agentOnly: operation.agentOnly ?? pattern.agentOnly }, named, audience);
}

/** A rule that extends an agent-only pattern to a person's own commands does so only where the rule matches. */
function isMeantForPerson(operation: Operation, state: GateState): boolean {
  const isForEveryone = isWatched(operation, { ...state, named: EVERY_PATTERN }, "outside");
  if (isForEveryone || state.fault) return true;
  const trusted = state.policy.rules.filter((rule) => rule.trusted);
  const named = matchingRules(operation, { ...state.policy, insideAgent: false }, trusted);
  return isWatched(operation, { ...state, named }, "outside");
}

function watchedOf({ label, operations }: Intent, { loaded, caller, world }: Context): [Operation, GateState][] {
  const states = new Map<string, GateState>();
  return operations.flatMap((operation): [Operation, GateState][] => {
    const { directory } = operation;
    const state = states.getOrInsertComputed(directory, () => gateState(caller, settingsFor(directory, loaded)));
    const isPersons = caller.agent === undefined || caller.isUsersHook;
    if (!isWatched(operation, state, isPersons ? "outside" : "inside")) return [];
    const judged = withoutSecretWords({ ...operation, target: judgedTarget(operation, state.protected) }, label);
    if (isPersons && !isMeantForPerson(judged, state)) return [];
    const searched = state.switches.length > 0 ? judged : withOutgoingHarms(judged, world);
    return [[{ ...searched, repository: repositoryOf(directory) }, state]];
  });
}

function onFirstUse<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

function candidateOf(operation: Operation, state: GateState, label: Label, world: World): Omit<Judged, "verdict"> {
  const { tool, args } = operation.by ?? label;
  return {
    operation,
    state,
    ruling: state.fault ? undefined : applyRules(operation, state.policy),
    words: () => [tool, ...args].join(" "),
    effect: onFirstUse(() => effectOf(operation, label, world)),
    protectedRefs: onFirstUse(() => protectedRefs(operation, state.protected)),
  };
}

/** Undefined if nothing is watched. */
export function assess({ label, operations }: Intent, context: Context): Assessment | undefined {
  const watched = watchedOf({ label, operations }, context);
  if (watched.length === 0) return undefined;
  const candidates = watched.map(([operation, state]) => candidateOf(operation, state, label, context.world));
  const above = permissionsAbove(context.caller.lineage);
  const approvals = livePermissions("once").filter(({ lifetime }) => lifetime.request !== undefined);
  const approval = approvals.find(({ scopes }) => coversCommand(scopes, candidates))?.lifetime.request;

  const all = candidates.map((candidate): Judged => {
    const { off, paused, grants } = candidate.state;
    const approved = approval !== undefined || isApprovedAbove(candidate, above);
    const granted = anyCovers(grants, candidate);
    return { ...candidate, verdict: decide({ off, paused, ruling: candidate.ruling, approved, granted }) };
  });
  const strictness = ({ verdict }: Judged): number => ACTIONS.indexOf(actionOf(verdict));
  const worst = all.reduce((found, each) => (strictness(each) > strictness(found) ? each : found));
  return { ...worst, label, all, approval, above };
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
