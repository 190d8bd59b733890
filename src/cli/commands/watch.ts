import { answerRequest, awaitedIds, pendingRequests, type Request } from "../../ask/requests";
import { Fault } from "../../os/errors";
import { hasTerminalToItself, openTerminal } from "../../os/terminal";
import { announce, shortId } from "../../state/presence";
import { command } from "../command";
import { out, write } from "../output";
import { refuseInsideAgent } from "../person";
import { askAbout, isSettled } from "../queue";

const POLL_MS = 200;
/** So that a key meant for a question that has just gone does not answer the next. */
const BETWEEN_QUESTIONS_MS = 500;

/** Those that hold up a command come first. */
function nextRequest(): Request | undefined {
  const requests = pendingRequests();
  const awaited = requests.length > 0 ? awaitedIds() : undefined;
  return requests.find(({ id }) => awaited?.has(id)) ?? requests[0];
}

/** An old request makes way for one that a command is waiting for. */
function isOver(request: Request): boolean {
  return isSettled(request) || (!awaitedIds().has(request.id) && nextRequest()?.id !== request.id);
}

export default command({
  description: "Answer every agent's requests in this terminal, as they come",
  examples: ["tollgate watch"],
  async run() {
    refuseInsideAgent("watch");
    if (!hasTerminalToItself())
      throw new Fault("watch needs a terminal; a script can use `tollgate pending` and `approve`");
    announce("watch", shortId());
    out.log("Watching for requests. Ctrl-C ends it.");
    for (const terminal = openTerminal(); terminal?.state() !== "gone"; ) {
      const request = nextRequest();
      if (request) {
        write("\x07\n");
        const choice = await askAbout(request, isOver);
        const counted = choice !== undefined && answerRequest(request.id, { choice, channel: "watch" });
        const otherwise = isSettled(request) ? "answered elsewhere or withdrawn" : "put off";
        out.log(`${request.id}: ${counted ? (choice === "deny" ? "denied" : "approved") : otherwise}`);
      }
      await Bun.sleep(request ? BETWEEN_QUESTIONS_MS : POLL_MS);
    }
  },
});
