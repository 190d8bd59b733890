/** The story of a watched command: assess it, ask if need be, log it. */
import { ask } from "../ask/ask";
import { claimApproval } from "../ask/requests";
import { errorText } from "../os/errors";
import { writeAll } from "../os/output";
import { printable } from "../os/text";
import type { Decision } from "../policy/decide";
import { isGranted } from "../policy/rules";
import { outdatedShims } from "../state/installation";
import { leavePass } from "../state/passes";
import { sessionState } from "../state/sessions";
import { type Assessment, assess, type Context, operationsIn } from "./assess";
import { effectHash, type Intent } from "./intent";
import { logAssessment, type Result } from "./log";
import { questionFor } from "./question";
import { type Refusal, refusedAfter, refusedByFault, refusedByRule } from "./refusal";

interface Outcome extends Result {
  /** Absent if the command may run. */
  refusal?: Refusal;
}

/** Gives nothing if the command may run. `read` looks at it afresh, since commits can change while a person thinks. */
export async function gate(first: Intent, read: () => Intent, context: Context): Promise<Refusal | undefined> {
  let yes: { key: string; outcome: Outcome } | undefined;
  for (let intent = first; ; intent = read()) {
    const assessment = assess(intent, context);
    if (!assessment || assessment.verdict === "pass" || wasJustLetThrough(assessment)) return undefined;
    if (yes?.key === assessment.key) return conclude(assessment, context, yes.outcome);
    if (yes) writeAll(2, "tollgate: the commits changed while the question waited\n");
    if (intent === first) warn(outdatedShims());
    const outcome = await settle(assessment, context).catch(
      (error: unknown): Outcome => ({ decision: "error", refusal: refusedByFault(errorText(error)) }),
    );
    if (outcome && (outcome.refusal || assessment.verdict !== "ask")) return conclude(assessment, context, outcome);
    yes = outcome && { key: assessment.key, outcome };
  }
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
async function settle(assessment: Assessment, context: Context): Promise<Outcome | undefined> {
  const { verdict, approval, ruling, state } = assessment;
  if (verdict === "ask") return askPerson(assessment, context);
  if (verdict === "error") return { decision: verdict, refusal: refusedByFault(state.fault ?? "") };
  if (verdict === "denied-rule") return { decision: verdict, refusal: refusedByRule(ruling) };
  if (verdict !== "allowed-once" || !approval) return { decision: verdict as Decision };
  return claimApproval(approval.id) ? { decision: verdict, channel: approval.answer?.channel } : undefined;
}

async function askPerson(assessment: Assessment, context: Context): Promise<Outcome | undefined> {
  const { caller, loaded } = context;
  const asked = assessment.all.filter(({ verdict }) => verdict === "ask");
  const isMoot = (): boolean => {
    const { grants } = sessionState(caller.session);
    return asked.every(({ operation, ruling }) => !ruling?.insists && isGranted(operation, grants));
  };
  const reply = await ask(questionFor(assessment, context), { caller, config: loaded.config, isMoot });
  if (reply.kind === "moot") return undefined;
  if (reply.kind !== "answered") return { decision: "unanswered", refusal: refusedAfter(reply) };
  const { choice, channel, reason } = reply;
  if (choice === "deny") return { decision: "denied", channel, reason, refusal: refusedAfter(reply) };
  return { decision: choice === "once" ? "allowed-once" : "allowed-session", channel };
}

/** Logs the outcome, and tells the commands below this one what it was let through for. */
function conclude(assessment: Assessment, context: Context, outcome: Outcome): Refusal | undefined {
  const { decision, refusal } = outcome;
  try {
    logAssessment(assessment, context, outcome);
  } catch (error) {
    const disabled = decision === "allowed-off" || decision === "allowed-paused";
    if (!disabled && !refusal) return refusedByFault(errorText(error));
    if (decision !== "error") warn(errorText(error));
  }
  const [self] = context.caller.lineage;
  if (refusal || !self) return refusal;

  const { label, operation } = assessment;
  const approved = decision === "allowed-once" || decision === "allowed-session";
  const includes = approved ? operationsIn(assessment).flatMap((each) => each.includes ?? []) : [];
  leavePass(self, { pattern: operation.pattern, effect: effectHash(label, operation), includes });
  return undefined;
}
