import { openApprovals } from "../../ask/answering";
import { type Choice, canBeGiven, type TypedAnswer } from "../../ask/answers";
import { isAwaited, pendingRequests, type Request } from "../../ask/requests";
import { rulesForRecorded } from "../../gate/remember";
import { Fault } from "../../os/errors";
import { isPresent } from "../../os/quick-files";
import { tryConfig } from "../../settings/config";
import { command, UsageError } from "../command";
import { out, printLines } from "../output";
import { refuseInsideAgent } from "../person";
import {
  afterLateApproval,
  askAbout,
  describeRequests,
  hasGoneStale,
  isSettled,
  offerToRun,
  pendingById,
  requestLine,
  requestsToAskAbout,
  staleRequests,
  submit,
} from "../queue";
import { rerun, whyNotRunnable } from "../rerun";

function whyNotOffered(request: Request, choice: Choice): string {
  if (choice === "rest") return "it is not a step of a package script or a task runner";
  if (choice === "here")
    return request.session ? "it has no branch or target to remember" : "its shell session is unknown";
  const remembered = rulesForRecorded({ ...request, operations: request.operations ?? [] }, tryConfig());
  return "obstacle" in remembered
    ? remembered.obstacle
    : `its question did not offer that; try \`tollgate allow ${request.id}\``;
}

function check(request: Request, choice: Choice, run: boolean): void {
  const { id, cwd } = request;
  if (!canBeGiven(choice, request)) {
    throw new Fault(
      `request ${id} was not approved, as ${whyNotOffered(request, choice)}`,
      "Approve it without that option.",
    );
  }
  if (hasGoneStale(request)) {
    const gone = isPresent(cwd) ? "its commits are" : `its directory ${cwd} is`;
    throw new Fault(
      `request ${id} is stale, as ${gone} gone`,
      `Run the command again, or drop the request with \`tollgate deny ${id}\`.`,
    );
  }
  const obstacle = run && whyNotRunnable(request);
  if (obstacle) {
    throw new Fault(
      `request ${id} cannot be run, as ${obstacle}`,
      "Approve it without --run, then run the command again.",
    );
  }
}

/** Gives whether all went well. */
async function approve(request: Request, answer: TypedAnswer, run: boolean | "offer"): Promise<boolean> {
  const { choice } = answer;
  const late = choice !== "deny" && !isAwaited(request.id);
  if (choice !== "deny") check(request, choice, late && run === true);
  if (!request.answer) submit(request, { ...answer, channel: "cli" });
  if (choice === "session" && !request.gives.session)
    out.log("It is allowed once only, as it is asked about every time.");
  if (!late) return true;
  if (run) return run === "offer" ? offerToRun(request) : rerun(request);
  out.log(afterLateApproval(request));
  return true;
}

async function askAboutEach(yes: Choice, run: boolean): Promise<boolean> {
  const all = [...pendingRequests(), ...(run ? openApprovals() : [])];
  const stale = staleRequests(all);
  printLines([...stale].map((request) => requestLine(request, true)));
  const requests = requestsToAskAbout(
    "approve",
    all.filter((request) => !stale.has(request)),
  );
  let succeeded = true;
  for (const [index, request] of requests.entries()) {
    if (request.answer) {
      printLines(describeRequests([request]));
      succeeded = (await offerToRun(request)) && succeeded;
    } else if (!isSettled(request)) {
      const typed = await askAbout(request, requests.length - index - 1);
      const answer = typed?.choice === "once" ? { choice: yes } : typed;
      if (answer) succeeded = (await approve(request, answer, run || "offer")) && succeeded;
    }
  }
  return succeeded;
}

export default command({
  description: "Say yes to a waiting command, or go through all of them",
  examples: ["tollgate approve", "tollgate approve c41d07 --run", "tollgate approve c41d07 --always"],
  args: {
    id: {
      type: "positional",
      required: false,
      description: "An id from `tollgate pending`. Without one, it asks about each",
    },
    rest: { type: "boolean", description: "Also allow the rest of the script that started it, like `r`" },
    here: {
      type: "boolean",
      description: "Also allow such commands on this target until its terminal closes, like `b`",
    },
    branch: { type: "boolean", description: "The same as --here" },
    session: { type: "boolean", description: "Also allow such commands anywhere until its terminal closes, like `a`" },
    always: { type: "boolean", description: "Also add a rule that allows such commands on this target for good" },
    run: {
      type: "boolean",
      description: "Run the command here and now if it has stopped waiting. This also works after an earlier approval",
    },
  },
  async run({ id, rest, here, branch, session, always, run = false }) {
    refuseInsideAgent("approve");
    const flags = { rest, here: here || branch, session, always };
    const [yes = "once", ...others] = (["rest", "here", "session", "always"] as const).filter(
      (choice) => flags[choice],
    );
    if (others.length > 0) throw new UsageError("give only one of --rest, --here, --session and --always");
    if (!id) return (await askAboutEach(yes, run)) ? 0 : 1;
    const approved = run && yes === "once" ? openApprovals().find((request) => request.id === id) : undefined;
    return (await approve(approved ?? pendingById(id), { choice: yes }, run)) ? 0 : 1;
  },
});
