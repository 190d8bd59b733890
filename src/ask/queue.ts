/** How a command joins the queue of requests, and how requests leave it. */

import { errorText } from "../os/errors";
import type { Release } from "../os/lock";
import { isPresent } from "../os/quick-files";
import { announce, roughCount, shortId } from "../state/presence";
import { openApprovals } from "./answering";
import {
  allRequests,
  dropRequest,
  findRequest,
  hasExpired,
  isAwaited,
  type Question,
  type Request,
  readRequest,
  requestFile,
  requestsDirectory,
  withRequestsLocked,
  writeRequest,
} from "./requests";

interface Place {
  request: Request;
  /** Another command already waits for the same request. */
  joined: boolean;
  /** About how many commands were waiting before this one. */
  ahead: number;
  /** Ends the waiting, and gives the request as it then stood. */
  leave(): Request | undefined;
}

/** Drops the requests that are over or that this question replaces. Gives the open one for the same question. */
function tidyFor({ key, command }: Question, time: string): Request | undefined {
  // Today's unanswered requests for other commands can be neither joined nor dropped, so they are not parsed.
  const today = `"time":"${time.slice(0, 10)}`;
  const all = allRequests(
    (text) => text.includes(key) || text.includes(command) || text.includes('"answer"') || !text.includes(today),
  );
  const approved = new Set(openApprovals().map(({ id }) => id));
  const isOpen = (old: Request): boolean => (old.answer ? approved.has(old.id) : !hasExpired(old));
  const same = all.find((old) => old.key === key && isOpen(old));
  for (const old of all) {
    const isReplaced = old !== same && old.command === command && !old.answer;
    if (isReplaced || (!isOpen(old) && !isAwaited(old.id))) dropRequest(old.id);
  }
  return same;
}

/** Joins the open request for this very command, or makes one. */
export function enqueue(question: Question): Place {
  return withRequestsLocked(() => {
    const time = new Date().toISOString();
    const same = tidyFor(question, time);
    const id = same?.id ?? shortId();
    const joined = same !== undefined && isAwaited(id);
    const run = question.run ?? (joined ? same.run : undefined);
    const request: Request = { version: 1, id, time, ...question, run, answer: same?.answer };
    // The waiter is announced first, so that whoever notices the new file also finds its waiter.
    let release: Release | undefined = announce("waiter", id);
    const leave = (): Request | undefined => {
      release?.();
      release = undefined;
      return findRequest(id);
    };
    writeRequest(request);
    return { request, joined, ahead: roughCount("waiter") - 1, leave };
  });
}

export function withdrawRequests(key: string): void {
  withRequestsLocked(() => {
    for (const request of allRequests((text) => text.includes(key))) if (request.key === key) dropRequest(request.id);
  });
}

/** Why a request that a command waits for can no longer let it run. */
export function whyGone({ id, key, command }: Request): string {
  if (!isPresent(requestsDirectory())) return `${requestsDirectory()} was deleted while the question waited`;
  try {
    const own = readRequest(id);
    if (own && hasExpired(own)) return "its answer is over an hour old, or dated in the future";
    const isTaken = allRequests().some((other) => other.command === command || other.key === key);
    return isTaken
      ? "another run of the same command took over its request"
      : `its request ${requestFile(id)} was withdrawn or deleted while the question waited`;
  } catch (error) {
    return errorText(error);
  }
}
