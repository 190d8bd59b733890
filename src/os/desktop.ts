/** Dialogs on the user's desktop. The text is always an argument of its own, never part of a script. */
import { isPresent } from "./quick-files";
import { runAside } from "./spawn";

interface Dialog {
  title: string;
  text: string;
  /** None of them is the default, except that the first may have the focus. */
  buttons: readonly string[];
}

/** Gives the label that was pressed, "" if the dialog was dismissed, or "failed" if it could not be shown. */
type Presenter = (dialog: Dialog, signal: AbortSignal) => Promise<string>;

const APPLESCRIPT = [
  "on run argv",
  "button returned of (display dialog (item 2 of argv) with title (item 1 of argv) buttons (items 3 thru -1 of argv) with icon caution)",
  "end run",
];

const osascript: Presenter = async ({ title, text, buttons }, signal) => {
  const script = APPLESCRIPT.flatMap((line) => ["-e", line]);
  const result = await runAside(["osascript", ...script, title, text, ...buttons], {}, signal);
  return result?.status === 0 ? result.stdout.trim() : "failed";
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
  return result?.status === 0 ? result.stdout.trim() : "failed";
};

const zenity: Presenter = async ({ title, text, buttons }, signal) => {
  // --switch leaves out OK and Cancel, and with them the default button.
  const options = ["--question", "--switch", "--no-markup", `--title=${title}`, `--text=${text}`];
  const extra = buttons.map((label) => `--extra-button=${label}`);
  const result = await runAside(["zenity", ...options, ...extra], { env: desktopEnv() }, signal);
  // It exits 1 after a button, after Escape and without a display alike.
  return !result || result.status > 1 || result.stderr.includes("open display") ? "failed" : result.stdout.trim();
};

/** Gemini CLI blanks the display and the bus address for its commands; the bus has a well-known place. */
function desktopEnv(): Record<string, string | undefined> {
  const { DBUS_SESSION_BUS_ADDRESS: bus, XDG_RUNTIME_DIR: runtime } = process.env;
  const usual = bus === "" && runtime && isPresent(`${runtime}/bus`) ? `unix:path=${runtime}/bus` : undefined;
  // GLib refuses arguments that are not in the locale's character set, and agents often run with none.
  return { ...process.env, DBUS_SESSION_BUS_ADDRESS: bus || usual, LC_ALL: "C.UTF-8" };
}

/** The ways to show a dialog here, best first. None over ssh, where the desktop is not the one the person sits at. */
export function desktopDialogs(): { show: Presenter; mostButtons: number }[] {
  const env = desktopEnv();
  if (env.SSH_CONNECTION || env.SSH_TTY || env.SSH_CLIENT) return [];
  const screen = env.DISPLAY || env.WAYLAND_DISPLAY;
  const usable: [string, unknown, Presenter, number][] = [
    ["osascript", true, osascript, 3],
    ["zenity", screen, zenity, 4],
    // Last, because where no notification server runs it waits for ever.
    ["notify-send", screen || (process.env.DISPLAY === "" && env.DBUS_SESSION_BUS_ADDRESS), notifySend, 3],
  ];
  return usable
    .filter(([program, needs]) => needs && Bun.which(program, { PATH: env.PATH }))
    .map(([, , show, mostButtons]) => ({ show, mostButtons }));
}
