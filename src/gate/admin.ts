import { ask } from "../ask/ask";
import { Fault } from "../os/errors";
import { withTilde, workingDirectory } from "../os/paths";
import { ADMIN_PATTERN } from "../policy/patterns";
import { record } from "../state/audit";
import { identifyCaller } from "../state/caller";
import { commandHash } from "./identity";
import { plainQuestion } from "./question";
import { refusalText, refusedAfter } from "./refusal";
import { tryConfig } from "./settings";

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
  const { config, fault } = tryConfig();
  const reply = await ask(question, { caller, config, isMoot: () => false });

  const answer = reply.kind === "answered" ? reply : undefined;
  const decision = !answer ? "unanswered" : answer.choice === "deny" ? "denied" : "allowed-once";
  const { binary, args, pattern, cwd, agent } = question;
  const entry = {
    binary,
    args,
    pattern,
    decision,
    cwd,
    channel: answer?.channel,
    session: caller.session?.id,
    agent,
  } as const;
  record(entry, fault ? undefined : config.audit);
  if (decision === "allowed-once") return true;
  throw new Fault(refusalText(binary, args, refusedAfter(reply)));
}
