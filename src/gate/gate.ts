/** The story of a watched command: assess it, ask if need be, log it. */

import { ask } from "../ask/ask";
import { claimApproval } from "../ask/requests";
import { writeAll } from "../os/output";
import { printable } from "../os/text";
import type { Decision } from "../policy/decide";
import { actionOf } from "../policy/decide";
import { isGranted } from "../policy/grants";
import { dependsOnHarm } from "../policy/rules";
import { isPush } from "../recognise/vocabulary";
import { examine } from "../remote/examine";
import { tryConfig } from "../settings/config";
import { outdatedShims } from "../state/installation";
import { leavePass } from "../state/passes";
import { sessionState } from "../state/sessions";
import { type Assessment, assess, type Context, operationsIn, withLocalFindings } from "./assess";
import { answerInDialog, leaveToDialog } from "./dialog";
import { refusedByError } from "./failure";
import { inspected } from "./inspect";
import { effectHash, type Intent } from "./intent";
import { logAssessment, type Result } from "./log";
import { questionFor } from "./question";
import { type Refusal, refusedAfter, refusedByFault, refusedByRule } from "./refusal";

interface Outcome extends Result {
  /** Absent if the command may run. */
  refusal?: Refusal;
}

/** `deadline` is for a caller that is itself timed, in milliseconds from the start of this process. */
type TimedContext = Context & { deadline?: number };

/** Gives nothing if the command may run. `read` looks at it afresh, since commits can change while a person thinks. */
export async function gate(first: Intent, read: () => Intent, given: TimedContext): Promise<Refusal | undefined> {
  let yes: { key: string; outcome: Outcome } | undefined;
  for (let [intent, context] = [first, given]; ; [intent, context] = [read(), { ...given, loaded: tryConfig() }]) {
    const glance = assess(withLocalFindings(intent, context.world), context);
    if (!glance || isIgnoredForCertain(glance) || wasJustLetThrough(glance)) return undefined;
    const assessment = await assessWithRemote(glance, context);
    if (assessment.verdict === "pass") return undefined;
    if (intent === first) [outdatedShims(), ...assessment.state.warnings].forEach(warn);
    if (yes && actionOf(assessment.verdict) !== "deny") {
      if (yes.key === assessment.key) return conclude(glance, assessment, context, yes.outcome);
      writeAll(2, "tollgate: the commits changed while the question waited, here or on the remote\n");
    }
    const outcome = await settle(glance, assessment, context).catch(
      (error: unknown): Outcome => ({ decision: "error", refusal: refusedByError(error, context.caller) }),
    );
    const isFinal = outcome && (outcome.refusal || assessment.verdict !== "ask");
    if (isFinal) return conclude(glance, assessment, context, outcome);
    yes = outcome && { key: assessment.key, outcome };
  }
}

/** An `ignore` rule that gives way to harm decides nothing until tollgate has looked for harm. */
function isIgnoredForCertain({ all }: Assessment): boolean {
  return all.every(({ verdict, ruling, state }) => {
    const mayGiveWay = ruling?.rule && dependsOnHarm(ruling.rule, state.policy.insideAgent);
    return verdict === "pass" && (!mayGiveWay || state.switches.length > 0);
  });
}

/** A push that is denied, or one while tollgate is off, never waits for the network. */
async function assessWithRemote(glance: Assessment, context: Context): Promise<Assessment> {
  const { label, verdict, all } = glance;
  if (actionOf(verdict) === "deny" || !all.some(({ operation }) => isPush(operation) || operation.inspect))
    return glance;
  const examined = all.map(async ({ operation, state, verdict }) => {
    const isOn = state.switches.length === 0;
    const online = state.config.check_remote && isOn && verdict !== "pass";
    const seen = isOn ? await inspected(operation, context.world) : operation;
    return examine(seen, context.world, { online, asking: verdict === "ask" });
  });
  return assess({ label, operations: (await Promise.all(examined)).flat() }, context) ?? glance;
}

function warn(text: string | undefined): void {
  if (text) writeAll(2, `tollgate: warning: ${printable(text)}\n`);
}

/** A wrapper that looks the tool up again brings the same command to the gate a second time. */
function wasJustLetThrough({ label, operation, passes }: Assessment): boolean {
  const effect = effectHash(label, operation);
  return passes.some(
    (pass) => pass.effect === effect || (pass.pid === process.pid && pass.pattern === operation.pattern),
  );
}

/** Undefined if the facts changed meanwhile, so that the command must be assessed again. */
async function settle(glance: Assessment, assessment: Assessment, context: TimedContext): Promise<Outcome | undefined> {
  const { verdict, approval, ruling, state } = assessment;
  if (verdict === "ask") return askPerson(glance, assessment, context);
  if (verdict === "error") return { decision: verdict, refusal: refusedByFault(state.fault ?? "") };
  if (verdict === "denied-rule") return { decision: verdict, refusal: refusedByRule(ruling) };
  if (verdict !== "allowed-once" || !approval) return { decision: verdict as Decision };
  return claimApproval(approval.id) ? { decision: verdict, channel: approval.answer?.channel } : undefined;
}

async function askPerson(
  glance: Assessment,
  assessment: Assessment,
  context: TimedContext,
): Promise<Outcome | undefined> {
  const { caller, loaded } = context;
  const asked = assessment.all.filter(({ verdict }) => verdict === "ask");
  const isMoot = (): boolean => {
    const { grants } = sessionState(caller.session);
    return asked.every(({ operation, ruling }) => isGranted(operation, grants, ruling));
  };
  const question = questionFor(assessment, context);
  const inDialog = answerInDialog(glance, question, context);
  if (inDialog === "yes") return { decision: "allowed-once", channel: "agent" };
  const atMostSeconds = context.deadline === undefined ? undefined : (context.deadline - performance.now()) / 1000;
  const reply = await ask(question, { caller, config: loaded.config, isMoot, atMostSeconds });
  if (reply.kind === "moot") return undefined;
  if (reply.kind !== "answered") {
    const wayOn =
      reply.kind === "unanswered" &&
      !reply.shown &&
      atMostSeconds === undefined &&
      leaveToDialog(glance, question, context, inDialog);
    return { decision: "unanswered", refusal: { ...refusedAfter(reply), ...wayOn } };
  }
  const { choice, channel, reason } = reply;
  if (choice === "deny") return { decision: "denied", channel, reason, refusal: refusedAfter(reply) };
  return { decision: choice === "once" ? "allowed-once" : "allowed-session", channel };
}

/** Logs the outcome, and tells the commands below this one what it was let through for. */
function conclude(glance: Assessment, assessment: Assessment, context: Context, outcome: Outcome): Refusal | undefined {
  const { decision, refusal } = outcome;
  let entry: string | undefined;
  try {
    entry = logAssessment(assessment, context, outcome);
  } catch (error) {
    const disabled = decision === "allowed-off" || decision === "allowed-paused";
    const failure = refusedByError(error, context.caller);
    if (!disabled && !refusal) return failure;
    if (decision !== "error") warn(failure.why);
  }
  const [self] = context.caller.lineage;
  if (refusal || !self) return refusal;

  const { label, operation } = glance;
  const approved = decision === "allowed-once" || decision === "allowed-session";
  const includes = approved ? operationsIn(assessment).flatMap((each) => each.includes ?? []) : [];
  leavePass(self, { pattern: operation.pattern, effect: effectHash(label, operation), includes, entry });
  return undefined;
}
