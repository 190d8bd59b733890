import { hasTerminalToItself, leadsItsSession } from "../../os/terminal";
import type { Config } from "../../policy/config";
import type { Caller } from "../../state/caller";
import { present } from "../../state/presence";
import type { Channel, Situation } from "./channel";
import { command } from "./command";
import { desktop } from "./desktop";
import { terminal } from "./terminal";
import { tmux } from "./tmux";

/** `tollgate run` and `tollgate watch` find the request in the queue by themselves. */
const run: Channel = { name: "run", joinsAfter: ({ onRun }) => (onRun ? 0 : undefined) };
const watch: Channel = { name: "watch", joinsAfter: () => (present("watch").length > 0 ? 0 : undefined) };

export const CHANNELS: readonly Channel[] = [terminal, run, watch, command, desktop, tmux];

export function situationOf(caller: Caller, notify: Config["notify"], joined = false): Situation {
  const onTerminal = caller.agent === undefined && hasTerminalToItself();
  return {
    notify,
    onTerminal,
    hiddenTerminal: onTerminal && leadsItsSession(),
    onRun: caller.run !== undefined,
    joined,
  };
}
