/** One request on all of its channels. A channel that fails is a channel that gives no answer. */
import { CHANNELS, channelsFor } from "./channels/all-channels";
import type { Channel, Situation } from "./channels/channel";
import type { Choice, Request } from "./requests";

export interface Showing {
  /** Whether any channel took it. */
  wasShown(): boolean;
  /** Whether one shows it now, or is about to. */
  isShown(): boolean;
  /** A channel that joined at once has yet to learn whether it can show it. */
  isDelivering(): boolean;
  withdraw(): void;
}

/** `changed` is called whenever a channel has come to an end or has delivered. */
export function showEverywhere(
  request: Request,
  situation: Situation,
  changed: (channel: string, choice?: Choice) => void,
): Showing {
  const withdrawn = new AbortController();
  const { signal } = withdrawn;
  const showing = new Set<Channel>();
  const delivering = new Set<Channel>();
  let wasShown = false;

  async function offer(channel: Channel, delay: number): Promise<Choice | undefined> {
    if (delay > 0) await Bun.sleep(delay);
    if (channel.deliver && !signal.aborted) {
      if (delay === 0) delivering.add(channel);
      if (await channel.deliver(request, signal, situation).catch(() => false)) {
        showing.add(channel);
        wasShown = true;
      }
      delivering.delete(channel);
      changed(channel.name);
    }
    return signal.aborted ? undefined : channel.show?.(request, signal, situation);
  }

  for (const { channel, delay } of channelsFor(situation)) {
    if (!channel.deliver) {
      showing.add(channel);
      wasShown = true;
    }
    void offer(channel, delay)
      .catch(() => undefined)
      .then((choice) => {
        showing.delete(channel);
        if (!signal.aborted) changed(channel.name, choice);
      });
  }
  // Those that are other processes come and go by themselves.
  const isInView = (): boolean => CHANNELS.some((each) => !each.show && each.joinsAfter(situation) !== undefined);
  return {
    wasShown: () => wasShown,
    isShown: () => showing.size > 0 || isInView(),
    isDelivering: () => delivering.size > 0,
    withdraw: () => withdrawn.abort(),
  };
}
