import { ask } from "../ask/ask";
import { Fault } from "../os/errors";
import { withTilde, workingDirectory } from "../os/paths";
import { ADMIN_PATTERN } from "../policy/patterns";
import { tryConfig } from "../settings/settings";
import { identifyCaller } from "../state/caller";
import { commandHash } from "./identity";
import { logCall } from "./log";
import { plainQuestion } from "./question";
import { refusalText, refusedAfter } from "./refusal";

/** Inside an agent, this `tollgate` command goes on only if a person allows it. Gives whether one was asked. */
export async function askIfInsideAgent(): Promise<boolean> {
  const caller = identifyCaller();
  if (caller.agent === undefined) return false;
  const call = { tool: "tollgate", args: process.argv.slice(2), cwd: workingDirectory(), env: process.env };
  const context = [`  ${withTilde(call.cwd)}  changes tollgate itself`];
  const question = plainQuestion(call, caller, {
    pattern: ADMIN_PATTERN,
    key: commandHash(call),
    grantable: false,
    context,
  });
  const loaded = tryConfig();
  const reply = await ask(question, { caller, config: loaded.config, isMoot: () => false });

  const answer = reply.kind === "answered" ? reply : undefined;
  const decision = !answer ? "unanswered" : answer.choice === "deny" ? "denied" : "allowed-once";
  logCall(call, { caller, loaded }, { pattern: ADMIN_PATTERN, decision, channel: answer?.channel });
  if (decision === "allowed-once") return true;
  throw new Fault(refusalText(question.binary, question.args, refusedAfter(reply)));
}
