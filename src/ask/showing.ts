/** Shows one request on all of its channels, and keeps track of how far each has got. */

import type { TypedAnswer } from "./answers";
import { CHANNELS, channelsFor } from "./channels/all-channels";
import type { Channel, ChannelContext, Progress } from "./channels/channel";
import type { Request } from "./requests";

/** `finished`: it showed the question and no longer does. `failed`: it never got the question to a person. */
type State = Progress | "scheduled" | "finished" | "failed";

export interface Showing {
  /** Whether a person had a chance to see the question. */
  wasShown(): boolean;
  /** Whether a channel shows it now, or is about to. */
  isShown(): boolean;
  /** Whether a channel is in that state. */
  isAny(progress: Progress): boolean;
  withdraw(): void;
}

/** `changed` is called whenever a channel has made progress or has ended. A channel that fails gives no answer. */
export function showEverywhere(
  request: Request,
  situation: ChannelContext,
  changed: (channel: string, answer?: TypedAnswer) => void,
): Showing {
  const withdrawn = new AbortController();
  const { signal } = withdrawn;
  const states = new Map<Channel, State>();
  const isAny = (...wanted: State[]): boolean => [...states.values()].some((state) => wanted.includes(state));
  /** Channels that would join later start at once when all the others have failed. */
  const waitingTheirTurn = new Map<Channel, Timer>();

  function start(channel: Channel): void {
    clearTimeout(waitingTheirTurn.get(channel));
    waitingTheirTurn.delete(channel);
    if (signal.aborted) return;
    const report = (state: State, answer?: TypedAnswer): void => {
      states.set(channel, state);
      if (!isAny("connecting", "showing", "finished")) for (const next of waitingTheirTurn.keys()) start(next);
      if (!signal.aborted) changed(channel.name, answer);
    };
    states.set(channel, channel.isRemote ? "connecting" : "showing");
    (channel.show?.(request, signal, situation, report) ?? Promise.resolve(undefined)).then(
      (answer) => report("finished", answer),
      () => report("failed"),
    );
  }

  for (const { channel, delay } of channelsFor(situation)) {
    if (delay === 0) start(channel);
    else {
      if (!channel.isRemote) states.set(channel, "scheduled");
      waitingTheirTurn.set(channel, setTimeout(start, delay, channel));
    }
  }
  // `run` and `watch` are other processes, which come and go by themselves.
  const isInView = (): boolean => CHANNELS.some((each) => !each.show && each.joinsAfter(situation) !== undefined);
  return {
    wasShown: () => isAny("scheduled", "showing", "finished"),
    isShown: () => isAny("scheduled", "showing") || isInView(),
    isAny,
    withdraw: () => withdrawn.abort(),
  };
}
