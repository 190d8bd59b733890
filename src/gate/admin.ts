import { ask } from "../ask/ask";
import { exitNow } from "../os/exec";
import { withTilde } from "../os/paths";
import { tryConfig } from "../settings/config";
import { identifyCaller } from "../state/caller";
import { logIntent } from "./log";
import { ownCommand, ownQuestion } from "./question";
import { printRefusal, refusedAfter } from "./refusal";

/**
 * Inside an agent, this `tollgate` command ends here unless a person allows it. The question shows `effect`, which says
 * what the command does. Gives whether a person was asked.
 */
export async function askIfInsideAgent(effect: string): Promise<boolean> {
  const caller = identifyCaller();
  if (caller.agent === undefined) return false;
  const intent = ownCommand(process.argv.slice(2));
  const question = ownQuestion(intent, caller, `${withTilde(intent.label.cwd)}  ${effect}`);
  const loaded = tryConfig();
  const reply = await ask(question, { caller, config: loaded.config, isObsolete: () => false });

  const answer = reply.kind === "answered" ? reply : undefined;
  const decision = !answer ? "unanswered" : answer.choice === "deny" ? "denied" : "allowed-once";
  logIntent(intent, { caller, loaded }, { decision, channel: answer?.channel });
  if (decision === "allowed-once") return true;
  printRefusal(intent, refusedAfter(reply));
  return exitNow(1);
}
