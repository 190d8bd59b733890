/** Dialogs on the user's desktop. The text is always an argument of its own, never part of a script. */
import { isPresent } from "./quick-files";
import { runAside } from "./spawn";

export interface Dialog {
  title: string;
  text: string;
  /** The first one refuses. None of them is the default, except that the first may have the focus. */
  buttons: readonly string[];
  /** Stands above the field for a reason to refuse, where the program has such a field. */
  reasonPrompt: string;
}

/** `button` is the label that was pressed, or "" if the dialog was dismissed. "failed": it could not be shown. */
type Presenter = (dialog: Dialog, signal: AbortSignal) => Promise<{ button: string; reason?: string } | "failed">;

export interface DialogProgram {
  show: Presenter;
  mostButtons: number;
}

const APPLESCRIPT = [
  "on run argv",
  'set theReply to display dialog (item 2 of argv) default answer "" with title (item 1 of argv) buttons (items 3 thru -1 of argv) with icon caution',
  "return (button returned of theReply) & linefeed & (text returned of theReply)",
  "end run",
];

const osascript: Presenter = async ({ title, text, buttons, reasonPrompt }, signal) => {
  const script = APPLESCRIPT.flatMap((line) => ["-e", line]);
  const result = await runAside(["osascript", ...script, title, `${text}\n\n${reasonPrompt}`, ...buttons], {}, signal);
  if (result?.status !== 0) return "failed";
  const [button = "", ...typed] = result.stdout.split(/[\r\n]+/);
  return { button, reason: typed.join(" ") };
};

const notifySend: Presenter = async ({ title, text, buttons }, signal) => {
  const actions = buttons.map((label) => `--action=${label}=${label}`);
  // The body is markup to the server, and notify-send itself expands backslash escapes in it.
  const body = text.replace(
    /[&<>\\]/g,
    (character) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[character] ?? "\\\\",
  );
  const command = ["notify-send", `--app-name=${title}`, "--urgency=critical", "--wait", ...actions, "--", title, body];
  // Only on SIGINT does it take its notification down.
  const result = await runAside(command, { env: desktopEnv(), endWith: "SIGINT" }, signal);
  return result?.status === 0 ? { button: result.stdout.trim() } : "failed";
};

/** zenity cannot give both a button and a text, so one more button leads to a second dialog for the reason. */
const zenity: Presenter = async ({ title, text, buttons, reasonPrompt }, signal) => {
  const run = (options: readonly string[]): ReturnType<typeof runAside> =>
    runAside(["zenity", `--title=${title}`, ...options], { env: desktopEnv() }, signal);
  const [refuse = "", ...others] = buttons;
  const withReason = `${refuse} with a reason…`;
  const extra = [refuse, withReason, ...others].map((label) => `--extra-button=${label}`);
  // --switch leaves out OK and Cancel, and with them the default button.
  const result = await run(["--question", "--switch", "--no-markup", `--text=${text}`, ...extra]);
  // It exits 1 after a button, after Escape and without a display alike.
  if (!result || result.status > 1 || result.stderr.includes("open display")) return "failed";
  const button = result.stdout.trim();
  if (button !== withReason) return { button };
  return { button: refuse, reason: (await run(["--entry", `--text=${reasonPrompt}`]))?.stdout };
};

/** Gemini CLI blanks the display and the bus address for its commands; the bus has a well-known place. */
function desktopEnv(): Record<string, string | undefined> {
  const { DBUS_SESSION_BUS_ADDRESS: bus, XDG_RUNTIME_DIR: runtime } = process.env;
  const usual = bus === "" && runtime && isPresent(`${runtime}/bus`) ? `unix:path=${runtime}/bus` : undefined;
  // GLib refuses arguments that are not in the locale's character set, and agents often run with none.
  return { ...process.env, DBUS_SESSION_BUS_ADDRESS: bus || usual, LC_ALL: "C.UTF-8" };
}

/** The ways to show a dialog here, best first. None over ssh, where the desktop is not the one the person sits at. */
export function dialogPrograms(): DialogProgram[] {
  const env = desktopEnv();
  if (env.SSH_CONNECTION || env.SSH_TTY || env.SSH_CLIENT) return [];
  const screen = env.DISPLAY || env.WAYLAND_DISPLAY;
  const usable: [string, unknown, Presenter, number][] = [
    ["osascript", true, osascript, 3],
    ["zenity", screen, zenity, 6],
    // Last, because where no notification server runs it waits for ever.
    ["notify-send", screen || (process.env.DISPLAY === "" && env.DBUS_SESSION_BUS_ADDRESS), notifySend, 3],
  ];
  return usable
    .filter(([program, needs]) => needs && Bun.which(program, { PATH: env.PATH }))
    .map(([, , show, mostButtons]) => ({ show, mostButtons }));
}
