import { desktopDialogs } from "../../os/desktop";
import { inTurn } from "../../os/lock";
import { inHome } from "../../state/home";
import { commandText } from "../question";
import type { Answer } from "../requests";
import type { Channel } from "./channel";

const UNATTENDED_MS = 15_000;

const BUTTONS: ReadonlyMap<string, Answer["choice"]> = new Map([
  ["Deny", "deny"],
  ["Allow for session", "session"],
  ["Allow once", "once"],
]);

export const desktop: Channel = {
  name: "desktop",
  joinsAfter({ notify, onTerminal, hiddenTerminal, onRun }) {
    if (notify.desktop === "never" || desktopDialogs().length === 0) return undefined;
    const shownElsewhere = onRun || (onTerminal && !hiddenTerminal);
    return notify.desktop === "auto" && shownElsewhere ? UNATTENDED_MS : 0;
  },
  show: (request, signal) =>
    inTurn(inHome("locks", "desktop"), signal, async () => {
      const text = [`Allow ${commandText(request)}?`, "", ...request.context].join("\n");
      for (const dialog of desktopDialogs()) {
        const result = await dialog({ title: "tollgate", text, buttons: [...BUTTONS.keys()] }, signal);
        if (result !== "failed" || signal.aborted) return BUTTONS.get(result);
      }
      return undefined;
    }),
};
