/** What the commands that answer requests share. */
import { promptFor } from "../ask/prompt";
import { commandText } from "../ask/question";
import {
  answerRequest,
  type Choice,
  findRequest,
  type GivenAnswer,
  pendingRequests,
  type Request,
} from "../ask/requests";
import { Fault } from "../os/errors";
import { out, printLines } from "./output";
import { askPerson, canAskPerson } from "./person";

const POLL_MS = 100;

function age({ time }: Request): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  return minutes < 1 ? "just now" : minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

export function describeRequest(request: Request): string[] {
  return [`${request.id}  ${commandText(request)}  ${age(request)}`, ...request.context];
}

export function pendingById(id: string): Request {
  const request = findRequest(id);
  if (!request) throw new Fault(`there is no pending request ${id}; \`tollgate pending\` lists them`);
  if (request.answer)
    throw new Fault(`request ${id} was already ${request.answer.choice === "deny" ? "denied" : "approved"}`);
  return request;
}

export function submit(request: Request, answer: GivenAnswer): void {
  if (!answerRequest(request.id, answer)) throw new Fault(`request ${request.id} was already answered or withdrawn`);
  out.log(`${answer.choice === "deny" ? "Denied" : "Approved"} ${request.id}: ${commandText(request)}`);
}

/** The pending requests, for a command that was given no id and so must ask about each. */
export function requestsToAskAbout(verb: string): Request[] {
  const requests = pendingRequests();
  if (requests.length === 0) throw new Fault("there are no pending requests");
  if (canAskPerson()) return requests;
  printLines(requests.flatMap(describeRequest));
  throw new Fault(`there is no terminal to ask on: name the request, as in \`tollgate ${verb} ${requests[0]?.id}\``);
}

export function isSettled({ id }: Request): boolean {
  const current = findRequest(id);
  return !current || current.answer !== undefined;
}

/** Undefined if the terminal goes or the question is over first: by default, when it is answered elsewhere. */
export function askAbout(request: Request, isOver = isSettled): Promise<Choice | undefined> {
  const over = new AbortController();
  const timer = setInterval(() => isOver(request) && over.abort(), POLL_MS);
  const prompt = promptFor(request, () => `request ${request.id}, ${age(request)}`);
  return askPerson(prompt, over.signal).finally(() => clearInterval(timer));
}
