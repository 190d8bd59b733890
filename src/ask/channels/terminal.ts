import { inTurn } from "../../os/lock";
import { openTerminal, terminalName } from "../../os/terminal";
import { inHome } from "../../state/home";
import { promptLine } from "../prompt";
import { parseChoice, questionLine } from "../question";
import type { Channel } from "./channel";

export const terminal: Channel = {
  name: "terminal",
  joinsAfter: ({ onTerminal }) => (onTerminal ? 0 : undefined),
  async show(request, signal) {
    const own = openTerminal();
    if (!own) return undefined;
    const prompt = { context: request.context, question: questionLine(request), parse: parseChoice };
    // Under `make -j` several shims share a terminal, and an answer must go to the question that it stands behind.
    const turn = inHome("locks", `terminal-${terminalName()}`);
    return inTurn(turn, signal, () => promptLine(own, prompt, signal)).finally(own.close);
  },
};
