import type { Command } from "./command";

export const COMMANDS: Readonly<Record<string, () => Promise<{ default: Command }>>> = {
  install: () => import("./install"),
  uninstall: () => import("./uninstall"),
  status: () => import("./status"),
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
  log: () => import("./log"),
  "clear-logs": () => import("./clear-logs"),
  trust: () => import("./trust"),
  untrust: () => import("./untrust"),
};
