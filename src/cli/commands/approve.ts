import { type Choice, isAwaited, openApprovals, pendingRequests, type Request } from "../../ask/requests";
import { Fault } from "../../os/errors";
import { isPresent } from "../../os/quick-files";
import { command } from "../command";
import { out, printLines } from "../output";
import { refuseInsideAgent } from "../person";
import {
  askAbout,
  describeRequest,
  hasGoneStale,
  isSettled,
  offerToRun,
  pendingById,
  RUNS_WHEN_ISSUED,
  requestLine,
  requestsToAskAbout,
  submit,
} from "../queue";
import { rerun, whyNotRunnable } from "../rerun";

function check(request: Request, choice: Choice, run: boolean): void {
  const { id, cwd, grants } = request;
  if (choice === "branch" && !grants?.branch) {
    throw new Fault(`request ${id} has no branch to allow: approve it without --branch`);
  }
  if (hasGoneStale(request)) {
    const gone = isPresent(cwd) ? "its commits are" : `its directory ${cwd} is`;
    throw new Fault(`request ${id} is stale, as ${gone} gone: issue the command again, or \`tollgate deny ${id}\``);
  }
  const obstacle = run && whyNotRunnable(request);
  if (obstacle) {
    throw new Fault(`request ${id} cannot be run, as ${obstacle}: approve it without --run, then issue it again`);
  }
}

/** Gives whether all went well. */
async function approve(request: Request, choice: Choice, run: boolean | "offer"): Promise<boolean> {
  const late = choice !== "deny" && !isAwaited(request.id);
  if (choice !== "deny") check(request, choice, late && run === true);
  if (!request.answer) submit(request, { choice, channel: "cli" });
  if (!late) return true;
  if (run) return run === "offer" ? offerToRun(request) : rerun(request);
  out.log(RUNS_WHEN_ISSUED);
  return true;
}

async function askAboutEach(yes: Choice, run: boolean): Promise<boolean> {
  const all = [...pendingRequests(), ...(run ? openApprovals() : [])];
  const stale = all.filter(hasGoneStale);
  printLines(stale.map(requestLine));
  const requests = requestsToAskAbout(
    "approve",
    all.filter((request) => !stale.includes(request)),
  );
  let succeeded = true;
  for (const [index, request] of requests.entries()) {
    if (request.answer) {
      printLines(describeRequest(request));
      succeeded = (await offerToRun(request)) && succeeded;
    } else if (!isSettled(request)) {
      const choice = await askAbout(request, requests.length - index - 1);
      if (choice) succeeded = (await approve(request, choice === "once" ? yes : choice, run || "offer")) && succeeded;
    }
  }
  return succeeded;
}

export default command({
  description: "Approve a request; without an id, ask about each",
  examples: ["tollgate approve", "tollgate approve c41d07 --run"],
  args: {
    id: { type: "positional", required: false, description: "The request's id" },
    session: { type: "boolean", description: "Also allow its pattern for the rest of its shell session, like `a`" },
    branch: { type: "boolean", description: "Also allow it on these branches for that session, like `b`" },
    run: { type: "boolean", description: "Run the command now if it has stopped waiting, also if already approved" },
  },
  async run({ id, session, branch, run = false }) {
    refuseInsideAgent("approve");
    if (session && branch) throw new Fault("give either --session or --branch");
    const yes = session ? "session" : branch ? "branch" : "once";
    if (!id) return (await askAboutEach(yes, run)) ? 0 : 1;
    const approved = run && yes === "once" ? openApprovals().find((request) => request.id === id) : undefined;
    return (await approve(approved ?? pendingById(id), yes, run)) ? 0 : 1;
  },
});
