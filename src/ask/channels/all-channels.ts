import { hasTerminalToItself, leadsItsSession } from "../../os/terminal";
import type { Config } from "../../policy/config";
import type { Caller } from "../../state/caller";
import type { Channel, Situation } from "./channel";
import { command } from "./command";
import { desktop } from "./desktop";
import { run } from "./run";
import { terminal } from "./terminal";
import { tmux } from "./tmux";
import { watch } from "./watch";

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
