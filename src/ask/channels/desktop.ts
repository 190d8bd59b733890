import { desktopDialogs } from "../../os/desktop";
import { Fault } from "../../os/errors";
import { inTurn } from "../../os/lock";
import { inHome } from "../../state/home";
import type { Choice } from "../answers";
import { contextLines } from "../layout";
import { commandText, othersText } from "../question";
import { othersWaiting, type Request } from "../requests";
import type { Channel } from "./channel";

const UNATTENDED_MS = 15_000;

const BUTTONS: readonly { label: string; key: string; choice: Choice }[] = [
  { label: "Deny", key: "n", choice: "deny" },
  { label: "Allow for session", key: "a", choice: "session" },
  { label: "Allow for branch", key: "b", choice: "here" },
  { label: "Allow once", key: "y", choice: "once" },
];

/** No button for a grant that would be empty. Where there is room for one grant only, it is the narrower. */
function buttonsFor(request: Request, most: number): typeof BUTTONS {
  const useful = BUTTONS.filter(({ choice }) => request.offers.some((offer) => offer.choice === choice));
  return useful.length > most ? useful.filter(({ choice }) => choice !== "session") : useful;
}

/** A dialog has no colours and no keys: a sign marks the harm, and the phrases for the grants name their buttons. */
function textFor(request: Request, buttons: typeof BUTTONS): string {
  const context = contextLines(request).map(({ text, isHarm }, index) =>
    isHarm && index === 0 ? `⚠ ${text.trim()}` : text,
  );
  const covers = buttons.slice(1, -1).flatMap(({ label, key }) => {
    const offer = request.offers.find((each) => each.key === key);
    return offer ? [`${label}: ${offer.covers}`] : [];
  });
  const parts = [[`Allow ${commandText(request)}?`], context, covers, [othersText(othersWaiting(request.id))]];
  return parts
    .map((lines) => lines.join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

export const desktop: Channel = {
  name: "desktop",
  joinsAfter({ notify, onTerminal, hiddenTerminal, onRun }) {
    if (notify.desktop === "never" || desktopDialogs().length === 0) return undefined;
    const shownElsewhere = onRun || (onTerminal && !hiddenTerminal);
    return notify.desktop === "auto" && shownElsewhere ? UNATTENDED_MS : 0;
  },
  show: (request, signal) =>
    inTurn(inHome("locks", "desktop"), signal, async () => {
      for (const { show, mostButtons } of desktopDialogs()) {
        const buttons = buttonsFor(request, mostButtons);
        const dialog = {
          title: "tollgate",
          text: textFor(request, buttons),
          buttons: buttons.map(({ label }) => label),
        };
        const result = await show(dialog, signal);
        const choice = BUTTONS.find(({ label }) => label === result)?.choice;
        if (result !== "failed" || signal.aborted) return choice && { choice };
      }
      throw new Fault("no dialog could be shown");
    }),
};
