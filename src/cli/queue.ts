/** What the commands that answer requests share. */

import { answerRequest, openApprovals } from "../ask/answering";
import type { Answer, TypedAnswer } from "../ask/answers";
import { promptFor } from "../ask/prompt";
import { commandText, othersText } from "../ask/question";
import { awaitedIds, findRequest, isAwaited, pendingRequests, type Request } from "../ask/requests";
import { staleAmong } from "../gate/stale";
import { Fault } from "../os/errors";
import { world } from "../shim/real-tool";
import { out, printLines } from "./output";
import { askPerson, canAskPerson, confirm } from "./person";
import { rerun, whyNotRunnable } from "./rerun";

const POLL_MS = 250;

function age(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  return minutes < 1 ? "just now" : minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

/** A command that still waits looks at its commits again by itself, so its request is never stale. */
export function staleRequests(requests: readonly Request[]): Set<Request> {
  const awaited = awaitedIds();
  const late = requests.filter(({ id }) => !awaited.has(id));
  return staleAmong(late, world);
}

export function hasGoneStale(request: Request): boolean {
  return staleRequests([request]).size > 0;
}

/** `c41d07  git [push origin main]  3 min ago`, and what became of it. */
export function requestLine(request: Request, isStale: boolean): string {
  const { id, time, answer } = request;
  const when = answer ? `approved ${age(answer.time)}, not yet used` : age(time);
  return `${id}  ${commandText(request)}  ${when}${isStale ? "  (stale: its commits are gone)" : ""}`;
}

export function describeRequests(requests: readonly Request[]): string[] {
  const stale = staleRequests(requests);
  return requests.flatMap((request) => [requestLine(request, stale.has(request)), ...request.context]);
}

export function pendingById(id: string): Request {
  const request = findRequest(id);
  if (!request) throw new Fault(`there is no pending request ${id}`, "`tollgate pending` lists them.");
  if (request.answer)
    throw new Fault(`request ${id} was already ${request.answer.choice === "deny" ? "denied" : "approved"}`);
  return request;
}

export function submit(request: Request, answer: Answer): void {
  if (!answerRequest(request.id, answer)) throw new Fault(`request ${request.id} was already answered or withdrawn`);
  out.log(`${answer.choice === "deny" ? "Denied" : "Approved"} ${request.id}: ${commandText(request)}`);
  printLines(findRequest(request.id)?.answer?.notes ?? []);
}

/** Gives the requests that `approve` or `deny` asks about one by one when no id was given. */
export function requestsToAskAbout(verb: string, requests: Request[] = pendingRequests()): Request[] {
  if (requests.length === 0) throw new Fault("there are no pending requests");
  if (canAskPerson()) return requests;
  printLines(describeRequests(requests));
  throw new Fault("there is no terminal to ask on", `Name the request, as in \`tollgate ${verb} ${requests[0]?.id}\`.`);
}

export function isSettled({ id }: Request): boolean {
  const current = findRequest(id);
  return !current || current.answer !== undefined;
}

function until<T>(isOver: () => boolean, ask: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const over = new AbortController();
  const timer = setInterval(() => isOver() && over.abort(), POLL_MS);
  return ask(over.signal).finally(() => clearInterval(timer));
}

/** Undefined if the terminal goes or the question is over first: by default, when it is answered elsewhere. */
export function askAbout(request: Request, others: number, isOver = isSettled): Promise<TypedAnswer | undefined> {
  const heading = [
    `request ${request.id}`,
    age(request.time),
    !isAwaited(request.id) && "its command has given up",
    othersText(others),
  ];
  const prompt = promptFor(request, () => heading.filter(Boolean).join(", "));
  return until(
    () => isOver(request),
    (signal) => askPerson(prompt, signal),
  );
}

/** What becomes of an approved command that has stopped waiting. A yes to a request of version 0.2.0 stores nothing. */
export function afterLateApproval({ gives }: Request): string {
  if (gives.once.length === 0) return "An older version of tollgate made this request, so the command will ask again.";
  return "The approval holds for an hour. Run the same command again, or tell the agent to.";
}

/** Offers to run an approved command that has stopped waiting. Gives false only if it was run and failed. */
export async function offerToRun(request: Request, isOver = (): boolean => false): Promise<boolean> {
  const isUsed = (): boolean => !openApprovals().some(({ id }) => id === request.id);
  // A command of tollgate's own would act on this shell, and not on the agent's.
  const isOffered = request.binary !== "tollgate" && !whyNotRunnable(request);
  const offer = (signal: AbortSignal) =>
    confirm([], `The command has given up waiting. Run ${commandText(request)} now?`, signal);
  const isWanted = isOffered && (await until(() => isUsed() || isOver(), offer));
  if (isUsed()) return true;
  if (!isWanted) out.log(afterLateApproval(request));
  return !isWanted || rerun(request);
}
