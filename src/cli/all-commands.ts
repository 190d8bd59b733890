import type { CliCommand } from "./command";

export const COMMANDS: Readonly<Record<string, () => Promise<{ default: CliCommand }>>> = {
  install: () => import("./commands/install"),
  uninstall: () => import("./commands/uninstall"),
  status: () => import("./commands/status"),
  doctor: () => import("./commands/doctor"),
  run: () => import("./commands/run"),
  "start-on-pty": () => import("./commands/start-on-pty"),
  pending: () => import("./commands/pending"),
  approve: () => import("./commands/approve"),
  deny: () => import("./commands/deny"),
  watch: () => import("./commands/watch"),
  popup: () => import("./commands/popup"),
  phone: () => import("./commands/phone"),
  "withdraw-from-phone": () => import("./commands/withdraw-from-phone"),
  pause: () => import("./commands/pause"),
  resume: () => import("./commands/resume"),
  on: () => import("./commands/on"),
  off: () => import("./commands/off"),
  explain: () => import("./commands/explain"),
  exec: () => import("./commands/exec"),
  hook: () => import("./commands/hook"),
  log: () => import("./commands/log"),
  show: () => import("./commands/show"),
  undo: () => import("./commands/undo"),
  revoke: () => import("./commands/revoke"),
  "clear-logs": () => import("./commands/clear-logs"),
  trust: () => import("./commands/trust"),
  untrust: () => import("./commands/untrust"),
  completions: () => import("./commands/completions"),
};

export async function loadCommand(name: string): Promise<CliCommand | undefined> {
  return Object.hasOwn(COMMANDS, name) ? (await COMMANDS[name]?.())?.default : undefined;
}

/** Those that help and completions show. */
export async function listCommands(): Promise<[name: string, description: string][]> {
  const listed: [string, string][] = [];
  for (const [name, load] of Object.entries(COMMANDS)) {
    const { hidden, description } = (await load()).default;
    if (!hidden) listed.push([name, description]);
  }
  return listed;
}
