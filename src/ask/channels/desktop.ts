import { type Dialog, type DialogProgram, dialogPrograms } from "../../os/desktop";
import { Fault } from "../../os/errors";
import { inTurn } from "../../os/lock";
import { inHome } from "../../state/home";
import type { Choice, Offer } from "../answers";
import { buttonLabel, offersThatFit } from "../buttons";
import { contextLines } from "../layout";
import { commandText, othersText } from "../question";
import { othersWaiting, type Request } from "../requests";
import type { Channel } from "./channel";

const UNATTENDED_MS = 15_000;
const [DENY, ALLOW_ONCE] = ["Deny", "Allow once"];

/** A dialog has no colours and no keys. A sign marks the harm, and a line says what each further button covers. */
function textFor(request: Request, further: readonly Offer[]): string {
  const { id, offers } = request;
  const context = contextLines(request).map(({ text, isHarm }) => (isHarm ? text.replace(/^ *! /, "⚠ ") : text));
  const covers = further.map(({ choice, covers }) => `${buttonLabel(choice, request)}: ${covers}`);
  const hasMore = offers.length > further.length + 2;
  const parts = [
    [`Allow ${commandText(request)}?`],
    context,
    [othersText(othersWaiting(id))],
    [...covers, ...(hasMore ? [`For more answers, run \`tollgate approve\` in a terminal.`] : [])],
  ];
  return parts
    .map((lines) => lines.join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

/** Deny comes first, since some programs give the first button the focus. */
function dialogFor(request: Request, { mostButtons }: DialogProgram): Dialog {
  const further = offersThatFit(request, mostButtons - 2).toReversed();
  return {
    title: "tollgate",
    text: textFor(request, further),
    buttons: [DENY, ...further.map(({ choice }) => buttonLabel(choice, request)), ALLOW_ONCE],
    reasonPrompt: "If you deny it, you can say why, or what to do instead:",
  };
}

function choiceOf(button: string, request: Request): Choice | undefined {
  if (button === DENY) return "deny";
  if (button === ALLOW_ONCE) return "once";
  return offersThatFit(request).find(({ choice }) => buttonLabel(choice, request) === button)?.choice;
}

export const desktop: Channel = {
  name: "desktop",
  joinsAfter({ notify, onTerminal, hiddenTerminal, onRun }) {
    if (notify.desktop === "never" || dialogPrograms().length === 0) return undefined;
    const shownElsewhere = onRun || (onTerminal && !hiddenTerminal);
    return notify.desktop === "auto" && shownElsewhere ? UNATTENDED_MS : 0;
  },
  show: (request, signal) =>
    inTurn(inHome("locks", "desktop"), signal, async () => {
      for (const program of dialogPrograms()) {
        const reply = await program.show(dialogFor(request, program), signal);
        if (signal.aborted) return undefined;
        if (reply === "failed") continue;
        const choice = choiceOf(reply.button, request);
        return choice && { choice, reason: (choice === "deny" && reply.reason?.trim()) || undefined };
      }
      throw new Fault("no dialog could be shown");
    }),
};
