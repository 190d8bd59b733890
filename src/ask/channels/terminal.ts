import { inTurn } from "../../os/lock";
import { writeAll } from "../../os/output";
import { isTerminal, jobName, openTerminal } from "../../os/terminal";
import { inHome } from "../../state/home";
import { promptFor, promptLine } from "../prompt";
import { othersText } from "../question";
import { othersWaiting } from "../requests";
import type { Channel } from "./channel";

/** Long enough for a program that reads both the terminal and stderr to have got the question first. */
const AFTER_QUESTION_MS = 300;

export const terminal: Channel = {
  name: "terminal",
  joinsAfter: ({ onTerminal }) => (onTerminal ? 0 : undefined),
  async show(request, signal, { hiddenTerminal }) {
    const own = openTerminal();
    if (!own) return undefined;
    const elsewhere = `In another terminal, run: tollgate approve ${request.id}`;
    // lazygit shows stderr in the same pane as the question, and in a small window only the last line of it.
    const isCaptured = hiddenTerminal && !isTerminal(2);
    if (isCaptured) setTimeout(() => signal.aborted || writeAll(2, `\n${elsewhere}\n`), AFTER_QUESTION_MS);
    const hints = hiddenTerminal && !isCaptured ? [`Cannot type here? ${elsewhere}`] : [];
    const prompt = promptFor(request, () => othersText(othersWaiting(request.id)), hints);
    // Under `make -j` several shims share a terminal, and an answer must go to the question that it stands behind.
    // The turn is the job's and not the terminal's, or one stopped by Ctrl-Z would keep it from all that come after.
    const turn = inHome("locks", `terminal-${jobName()}`);
    return inTurn(turn, signal, () => promptLine(own, prompt, signal), "patiently").finally(own.close);
  },
};
