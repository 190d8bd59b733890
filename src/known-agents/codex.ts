import { userHome } from "../os/paths";
import { canonical } from "../os/quick-files";
import { sha256 } from "../os/text";
import type { Agent, Installation, Obstacle, Registered } from "./agent";
import {
  ASK_SECONDS,
  contextReply,
  groupedEntry,
  permissionReply,
  readLine,
  readMcp,
  switchedOff,
  toolOf,
} from "./common";

const FILE = "hooks.json";
const MARKERS = ["CODEX_SESSION_ID", "CODEX_THREAD_ID"];
const DEFAULT_HOOK_SECONDS = 600;

function directory(): string {
  return process.env.CODEX_HOME || `${userHome()}/.codex`;
}

/** Codex trusts a hook by a hash of its definition, as JSON with sorted keys. */
function hashOf({ hook, matcher }: Registered): string {
  const { command, statusMessage, timeout = DEFAULT_HOOK_SECONDS } = hook;
  const hooks = [{ async: false, command, statusMessage, timeout, type: "command" }];
  return `sha256:${sha256(JSON.stringify({ event_name: "pre_tool_use", hooks, matcher }))}`;
}

function obstacle({ setting, entries }: Installation): Obstacle | undefined {
  const config = `${directory()}/config.toml`;
  const featureOff = (name: string): Obstacle | undefined =>
    switchedOff(setting, [config], ["features", name], (value) => value === false);
  const isTrusted = (entry: Registered): boolean =>
    [directory(), canonical(directory())].some((place) => {
      const state = ["hooks", "state", `${place}/${FILE}:pre_tool_use:${entry.position.join(":")}`];
      return (
        setting(config, ...state, "trusted_hash") === hashOf(entry) && setting(config, ...state, "enabled") !== false
      );
    });
  const untrusted = {
    problem: "does not run its hook until you trust it",
    fix: "start Codex, type /hooks, and trust and enable tollgate's",
  };
  return featureOff("hooks") ?? featureOff("codex_hooks") ?? (entries.every(isTrusted) ? undefined : untrusted);
}

export const codex: Agent = {
  name: "codex",
  aliases: [],
  markers: MARKERS,
  sessionMarkers: MARKERS,
  program: /(^|\/)codex([-.][\w.-]+)?$/,
  // Hooks and `notify` get Codex's own variables but no marker, and an MCP server gets neither.
  isUsersHook: (variable) => !!variable("CODEX_MANAGED_PACKAGE_ROOT") && !MARKERS.some(variable),
  // A login shell resets PATH. An override also keeps Codex off its shared daemon, which has an environment of its own.
  keepPath: ["-c", "allow_login_shell=false"],

  directory,
  file: FILE,
  registration: {
    handlers: [
      { event: "PreToolUse", matcher: "Bash", seconds: ASK_SECONDS },
      { event: "PreToolUse", matcher: "mcp__.*", seconds: ASK_SECONDS },
    ],
    mcpEvent: "PreToolUse",
    unitMs: 1000,
    entry: groupedEntry,
  },
  activation: "Codex runs a new hook only once you have trusted it: type /hooks there.",
  obstacle,
  serverLists: (project) => [
    { file: `${project}/.codex/config.toml`, keys: ["mcp_servers"], isProjects: true },
    { file: `${directory()}/config.toml`, keys: ["mcp_servers"] },
  ],

  read(payload) {
    const tool = toolOf(payload, ["PreToolUse"], "Bash");
    if (tool?.startsWith("mcp__")) return readMcp(payload, tool);
    // The payload has the session's directory, not the `workdir` that the model chose.
    return tool === "Bash" ? { ...readLine(payload), cwdUnknown: true } : undefined;
  },
  /** The model chooses whether its shell is a login shell, and the payload does not say. `keepPath` takes that choice away. */
  pathFronts: ({ commandLine, afterLogin }) =>
    /codex\S* -c allow_login_shell=false/.test(commandLine() ?? "") ? [""] : ["", afterLogin],
  refusal: (reason) => permissionReply("deny", reason),
  remark: contextReply,
};
