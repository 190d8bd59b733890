import { inTurn } from "../../os/lock";
import { capture, runAside } from "../../os/spawn";
import type { Size } from "../../os/types";
import { inHome } from "../../state/home";
import { panelHeight } from "../panel/panel";
import type { Request } from "../requests";
import type { Channel } from "./channel";

const TMUX_TIMEOUT_MS = 1000;
const FIRST_WITH_POPUPS = "3.2";
const LOOK_MS = 3000;
/** A person who has had the question before their eyes may look at another window for so long. */
const LOOKING_AWAY_MS = 15_000;
const WIDEST = 110;
const BORDER = 2;

const FIELDS = "client_activity client_name client_width client_height client_control_mode version".split(" ");
const PANES_IN_VIEW = "#{?window_zoomed_flag,#{pane_id},#{P:#{pane_id} }}";
const FORMAT = [...FIELDS.map((field) => `#{${field}}`), PANES_IN_VIEW].join(" ");

interface Client extends Size {
  name: string;
  /** The panes that it has on its screen. */
  panes: string[];
}

/** Those that can draw a popup, the one used last first. One in control mode, as iTerm2's, cannot. */
function clients(scope: readonly string[] = []): Client[] {
  const listing = capture(["tmux", "list-clients", ...scope, "-F", FORMAT], {}, TMUX_TIMEOUT_MS)?.stdout ?? "";
  return listing
    .split("\n")
    .sort()
    .reverse()
    .flatMap((line) => {
      const [, name, columns, rows, control, version = "", ...panes] = line.split(" ");
      const isOld = /^\d/.test(version) && version.localeCompare(FIRST_WITH_POPUPS, "en", { numeric: true }) < 0;
      return name && control !== "1" && !isOld ? [{ name, columns: Number(columns), rows: Number(rows), panes }] : [];
    });
}

/** Of the clients that show this pane's session (or else any), the one used last. */
function activeClient(): Client | undefined {
  const pane = process.env.TMUX_PANE;
  return (pane ? clients(["-t", pane])[0] : undefined) ?? clients()[0];
}

/** Ends once a person is in tmux and does not have this pane on their screen. */
async function untilUnseen(pane: string, signal: AbortSignal): Promise<void> {
  for (let seenAt = Number.NEGATIVE_INFINITY; !signal.aborted; await Bun.sleep(LOOK_MS)) {
    const attached = clients();
    if (attached.some(({ panes }) => panes.includes(pane))) seenAt = performance.now();
    else if (attached.length > 0 && performance.now() - seenAt > LOOKING_AWAY_MS) return;
  }
}

/** The popup runs `tollgate popup`, which reads the request from the queue, answers there and ends when it is settled. */
async function showPopup(request: Request, signal: AbortSignal): Promise<undefined> {
  const client = activeClient();
  if (!client) return;
  const columns = Math.min(client.columns, WIDEST);
  const rows = Math.min(panelHeight(request, columns - BORDER) + BORDER, client.rows);
  // With several words tmux runs the command directly, without a shell.
  const variables = [`TOLLGATE_HOME=${inHome()}`, ...(process.env.NO_COLOR ? ["NO_COLOR=1"] : [])];
  const popup = ["env", ...variables, process.execPath, "popup", request.id];
  const size = ["-w", String(columns), "-h", String(rows)];
  await runAside(["tmux", "display-popup", "-E", "-c", client.name, ...size, ...popup], {}, signal);
}

export const tmux: Channel = {
  name: "tmux",
  joinsAfter({ notify, onTerminal, hiddenTerminal, onRun }) {
    if (!notify.tmux || !process.env.TMUX || (onTerminal && !hiddenTerminal)) return undefined;
    return (onRun ? process.env.TMUX_PANE : activeClient()) ? 0 : undefined;
  },
  show(request, signal, { onRun, caller }) {
    const popup = () => inTurn(inHome("locks", "tmux"), signal, () => showPopup(request, signal));
    if (!onRun) return popup();
    // Of the commands under one run, one at a time looks.
    return inTurn(inHome("locks", `tmux-${caller.run}`), signal, async () => {
      await untilUnseen(process.env.TMUX_PANE ?? "", signal);
      return popup();
    });
  },
};
