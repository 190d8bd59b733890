/**
 * The gate's side of an agent's own dialog, which the hook puts up before the command starts. The hook gives a
 * permission that needs a secret, and that secret goes only into the call that runs after a yes.
 */
import { withdrawRequests } from "../ask/queue";
import type { Question } from "../ask/requests";
import { sha256 } from "../os/text";
import { type Candidate, coversCommand } from "../policy/permissions";
import type { World } from "../recognise/vocabulary";
import { hasDialog, noteHarms } from "../state/dialogs";
import { givePermission, useOnce } from "../state/permissions";
import type { Assessment, Context } from "./assess";
import { hash } from "./effect";
import type { Refusal } from "./refusal";
import { apartFromOptions, sameOperation } from "./running";

export const SECRET_VARIABLE = "TOLLGATE_ASKED";

type DialogAnswer = "yes" | "less was shown" | undefined;

/** `local` is an assessment by local data alone, on which the hook and the shim agree. */
function operationsOf(local: Assessment, world: World): Candidate[] {
  return local.all.map((judged) => apartFromOptions(judged, local.label, world));
}

export function dialogKey(local: Assessment, world: World): string {
  return hash(operationsOf(local, world).map(({ effect }) => effect()));
}

export function harmLinesOf({ context, harmLines = 0 }: Question): string[] {
  return context.slice(0, harmLines);
}

/** Lets the one call that carries `secret` do this. `harms` are the lines about harm that the dialog shows. */
export function permitAfterDialog(secret: string, local: Assessment, world: World, harms: string[]): void {
  const scopes = operationsOf(local, world).map((candidate) => ({ ...sameOperation(candidate), harms }));
  givePermission({ kind: "once", proof: sha256(secret) }, scopes);
}

/** Uses up that permission, and gives the lines about harm that the dialog showed. Undefined if there is none. */
export function useDialogPermission(secret: string, local: Assessment, world: World): string[] | undefined {
  const permission = useOnce(
    ({ lifetime, scopes }) => lifetime.proof === sha256(secret) && coversCommand(scopes, operationsOf(local, world)),
  );
  return permission?.scopes.flatMap(({ harms = [] }) => harms);
}

export function answerInDialog(local: Assessment, question: Question, { world, loaded }: Context): DialogAnswer {
  const secret = loaded.config.notify.agent === "never" ? undefined : process.env[SECRET_VARIABLE];
  const shown = secret ? useDialogPermission(secret, local, world) : undefined;
  if (!shown) return undefined;
  // A look at the remote that only confirms a guess has found nothing new.
  const certain = (line: string): string => line.replace(" is probably ", " is ");
  if (!new Set(harmLinesOf(question).map(certain)).isSubsetOf(new Set(shown.map(certain)))) return "less was shown";
  withdrawRequests(question.key);
  return "yes";
}

/** For a question that no channel showed: tells the agent how to get it into its dialog, if it has one. */
export function leaveToDialog(
  local: Assessment,
  question: Question,
  { caller, world, loaded }: Context,
  answer: DialogAnswer,
): Partial<Refusal> {
  if (!caller.agent || loaded.config.notify.agent === "never" || !hasDialog(caller.session)) return {};
  noteHarms(caller.session, dialogKey(local, world), harmLinesOf(question));
  return {
    why: answer ? "it would do harm that the dialog did not show" : "nobody has been asked about it yet",
    toAgent: [
      "issue this command by itself, in a call of its own.",
      "The line must hold nothing else: no cd, &&, pipe, redirection (not even 2>&1), comment, backtick or $(…).",
      "Put a long text into a file, and name that file instead.",
      "Your user is then asked in your permission dialog. If no dialog appears, stop and tell your user.",
    ].join("\n"),
  };
}
