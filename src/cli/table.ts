import type { Command } from "./command";

export const COMMANDS: Readonly<Record<string, () => Promise<{ default: Command }>>> = {
  install: () => import("./install"),
  uninstall: () => import("./uninstall"),
  status: () => import("./status"),
  doctor: () => import("./doctor"),
  run: () => import("./run"),
  stage: () => import("./stage"),
  pending: () => import("./pending"),
  approve: () => import("./approve"),
  deny: () => import("./deny"),
  watch: () => import("./watch"),
  popup: () => import("./popup"),
  pause: () => import("./pause"),
  resume: () => import("./resume"),
  on: () => import("./on"),
  off: () => import("./off"),
  explain: () => import("./explain"),
  exec: () => import("./exec"),
  hook: () => import("./hook"),
  log: () => import("./log"),
  "clear-logs": () => import("./clear-logs"),
  trust: () => import("./trust"),
  untrust: () => import("./untrust"),
  completions: () => import("./completions"),
};

export async function loadCommand(name: string): Promise<Command | undefined> {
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
