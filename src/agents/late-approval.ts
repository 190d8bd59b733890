/**
 * Some commands can meet no shim, such as `python manage.py migrate` or a project's own copy of a tool. The hook may not
 * wait or use the network, so it leaves a request. Once a person has approved that, the hook lets the same line pass, and
 * the agent's own rules see it as it was written.
 */
import { claimApproval } from "../ask/answering";
import { enqueue } from "../ask/queue";
import type { Assessment, Context } from "../gate/assess";
import { logAssessment } from "../gate/log";
import { questionFor } from "../gate/question";
import { isUnknown, type ShellCommand } from "../recognise/shell/command";
import { changesGateVariables } from "../recognise/shell/program-lookup";
import { isPush, type Operation } from "../recognise/vocabulary";

/** A push always needs its shim, which checks the remote and prepares `undo`. */
export function canBeApprovedLate(command: ShellCommand, operations: readonly Operation[]): boolean {
  const isKnown = !command.guessed && ![command.program, ...command.args].some(isUnknown);
  return isKnown && !changesGateVariables(command) && !operations.some(isPush);
}

/** Gives the id of the request. */
export function leaveRequest(assessment: Assessment, context: Context): string {
  const { request, leave } = enqueue(questionFor(assessment, context, false));
  leave();
  return request.id;
}

/** Gives false if another command has used the approval first. */
export function useApproval(assessment: Assessment, context: Context): boolean {
  const answer = assessment.approval === undefined ? undefined : claimApproval(assessment.approval);
  if (answer) logAssessment(assessment, context, { decision: "allowed-once", channel: answer.channel });
  return answer !== undefined;
}
