import { inTurn } from "../../os/lock";
import { jobName, openTerminal } from "../../os/terminal";
import { inHome } from "../../state/home";
import { promptFor, promptLine } from "../prompt";
import { othersText } from "../question";
import { othersWaiting } from "../requests";
import type { Channel } from "./channel";

export const terminal: Channel = {
  name: "terminal",
  joinsAfter: ({ onTerminal }) => (onTerminal ? 0 : undefined),
  async show(request, signal, { hiddenTerminal }) {
    const own = openTerminal();
    if (!own) return undefined;
    const elsewhere = `Cannot type here? In another terminal, run: tollgate approve ${request.id}`;
    const prompt = promptFor(request, () => othersText(othersWaiting(request.id)), hiddenTerminal ? [elsewhere] : []);
    // Under `make -j` several shims share a terminal, and an answer must go to the question that it stands behind.
    // The turn is the job's and not the terminal's, or one stopped by Ctrl-Z would keep it from all that come after.
    const turn = inHome("locks", `terminal-${jobName()}`);
    return inTurn(turn, signal, () => promptLine(own, prompt, signal), "patiently").finally(own.close);
  },
};
