/** Takes a watched command through the gate: assesses it, asks a person if need be, and logs it. */

import { claimApproval } from "../ask/answering";
import { ask } from "../ask/ask";
import { tell, warn } from "../os/output";
import { actionOf, type Decision } from "../policy/decide";
import { exactScope } from "../policy/grants";
import { coversCommand } from "../policy/permissions";
import { dependsOnHarm } from "../policy/rules";
import { isPush, type Operation } from "../recognise/vocabulary";
import { examine } from "../remote/examine";
import { tryConfig } from "../settings/config";
import { outdatedShims } from "../state/installation";
import type { Scope } from "../state/permissions";
import { type Assessment, assess, type Context, operationsIn, withLocalFindings } from "./assess";
import { answerInDialog, leaveToDialog } from "./dialog";
import { refusedByError } from "./failure";
import { inspected } from "./inspect";
import type { Intent } from "./intent";
import { logAssessment, type Result } from "./log";
import { questionFor } from "./question";
import { type Refusal, refusedAfter, refusedByFault, refusedByRule, withHarms } from "./refusal";
import { apartFromOptions, isInRestOfScript, isJudgedAbove, permitBelow, sameOperation, stepsOf } from "./running";

interface Outcome extends Result {
  /** Absent if the command may run. */
  refusal?: Refusal;
  /** What became of the rule that `always` was to add. */
  notes?: readonly string[];
}

interface GateContext extends Context {
  /** For a caller that is itself timed, in milliseconds from the start of this process. */
  deadline?: number;
  /** Takes what is said about a yes, for a caller whose standard error nobody reads. */
  tell?(text: string): void;
  /** Called for a command that was logged and may run, with its entry's id and its operations as they were judged. */
  onAllowed?(allowed: { entry?: string; operations: readonly Operation[] }): void;
}

/** `local` rests on local data alone. `full` adds what the remote and the inspections have told. */
interface Assessments {
  local: Assessment;
  full: Assessment;
}

/** Gives nothing if the command may run. `read` looks at it afresh, since it can change while a person thinks. */
export async function gate(first: Intent, read: () => Intent, given: GateContext): Promise<Refusal | undefined> {
  let yes: { scopes: Scope[]; outcome: Outcome } | undefined;
  for (let [intent, context] = [first, given]; ; [intent, context] = [read(), { ...given, loaded: tryConfig() }]) {
    const local = assess(withLocalFindings(intent, context.world), context);
    if (!local || isIgnoredForCertain(local) || isRepeated(local, context)) return undefined;
    const full = await assessFully(local, context, yes !== undefined);
    if (full.verdict === "pass") return undefined;
    if (intent === first) [outdatedShims() ?? [], full.state.warnings].flat().forEach(warn);
    if (yes && actionOf(full.verdict) !== "deny") {
      if (coversCommand(yes.scopes, full.all)) return conclude({ local, full }, context, yes.outcome);
      tell("what the command would do has changed while the question waited, here or on the remote");
    }
    const scopes = full.verdict === "ask" ? full.all.map(exactScope) : undefined;
    const outcome = await settle({ local, full }, context).catch(
      (error: unknown): Outcome => ({ decision: "error", refusal: refusedByError(error, context.caller) }),
    );
    if (outcome && (outcome.refusal || !scopes)) return conclude({ local, full }, context, outcome);
    yes = outcome && scopes && { scopes, outcome };
  }
}

/**
 * Whether every operation is ignored. An `ignore` rule that harm can override does not count until tollgate has looked
 * for harm.
 */
function isIgnoredForCertain({ all }: Assessment): boolean {
  return all.every(({ verdict, ruling, state }) => {
    const mayGiveWay = ruling?.rule && dependsOnHarm(ruling.rule, state.policy.insideAgent);
    return verdict === "pass" && (!mayGiveWay || state.switches.length > 0);
  });
}

function isRepeated({ label, all, above }: Assessment, { world }: Context): boolean {
  return all.every((judged) => isJudgedAbove(apartFromOptions(judged, label, world), above));
}

/**
 * A command that is denied, or one while tollgate is off, never waits for the network or for an inspection. One that
 * `wasAsked` about is examined as closely as it was for the question, so that the two results can be compared.
 */
async function assessFully(local: Assessment, context: Context, wasAsked: boolean): Promise<Assessment> {
  const { label, verdict, all } = local;
  if (actionOf(verdict) === "deny" || !all.some(({ operation }) => isPush(operation) || operation.inspect))
    return local;
  const examined = all.map(async ({ operation, state, verdict }) => {
    const isGateOn = state.switches.length === 0;
    const online = state.config.check_remote && isGateOn && verdict !== "pass";
    const seen = isGateOn ? await inspected(operation, context.world) : operation;
    return examine(seen, context.world, { online, asking: wasAsked || verdict === "ask" });
  });
  return assess({ label, operations: (await Promise.all(examined)).flat() }, context) ?? local;
}

