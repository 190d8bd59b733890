/** Puts a question to every channel that can show it, and waits for the first answer. */
import { writeAll } from "../os/output";
import { watchParents } from "../os/parents";
import { onEndingSignal } from "../os/signals";
import type { Config } from "../policy/config";
import type { Caller } from "../state/caller";
import { stampOf } from "../state/records";
import { answerRequest, claimApproval } from "./answering";
import type { Answer } from "./answers";
import { situationOf } from "./channels/all-channels";
import { commandText } from "./question";
import { enqueue, whyGone, withdrawRequests } from "./queue";
import { findRequest, type Question, requestsDirectory, withRequestsLocked } from "./requests";
import { showEverywhere } from "./showing";

/**
 * How long a command waits unless `wait_seconds` is set. `shown` applies while a channel shows the question. `told`
 * applies while none does, but one did or still may.
 */
const WAIT_SECONDS = { shown: 30 * 60, told: 50 } as const;
/** Gemini CLI cancels a command that is silent for five minutes. */
const SIGN_OF_LIFE_MS = 60_000;
/** A new grant or a lost channel does not change the queue, so after this many polls everything is checked again. */
const POLLS_PER_FULL_LOOK = 50;

export type Reply =
  | ({ kind: "answered"; id: string; notes?: readonly string[] } & Answer)
  /** Nobody answered, and the request stays in the queue. `orphaned` says that the command's parent ended first. */
  | { kind: "unanswered"; id: string; shown: boolean; orphaned: boolean }
  /** Its request has gone, or an identical command used up the approval. */
  | { kind: "overtaken"; why: string }
  /** The answer to another question has settled this one. */
  | { kind: "obsolete" };

export interface Asking {
  caller: Caller;
  config: Pick<Config, "notify" | "wait_seconds">;
  isObsolete(): boolean;
  /** Limits the wait, for a caller that has a deadline of its own. */
  atMostSeconds?: number;
}

/** The longer the queue is, the less often each command polls it, so that many waiting commands stay cheap. */
function pollMs(ahead: number): number {
  return Math.min(100 + 10 * ahead, 1500);
}

export async function ask(question: Question, { caller, config, isObsolete, atMostSeconds }: Asking): Promise<Reply> {
  let ended = false;
  let ownAnswer: Answer | undefined;
  let wake = (): void => {};
  const stopCatching = onEndingSignal((signal) => {
    if (signal === "SIGINT" && situation.onTerminal) ownAnswer ??= { choice: "deny", channel: "terminal" };
    else ended = true;
    wake();
  });
  const { request, joined, ahead, leave } = enqueue(question);
  const { id } = request;
  const situation = situationOf(caller, config.notify, { id, joined });
  const { onTerminal } = situation;
  const isOrphaned = watchParents(caller.lineage, !caller.agent && !onTerminal && !!caller.lineage[0]?.terminal);
  const tell = (text: string): unknown => onTerminal || writeAll(2, `tollgate: ${text}\n`);
  tell(`${commandText(request)} needs a person's approval (request ${id})`);
  const showing = showEverywhere(request, situation, (channel, answer) => {
    if (answer) ownAnswer ??= { ...answer, channel };
    else if (channel === "terminal") ended = true;
    wake();
  });

  function secondsToWait(): number {
    if (onTerminal || showing.isAny("connecting")) return Number.POSITIVE_INFINITY;
    if (!showing.wasShown() && !showing.isAny("retrying")) return 0;
    return config.wait_seconds ?? WAIT_SECONDS[showing.isShown() ? "shown" : "told"];
  }

  /**
   * A command whose parent has ended does not use an approval, since nobody would learn that it ran. A retry can use
   * it.
   */
  function look(orphaned: boolean): Reply | undefined {
    const ours = ownAnswer !== undefined && answerRequest(id, ownAnswer, orphaned ? undefined : question);
    const obsolete = !orphaned && !ours && isObsolete();
    // A grant is written just before its answer. Waiting for the lock tells this request's own answer from another's.
    const current = obsolete ? withRequestsLocked(() => findRequest(id)) : findRequest(id);
    const answer = current?.answer;
    if (answer && (answer.choice === "deny" || (!orphaned && (ours || claimApproval(id))))) {
      return { kind: "answered", id, ...answer };
    }
    if (orphaned) return undefined;
    if (obsolete) {
      if (!answer) withdrawRequests(question.key);
      return { kind: "obsolete" };
    }
    return !current || answer ? { kind: "overtaken", why: whyGone(request) } : undefined;
  }

  try {
    const start = performance.now();
    let [stamp, lookAt, signAt, limit] = [stampOf(requestsDirectory()), 0, SIGN_OF_LIFE_MS, 0];
    for (let woken = false; ; ) {
      const waited = performance.now() - start;
      const orphaned = isOrphaned();
      const before = stamp;
      stamp = stampOf(requestsDirectory());
      if (woken || orphaned || stamp !== before || waited >= Math.min(lookAt, limit)) {
        limit = 1000 * Math.min(secondsToWait(), atMostSeconds ?? Number.POSITIVE_INFINITY);
        const reply = look(orphaned);
        if (reply) return reply;
        if (ended || orphaned || waited >= limit) {
          // An answer that came at the last moment was given to a waiting command.
          const last = leave()?.answer ? look(orphaned) : undefined;
          return last ?? { kind: "unanswered", id, shown: showing.wasShown(), orphaned };
        }
        lookAt = waited + POLLS_PER_FULL_LOOK * pollMs(ahead);
      }
      if (waited >= signAt) {
        tell(`still waiting for a person to answer request ${id} (${Math.round(waited / 60_000)} min)`);
        signAt = waited + SIGN_OF_LIFE_MS;
      }
      woken = await new Promise<boolean>((resolve) => {
        wake = () => resolve(true);
        setTimeout(resolve, pollMs(ahead), false);
      });
    }
  } finally {
    showing.withdraw();
    leave();
    // A closing terminal sends SIGHUP twice, and the second would end the command before it is logged.
    if (!ended) stopCatching();
  }
}
