import { inTurn } from "../../os/lock";
import { capture, runAside } from "../../os/spawn";
import { inHome } from "../../state/home";
import type { Channel } from "./channel";

const TMUX_TIMEOUT_MS = 1000;

/** Of the clients that show this pane's session (or else any), the one used last. */
function activeClient(): string | undefined {
  const pane = process.env.TMUX_PANE;
  for (const scope of pane ? [["-t", pane], []] : [[]]) {
    const format = "#{client_activity} #{client_name}";
    const listing = capture(["tmux", "list-clients", ...scope, "-F", format], {}, TMUX_TIMEOUT_MS);
    if (!listing) return undefined;
    const newest = listing.stdout.split("\n").sort().at(-1);
    if (newest) return newest.slice(newest.indexOf(" ") + 1);
  }
  return undefined;
}

/** The popup runs `tollgate popup`, which reads the request from the queue, answers there and ends when it is settled. */
export const tmux: Channel = {
  name: "tmux",
  joinsAfter({ notify, onTerminal, hiddenTerminal, onRun }) {
    const wanted = notify.tmux && process.env.TMUX && !onRun && (!onTerminal || hiddenTerminal);
    return wanted && activeClient() ? 0 : undefined;
  },
  show: (request, signal) =>
    inTurn(inHome("locks", "tmux"), signal, async () => {
      const client = activeClient();
      if (!client) return undefined;
      const size = ["-w", "90%", "-h", "60%"];
      // With several words tmux runs the command directly, without a shell.
      const popup = ["env", `TOLLGATE_HOME=${inHome()}`, process.execPath, "popup", request.id];
      await runAside(["tmux", "display-popup", "-E", "-c", client, ...size, ...popup], {}, signal);
      return undefined;
    }),
};