/** Undefined if the facts changed meanwhile, so that the command must be assessed again. */
async function settle(assessments: Assessments, context: GateContext): Promise<Outcome | undefined> {
  const { verdict, approval, ruling, state } = assessments.full;
  if (verdict === "ask") return askPerson(assessments, context);
  if (verdict === "error") return { decision: verdict, refusal: refusedByFault(state.fault ?? "") };
  if (verdict === "denied-rule") return { decision: verdict, refusal: refusedByRule(ruling) };
  if (verdict !== "allowed-once" || !approval) return { decision: verdict as Decision };
  const answer = claimApproval(approval);
  return answer && { decision: verdict, channel: answer.channel, request: approval };
}

/** Whether a grant or a rule that came from another question now allows the command. */
function isAllowedMeanwhile(full: Assessment, context: Context): boolean {
  const now = assess({ label: full.label, operations: operationsIn(full) }, { ...context, loaded: tryConfig() });
  return !now?.approval && ["allowed-once", "allowed-session", "allowed-rule"].includes(now?.verdict ?? "");
}

async function askPerson({ local, full }: Assessments, context: GateContext): Promise<Outcome | undefined> {
  const { caller, loaded, deadline } = context;
  const question = questionFor(full, context);
  const inDialog = answerInDialog(local, question, context);
  if (inDialog === "yes") return { decision: "allowed-once", channel: "agent" };
  const atMostSeconds = deadline === undefined ? undefined : (deadline - performance.now()) / 1000;
  const isObsolete = (): boolean => isAllowedMeanwhile(full, context);
  const reply = await ask(question, { caller, config: loaded.config, isObsolete, atMostSeconds });
  if (reply.kind === "obsolete") return undefined;
  if (reply.kind !== "answered") {
    const wasNeverShown = reply.kind === "unanswered" && !reply.shown && deadline === undefined;
    const advice = wasNeverShown ? leaveToDialog(local, question, context, inDialog) : {};
    const request = reply.kind === "unanswered" ? reply.id : undefined;
    return { decision: "unanswered", request, refusal: withHarms({ ...refusedAfter(reply), ...advice }, question) };
  }
  const { id: request, choice, channel, reason, notes } = reply;
  if (choice === "deny") {
    return { decision: "denied", channel, request, reason, refusal: withHarms(refusedAfter(reply), question) };
  }
  return {
    decision: choice === "here" || choice === "session" ? "allowed-session" : "allowed-once",
    channel,
    request,
    notes,
  };
}

/** Tells the commands below this one what has been judged already, and what a person's yes covers. */
function permitWhileRunning({ local, full }: Assessments, context: Context, outcome: Outcome, entry?: string): void {
  const { decision, channel } = outcome;
  // What a script's step would send is known only when its turn comes, so such a step is inspected again then.
  const settled = local.all.filter(({ operation }) => !(operation.by && operation.inspect));
  const same = settled.map((judged) => sameOperation(apartFromOptions(judged, local.label, context.world)));
  const isApproved = decision === "allowed-once" || decision === "allowed-session";
  // Nobody saw a step that `r` let through, so what it starts is judged by that `r` too and gains nothing more.
  const seen = full.all.filter((judged) => channel !== undefined || !isInRestOfScript(judged, full.above));
  const steps = isApproved ? seen.flatMap(({ operation }) => stepsOf(operation)) : [];
  const own = local.all.flatMap(({ operation }) => (operation.by ? [] : [operation.pattern]));
  permitBelow([...same, ...steps], { own, entry });
}

function conclude(assessments: Assessments, context: GateContext, outcome: Outcome): Refusal | undefined {
  const { decision, channel, refusal, notes = [] } = outcome;
  let entry: string | undefined;
  try {
    entry = logAssessment(assessments.full, context, outcome);
  } catch (error) {
    const disabled = decision === "allowed-off" || decision === "allowed-paused";
    const failure = refusedByError(error, context.caller);
    if (!disabled && !refusal) return failure;
    if (decision !== "error") warn(failure.why);
  }
  if (refusal) return refusal;

  // Whoever was told that the command needs approval must also learn that it got it.
  const isNews = channel && channel !== "terminal" && channel !== "agent";
  for (const text of [...(isNews ? ["the user approved it, so it runs now"] : []), ...notes])
    (context.tell ?? tell)(text);
  permitWhileRunning(assessments, context, outcome, entry);
  context.onAllowed?.({ entry, operations: operationsIn(assessments.full) });
  return undefined;
}
