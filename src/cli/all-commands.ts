import type { CliCommand } from "./command";

export const COMMANDS: Readonly<Record<string, () => Promise<{ default: CliCommand }>>> = {
  setup: () => import("./commands/setup"),
  install: () => import("./commands/install"),
  uninstall: () => import("./commands/uninstall"),
  status: () => import("./commands/status"),
  doctor: () => import("./commands/doctor"),
  run: () => import("./commands/run"),
  "start-on-pty": () => import("./commands/start-on-pty"),
  pending: () => import("./commands/pending"),
  approve: () => import("./commands/approve"),
  deny: () => import("./commands/deny"),
  allow: () => import("./commands/allow"),
  rules: () => import("./commands/rules"),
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
  summary: () => import("./commands/summary"),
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

/** The commands that help shows, by what a person is doing. */
export const GROUPS: Readonly<Record<string, readonly string[]>> = {
  "Start here": ["setup", "run", "status", "approve", "undo"],
  "Answer questions": ["pending", "show", "deny", "watch", "phone"],
  "Be asked less, or more": ["allow", "rules", "revoke"],
  "See what happened": ["summary", "log", "explain", "doctor"],
  "Switch it off and on": ["pause", "resume", "off", "on", "trust", "untrust"],
  "Install and maintain": ["install", "uninstall", "completions", "clear-logs"],
  "For agents and scripts": ["exec", "hook"],
};

export function listCommands(
  names: readonly string[] = Object.values(GROUPS).flat(),
): Promise<[name: string, description: string][]> {
  return Promise.all(
    names.map(async (name): Promise<[string, string]> => [name, (await loadCommand(name))?.description ?? ""]),
  );
}
