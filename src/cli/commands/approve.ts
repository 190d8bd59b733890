import { awaitedIds, type Choice, type Request } from "../../ask/requests";
import { Fault } from "../../os/errors";
import { isPresent } from "../../os/quick-files";
import { runInForeground } from "../../os/spawn";
import { command } from "../command";
import { out } from "../output";
import { refuseInsideAgent } from "../person";
import { askAbout, pendingById, requestsToAskAbout, submit } from "../queue";

function checkRunnable({ id, masked, cwd }: Request): void {
  if (masked) {
    throw new Fault(
      `request ${id} has credentials, which are not stored: approve it without --run, then issue it again`,
    );
  }
  if (!isPresent(cwd)) throw new Fault(`request ${id} cannot be run: its directory ${cwd} is gone`);
}

/** Gives whether all went well. */
async function approve(request: Request, choice: Choice, run: boolean): Promise<boolean> {
  if (choice === "branch" && !request.grants?.branch) {
    throw new Fault(`request ${request.id} has no branch to allow: approve it without --branch`);
  }
  const late = choice !== "deny" && !awaitedIds().has(request.id);
  if (late && run) checkRunnable(request);
  submit(request, { choice, channel: "cli" });
  // Through the gate again, which uses up the approval only if the commits are still the same.
  if (late && run)
    return (await runInForeground([process.execPath, ...request.args], request.binary, request.cwd)) === 0;
  if (late) out.log("It is no longer waiting. Issued again within the hour, with the same commits, it runs once.");
  return true;
}

export default command({
  description: "Approve a request; without an id, ask about each",
  examples: ["tollgate approve", "tollgate approve c41d07 --run"],
  args: {
    id: { type: "positional", required: false, description: "The request's id" },
    session: { type: "boolean", description: "Also allow its pattern for the rest of its shell session, like `a`" },
    branch: { type: "boolean", description: "Also allow it on these branches for that session, like `b`" },
    run: { type: "boolean", description: "Run the command now if it has stopped waiting" },
  },
  async run({ id, session, branch, run = false }) {
    refuseInsideAgent("approve");
    if (session && branch) throw new Fault("give either --session or --branch");
    const yes = session ? "session" : branch ? "branch" : "once";
    let succeeded = true;
    for (const request of id ? [pendingById(id)] : requestsToAskAbout("approve")) {
      const choice = id ? "once" : await askAbout(request);
      if (choice && !(await approve(request, choice === "once" ? yes : choice, run))) succeeded = false;
    }
    return succeeded ? 0 : 1;
  },
});
