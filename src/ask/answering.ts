/** Stores a person's answer to a request, and turns a yes into permissions or rules. The first answer wins. */

import { record } from "../audit/write";
import { errorText } from "../os/errors";
import type { Rule } from "../policy/config";
import { maskText } from "../secrets/mask";
import { tryConfig } from "../settings/config";
import { additionInWords, addRules } from "../settings/edit-rules";
import { givePermission, livePermissions, useOnce } from "../state/permissions";
import type { Answer, Choice } from "./answers";
import { idsOnPhone, withdrawFromPhone } from "./phone/notes";
import {
  dropRequest,
  findRequest,
  isAwaited,
  type Question,
  type Request,
  withRequestsLocked,
  writeRequest,
} from "./requests";

/** A command that waits logs its own refusal. This is for one that has stopped waiting. */
function logLateRefusal(request: Request, { channel, reason }: Answer): void {
  const { binary, args, pattern, cwd, operations = [], session, agent } = request;
  const { fault, config } = tryConfig();
  const who = { channel, session: session?.id, agent };
  record(
    { binary, args, pattern, decision: "denied", cwd, operations, ...who, reason },
    fault ? undefined : config.audit,
  );
}

/** An answer that the request has nothing to store for counts as a plain yes. */
function effectiveChoice(choice: Choice, { gives }: Question): Choice {
  return choice === "deny" || gives[choice] ? choice : "once";
}

/** The yes stands even if its rule cannot be written, and the notes then say why it will not be remembered. */
function remember(rules: readonly Rule[]): string[] {
  try {
    return addRules(rules).flatMap(additionInWords);
  } catch (error) {
    return [`It is allowed this once, but no rule was added: ${errorText(error)}`];
  }
}

function giveLastingPermission(choice: Choice, { gives, session }: Question): void {
  const scopes = choice === "here" || choice === "session" ? gives[choice] : undefined;
  if (scopes && session) givePermission({ kind: "session", session }, scopes);
  if (choice === "rest" && gives.rest) {
    const { pid, started } = gives.rest;
    givePermission({ kind: "command", pid, started }, gives.rest.scopes);
  }
}

/**
 * Gives false if the request was answered or withdrawn first. `asker` is given for an answer on a waiting command's own
 * channel. The yes then goes to that command and a grant to its session, whoever else has joined the request.
 */
export function answerRequest(id: string, given: Answer, asker?: Question): boolean {
  const answer = { ...given, reason: given.reason && maskText(given.reason) };
  return withRequestsLocked(() => {
    const request = findRequest(id);
    if (!request || request.answer) return false;
    const question = asker ?? request;
    const choice = effectiveChoice(answer.choice, question);
    if (choice !== "deny" && !asker) givePermission({ kind: "once", request: id }, request.gives.once);
    // This comes before the answer is written, so that a script's next step already finds it.
    giveLastingPermission(choice, question);
    const notes = choice === "always" ? remember(question.gives.always ?? []) : undefined;
    writeRequest({ ...request, answer: { ...answer, choice, notes, time: new Date().toISOString() } });
    withdrawFromPhone(id);
    if (choice === "deny" && !isAwaited(id)) logLateRefusal(request, answer);
    return true;
  });
}

/** The requests that were approved, and whose approval no command has used yet. */
export function openApprovals(): Request[] {
  const requests = livePermissions("once").flatMap(({ lifetime }) => findRequest(lifetime.request ?? "") ?? []);
  return requests.filter(({ answer }) => answer && answer.choice !== "deny");
}

/** Uses up the approval of a request, and gives the answer. Of several commands that try, only one gets it. */
export function claimApproval(id: string): Request["answer"] {
  return withRequestsLocked(() => {
    const answer = findRequest(id)?.answer;
    const permission = useOnce(({ lifetime }) => lifetime.request === id);
    return permission && answer?.choice !== "deny" ? answer : undefined;
  });
}

/** Drops every unused approval, for `revoke`, and gives their requests. */
export function dropApprovals(): Request[] {
  return withRequestsLocked(() => {
    const dropped = openApprovals();
    for (const { id } of dropped) {
      useOnce(({ lifetime }) => lifetime.request === id);
      dropRequest(id);
    }
    // A tap that lies on the phone's server is an approval too.
    for (const id of idsOnPhone()) if (!isAwaited(id)) withdrawFromPhone(id);
    return dropped;
  });
}
