/** Names a shell session so that a person can find it: "the terminal in ~/src/shop (tmux pane 2)". */
import { withTilde } from "../os/paths";
import { directoryOf, processInfo, startingVariables } from "../os/processes";
import { capture } from "../os/spawn";
import type { Session } from "../state/ancestry";

const TMUX_TIMEOUT_MS = 1000;

/** The pane as tmux's own status line and `display-panes` number it, if that process runs in one. */
function tmuxPaneOf(pid: number): { name: string; directory?: string } | undefined {
  const variable = startingVariables(pid);
  const [TMUX, pane] = [variable("TMUX"), variable("TMUX_PANE")];
  if (!TMUX || !pane) return undefined;
  const format = "tmux window #{window_index}, pane #{pane_index}|#{pane_current_path}";
  const command = ["tmux", "display-message", "-p", "-t", pane, format];
  const [name, ...path] = capture(command, { env: { ...process.env, TMUX } }, TMUX_TIMEOUT_MS)?.stdout.split("|") ?? [];
  return name ? { name, directory: path.join("|").trimEnd() || undefined } : undefined;
}

export function sessionName({ id, leader }: Session, own: Session | undefined): string {
  if (id === own?.id) return "this terminal";
  const [kind, name] = [id.slice(0, id.indexOf(":")), id.slice(id.indexOf(":") + 1)];
  if (!leader) return kind === "name" ? `the shells with TOLLGATE_SESSION=${name}` : `the agent session ${name}`;
  const pane = tmuxPaneOf(leader.pid);
  const directory = pane?.directory ?? directoryOf(leader.pid);
  const where = directory === undefined ? "" : ` in ${withTilde(directory)}`;
  const info = processInfo(leader.pid);
  if (!info?.terminal) return `a program without a terminal${where} (process ${leader.pid})`;
  // Where the directory is unknown, as on a Mac, the terminal's name is what `tty` prints there.
  if (!where) return `the terminal ${info.terminal}`;
  return `the terminal${where}${pane ? ` (${pane.name})` : ""}`;
}
