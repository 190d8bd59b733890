import { answerRequest } from "../../ask/answering";
import { parserFor } from "../../ask/answers";
import { notAnAnswer } from "../../ask/layout";
import { drawPanel } from "../../ask/panel/panel";
import { CSI } from "../../ask/panel/sequences";
import { beginQuestion, newTyping, readInput, typedSoFar } from "../../ask/panel/typing";
import { isAwaited, othersWaiting } from "../../ask/requests";
import { Fault } from "../../os/errors";
import { openKeyboard } from "../../os/keyboard";
import { command } from "../command";
import { refuseInsideAgent } from "../person";
import { isSettled, pendingById } from "../queue";

const POLL_MS = 200;

export default command({
  description: "Ask about one request, inside a tmux popup",
  examples: ["tollgate popup c41d07"],
  hidden: true,
  args: { id: { type: "positional", required: true, description: "The request's id" } },
  async run({ id }) {
    refuseInsideAgent("popup");
    const request = pendingById(id);
    const keyboard = openKeyboard();
    if (!keyboard) throw new Fault("popup needs a terminal", `A script can use \`tollgate approve ${id}\`.`);
    const typing = newTyping();
    let gone = false;
    let drawn = "";
    const draw = (): void => {
      const typed = typedSoFar(typing, performance.now());
      const note = typing.wrongLine ? notAnAnswer(request, typing.wrongLine) : undefined;
      const panel = drawPanel(
        { request, others: othersWaiting(id), typed, note, hint: "closes this" },
        keyboard.size(),
      );
      if (panel !== drawn) keyboard.write(`${CSI}2J${panel}`);
      drawn = panel;
    };
    keyboard.take();
    try {
      keyboard.write(`${CSI}?2004h`);
      beginQuestion(typing, performance.now());
      const reading = keyboard.read((bytes) => {
        const { answer, toggled } = readInput(typing, bytes.toString("latin1"), performance.now(), parserFor(request));
        if (answer) answerRequest(id, { ...answer, channel: "tmux" });
        gone ||= toggled;
        draw();
      });
      void reading.finally(() => {
        gone = true;
      });
      for (; !gone && !isSettled(request) && isAwaited(id); await Bun.sleep(POLL_MS)) draw();
    } finally {
      keyboard.write(`${CSI}?2004l`);
      keyboard.release();
    }
  },
});
