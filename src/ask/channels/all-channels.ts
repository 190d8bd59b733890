import { hasTerminalToItself, leadsItsSession } from "../../os/terminal";
import type { Config } from "../../policy/config";
import type { Caller } from "../../state/caller";
import { present } from "../../state/presence";
import type { Channel, ChannelContext } from "./channel";
import { command } from "./command";
import { desktop } from "./desktop";
import { phone } from "./phone";
import { terminal } from "./terminal";
import { tmux } from "./tmux";

/** `tollgate run` and `tollgate watch` find the request in the queue by themselves. */
const run: Channel = {
  name: "run",
  joinsAfter: ({ caller }) => (caller.run && present("run", caller.run).length > 0 ? 0 : undefined),
};
const watch: Channel = { name: "watch", joinsAfter: () => (present("watch").length > 0 ? 0 : undefined) };

export const CHANNELS: readonly Channel[] = [terminal, run, watch, command, desktop, tmux, phone];

export function situationOf(
  caller: Caller,
  notify: Config["notify"],
  request: Pick<ChannelContext, "id" | "joined"> = { joined: false },
): ChannelContext {
  const onTerminal = caller.agent === undefined && hasTerminalToItself();
  return {
    caller,
    notify,
    onTerminal,
    hiddenTerminal: onTerminal && leadsItsSession(),
    onRun: caller.run !== undefined,
    ...request,
  };
}

/** The channels that would show a question, each with the milliseconds after which it joins in. */
export function channelsFor(situation: ChannelContext): { channel: Channel; delay: number }[] {
  let shownElsewhere = false;
  return CHANNELS.flatMap((channel) => {
    const delay = channel.joinsAfter({ ...situation, shownElsewhere });
    if (delay === undefined) return [];
    shownElsewhere = true;
    return [{ channel, delay }];
  });
}
