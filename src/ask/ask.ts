/** Puts a question to every channel that can show it, and waits for the first answer. */
import { writeAll } from "../os/output";
import { onEndingSignal } from "../os/signals";
import type { Config } from "../policy/config";
import type { Caller } from "../state/caller";
import { CHANNELS, situationOf } from "./channels/all-channels";
import type { Channel, Situation } from "./channels/channel";
import { commandText } from "./question";
import {
  type Answer,
  answerRequest,
  claimApproval,
  enqueue,
  findRequest,
  type GivenAnswer,
  type Question,
  type Request,
  withdrawRequests,
} from "./requests";

const POLL_MS = 40;

export type Reply =
  | ({ kind: "answered" } & Answer)
  /** Nobody answered; the request stays in the queue. */
  | { kind: "unanswered"; id: string; shown: boolean }
  /** An identical command used up the approval, or a newer request took this one's place. */
  | { kind: "overtaken" }
  /** The answer to another question has settled this one. */
  | { kind: "moot" };

export interface Asking {
  caller: Caller;
  config: Pick<Config, "notify" | "wait_seconds">;
  isMoot(): boolean;
}

/** A channel that fails is a channel that gives no answer. */
async function offer(channel: Channel, delay: number, request: Request, situation: Situation, signal: AbortSignal) {
  if (delay > 0) await Bun.sleep(delay);
  const choice = signal.aborted ? undefined : await channel.show?.(request, signal, situation).catch(() => undefined);
  return signal.aborted ? undefined : choice;
}

export async function ask(question: Question, { caller, config, isMoot }: Asking): Promise<Reply> {
  let ended = false;
  let ownAnswer: GivenAnswer | undefined;
  const stopCatching = onEndingSignal((signal) => {
    if (signal === "SIGINT" && situation.onTerminal) ownAnswer ??= { choice: "deny", channel: "terminal" };
    else ended = true;
  });
  const { request, joined, leave } = enqueue(question);
  const situation = situationOf(caller, config.notify, joined);
  const withdrawn = new AbortController();
  try {
    if (!situation.onTerminal) {
      writeAll(2, `tollgate: ${commandText(request)} needs a person's approval (request ${request.id})\n`);
    }
    let shown = false;
    for (const channel of CHANNELS) {
      const delay = channel.joinsAfter(situation);
      if (delay === undefined) continue;
      shown = true;
      void offer(channel, delay, request, situation, withdrawn.signal).then((choice) => {
        if (choice) ownAnswer ??= { choice, channel: channel.name };
        else if (channel.name === "terminal") ended = true;
      });
    }

    const waitMs = situation.onTerminal ? Number.POSITIVE_INFINITY : shown ? config.wait_seconds * 1000 : 0;
    for (const start = performance.now(); ; await Bun.sleep(POLL_MS)) {
      const ours = ownAnswer !== undefined && answerRequest(request.id, ownAnswer, question);
      const current = findRequest(request.id);
      if (current?.answer) {
        const { choice, channel, reason } = current.answer;
        if (ours || choice === "deny" || claimApproval(request.id))
          return { kind: "answered", choice, channel, reason };
      }
      if (isMoot()) {
        if (!current?.answer) withdrawRequests(question.key);
        return { kind: "moot" };
      }
      if (!current || current.answer) return { kind: "overtaken" };
      if (ended || performance.now() - start >= waitMs) return { kind: "unanswered", id: request.id, shown };
    }
  } finally {
    withdrawn.abort();
    leave();
    stopCatching();
  }
}
