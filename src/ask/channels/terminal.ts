import { inTurn } from "../../os/lock";
import { openTerminal, terminalName } from "../../os/terminal";
import { inHome } from "../../state/home";
import { promptFor, promptLine } from "../prompt";
import type { Channel } from "./channel";

export const terminal: Channel = {
  name: "terminal",
  joinsAfter: ({ onTerminal }) => (onTerminal ? 0 : undefined),
  async show(request, signal) {
    const own = openTerminal();
    if (!own) return undefined;
    const prompt = promptFor(request);
    // Under `make -j` several shims share a terminal, and an answer must go to the question that it stands behind.
    const turn = inHome("locks", `terminal-${terminalName()}`);
    return inTurn(turn, signal, () => promptLine(own, prompt, signal)).finally(own.close);
  },
};
