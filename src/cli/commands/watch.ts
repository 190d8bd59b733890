import { answerRequest } from "../../ask/answering";
import { awaitedIds, findRequest, isAwaited, othersWaiting, pendingRequests, type Request } from "../../ask/requests";
import { Fault } from "../../os/errors";
import { hasTerminalToItself, openTerminal } from "../../os/terminal";
import { announce, shortId } from "../../state/presence";
import { command } from "../command";
import { out, printLines, write } from "../output";
import { refuseInsideAgent } from "../person";
import { askAbout, hasGoneStale, isSettled, offerToRun, requestLine } from "../queue";

const POLL_MS = 200;
/** So that a key meant for a question that has just gone does not answer the next. */
const BETWEEN_QUESTIONS_MS = 500;

/** The ids of the stale requests, each of which is named once. */
const skipped = new Set<string>();

function skipIfStale(request: Request): boolean {
  if (!skipped.has(request.id) && hasGoneStale(request)) {
    skipped.add(request.id);
    out.log(requestLine(request, true));
  }
  return skipped.has(request.id) && !isAwaited(request.id);
}

/** Those that hold up a command come first. */
function nextRequest(): Request | undefined {
  const requests = pendingRequests();
  const awaited = requests.length > 0 ? awaitedIds() : undefined;
  return requests.find(({ id }) => awaited?.has(id)) ?? requests.find((request) => !skipIfStale(request));
}

function isCommandWaiting(): boolean {
  const awaited = awaitedIds();
  return awaited.size > 0 && pendingRequests().some(({ id }) => awaited.has(id));
}

/** An old request makes way for one that a command is waiting for. */
function isOver(request: Request): boolean {
  return isSettled(request) || (!isAwaited(request.id) && isCommandWaiting());
}

async function handle(request: Request): Promise<void> {
  const { id } = request;
  write("\x07\n");
  const answer = await askAbout(request, othersWaiting(id), isOver);
  const choice = answer?.choice;
  if (choice && choice !== "deny" && skipIfStale(request)) return;
  const late = !isAwaited(id);
  const counted = answer !== undefined && answerRequest(id, { ...answer, channel: "watch" });
  const otherwise = isSettled(request) ? "answered elsewhere or withdrawn" : "left for later";
  out.log(`${id}: ${counted ? (choice === "deny" ? "denied" : "approved") : otherwise}`);
  if (counted) printLines(findRequest(id)?.answer?.notes ?? []);
  if (counted && late && choice !== "deny") await offerToRun(request, isCommandWaiting);
}

/** While it is stopped it shows nothing, and no command should count on it. */
function announceWhileRunning(): void {
  let leave = announce("watch", shortId());
  process.on("SIGTSTP", () => {
    leave();
    process.kill(process.pid, "SIGSTOP");
    leave = announce("watch", shortId());
  });
}

export default command({
  description: "Answer all agents' questions in this terminal, as they come",
  examples: ["tollgate watch"],
  async run() {
    refuseInsideAgent("watch");
    if (!hasTerminalToItself())
      throw new Fault("watch needs a terminal", "A script can use `tollgate pending` and `tollgate approve`.");
    announceWhileRunning();
    out.log("Watching for questions. Press Ctrl-C to stop.");
    for (const terminal = openTerminal(); terminal?.state() !== "gone"; ) {
      const request = nextRequest();
      if (request) await handle(request);
      await Bun.sleep(request ? BETWEEN_QUESTIONS_MS : POLL_MS);
    }
  },
});
