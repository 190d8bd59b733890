/** The gate's side of an agent's own dialog, which the hook has put up before the command started. */
import { type Question, withdrawRequests } from "../ask/requests";
import { attempt } from "../os/errors";
import type { World } from "../recognise/vocabulary";
import { hasDialog, noteHarms, TICKET_VARIABLE, takeTicket } from "../state/tickets";
import { type Assessment, type Context, operationsIn } from "./assess";
import { keyByWords } from "./intent";
import type { Refusal } from "./refusal";

type DialogAnswer = "yes" | "less was shown" | undefined;

/** These very words at these very commits, by local data alone, so that the hook and the shim come to the same. */
export function dialogKey(glance: Assessment, world: World): string {
  const { tool, args, cwd } = glance.label;
  return keyByWords({ label: { tool, args, cwd }, operations: operationsIn(glance) }, world);
}

export function harmsOf({ context, harmLines = 0 }: Question): string[] {
  return context.slice(0, harmLines);
}

export function answerInDialog(glance: Assessment, question: Question, { world, loaded }: Context): DialogAnswer {
  const secret = loaded.config.notify.agent === "never" ? undefined : process.env[TICKET_VARIABLE];
  const shown = secret ? takeTicket(secret, dialogKey(glance, world)) : undefined;
  if (!shown) return undefined;
  // A look at the remote that only confirms a guess has found nothing new.
  const certain = (line: string): string => line.replace(" is probably ", " is ");
  if (!new Set(harmsOf(question).map(certain)).isSubsetOf(new Set(shown.map(certain)))) return "less was shown";
  withdrawRequests(question.key);
  return "yes";
}

/** For a question that nothing showed: how the agent gets it into its dialog, if it has one. */
export function leaveToDialog(
  glance: Assessment,
  question: Question,
  { caller, world, loaded }: Context,
  answer: DialogAnswer,
): Partial<Refusal> {
  if (!caller.agent || loaded.config.notify.agent === "never" || !hasDialog(caller.session)) return {};
  attempt(() => noteHarms(caller.session, dialogKey(glance, world), harmsOf(question)));
  return {
    why: answer ? "it would do harm that the dialog did not show" : "nobody has been asked about it yet",
    toAgent:
      "issue this command by itself, in a call of its own and with these very words, and your user is asked in your permission dialog. " +
      "If that brings up no dialog, stop and tell your user.",
  };
}
