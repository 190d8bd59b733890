/** The way of a watched command: decide, ask if need be, log. */

import { ask } from "../ask/ask";
import { claimApproval } from "../ask/requests";
import { errorText } from "../os/errors";
import { writeAll } from "../os/output";
import { printable } from "../os/text";
import type { Decision } from "../policy/decide";
import { locateRule } from "../policy/rules";
import { outdatedShims } from "../state/installation";
import { leavePass } from "../state/passes";
import { sessionState } from "../state/sessions";
import { type Assessment, assess, type Command, type Context } from "./assess";
import { approvalKey, effectHash } from "./identity";
import { logCall } from "./log";
import { questionFor } from "./question";
import { type Refusal, refusedAfter, refusedByFault, refusedByRule } from "./refusal";

interface Outcome {
  decision: Decision;
  channel?: string;
  reason?: string;
  /** Absent if the command may run. */
  refusal?: Refusal;
}

function warn(text: string): void {
  writeAll(2, `tollgate: warning: ${printable(text)}\n`);
}

/** A wrapper that looks the tool up again brings the same command to the gate a second time. */
function wasJustLetThrough({ call }: Command, { operation, passes }: Assessment): boolean {
  const effect = effectHash(call, operation);
  return passes.some(
    (pass) => pass.effect === effect || (pass.pid === process.pid && pass.pattern === operation.pattern),
  );
}

async function askPerson(command: Command, assessment: Assessment, context: Context): Promise<Outcome | undefined> {
  const { caller, loaded } = context;
  const isMoot = (): boolean =>
    !assessment.ruling?.insists && sessionState(caller.session).grants.includes(assessment.operation.pattern);
  const reply = await ask(questionFor(command, assessment, context), { caller, config: loaded.config, isMoot });
  if (reply.kind === "moot") return undefined;
  if (reply.kind !== "answered") return { decision: "unanswered", refusal: refusedAfter(reply) };
  const { choice, channel, reason } = reply;
  if (choice === "deny") return { decision: "denied", channel, reason, refusal: refusedAfter(reply) };
  return { decision: choice === "session" ? "allowed-session" : "allowed-once", channel };
}

/** Undefined if the facts changed meanwhile, so that the command must be assessed again. */
async function settle(
  command: Command,
  assessment: Assessment,
  context: Context,
  read: () => Command,
): Promise<Outcome | undefined> {
  const { verdict, approval, ruling, fault } = assessment;
  if (verdict === "error") return { decision: verdict, refusal: refusedByFault(fault ?? "") };
  if (verdict === "denied-rule") return { decision: verdict, refusal: refusedByRule(ruling) };
  if (verdict === "allowed-once" && approval) {
    return claimApproval(approval.id) ? { decision: verdict, channel: approval.answer?.channel } : undefined;
  }
  if (verdict !== "ask") return { decision: verdict as Decision };

  const outcome = await askPerson(command, assessment, context);
  if (!outcome || outcome.refusal) return outcome;
  if (approvalKey(command.call, read().operations, context.world) === assessment.key) return outcome;
  writeAll(2, "tollgate: the commits changed while the question waited\n");
  return undefined;
}

export function logDecision({ call }: Command, assessment: Assessment, context: Context, outcome: Outcome): void {
  const { pattern, directory } = assessment.operation;
  const rule = assessment.ruling?.rule;
  logCall(call, context, {
    ...outcome,
    pattern,
    directory: directory === call.cwd ? undefined : directory,
    rule: rule && locateRule(rule),
  });
}

function conclude(command: Command, assessment: Assessment, context: Context, outcome: Outcome): Refusal | undefined {
  const { decision, refusal } = outcome;
  try {
    logDecision(command, assessment, context, outcome);
  } catch (error) {
    const disabled = decision === "allowed-off" || decision === "allowed-paused";
    if (!disabled && !refusal) return refusedByFault(errorText(error));
    if (decision !== "error") warn(errorText(error));
  }
  const [self] = context.caller.lineage;
  if (refusal || !self) return refusal;

  const { call, operations } = command;
  const { operation } = assessment;
  const approved = decision === "allowed-once" || decision === "allowed-session";
  const includes = approved ? operations.flatMap((each) => each.includes ?? []) : [];
  leavePass(self, { pattern: operation.pattern, effect: effectHash(call, operation), includes });
  return undefined;
}

/** Gives nothing if the command may run. `read` looks at the command afresh, since commits can change while a person thinks. */
export async function gate(first: Command, read: () => Command, context: Context): Promise<Refusal | undefined> {
  for (let command = first; ; command = read()) {
    const assessment = assess(command, context);
    if (!assessment || assessment.verdict === "pass" || wasJustLetThrough(command, assessment)) return undefined;
    const outdated = command === first && outdatedShims();
    if (outdated) warn(outdated);
    const outcome = await settle(command, assessment, context, read).catch(
      (error: unknown): Outcome => ({ decision: "error", refusal: refusedByFault(errorText(error)) }),
    );
    if (outcome) return conclude(command, assessment, context, outcome);
  }
}
