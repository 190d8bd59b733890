import { searchDirectories, userHome } from "../os/paths";
import type { Agent } from "./agent";
import { ASK_SECONDS, allHooksDisabled } from "./common";

const FILE = "hooks/tollgate.json";

function directory(): string {
  return process.env.COPILOT_HOME || `${userHome()}/.copilot`;
}

export const copilot: Agent = {
  name: "copilot",
  aliases: ["copilot-cli"],
  markers: ["COPILOT_AGENT_SESSION_ID", "COPILOT_CLI"],
  sessionMarkers: ["COPILOT_AGENT_SESSION_ID"],
  program: /(^|\/)copilot(\.\w+)?$|\/@github\/copilot\//,
  isUsersHook(variable) {
    // The model's commands and MCP servers have the session's id.
    if (variable("COPILOT_AGENT_SESSION_ID")) return false;
    const isStatusLine = !!variable("COPILOT_CLI_BINARY_VERSION") && !variable("COPILOT_CLI");
    return isStatusLine || !!variable("COPILOT_PROJECT_DIR");
  },

  directory,
  file: FILE,
  registration: {
    required: { version: 1 },
    handlers: [
      { event: "preToolUse", matcher: "bash", seconds: ASK_SECONDS },
      // An MCP tool is named `server-tool`, and none of Copilot's own tools has a dash.
      { event: "preToolUse", matcher: ".*-.*", seconds: ASK_SECONDS },
    ],
    mcpEvent: "preToolUse",
    unitMs: 1000,
    entry: ({ matcher, seconds }, command) => ({ type: "command", matcher, command, timeout: seconds }),
  },
  obstacle: ({ here, setting }) =>
    allHooksDisabled(setting, [`${directory()}/${FILE}`]) ??
    allHooksDisabled(setting, [
      `${directory()}/settings.json`,
      `${here}/.github/copilot/settings.json`,
      `${here}/.github/copilot/settings.local.json`,
    ]),
  serverLists: (project) => [
    { file: `${project}/.mcp.json`, keys: ["mcpServers"], isProjects: true },
    { file: `${directory()}/mcp-config.json`, keys: ["mcpServers"] },
  ],

  read(payload) {
    // VS Code reads the same folder and calls the hook in another format, for every tool. An error would block them all.
    if (payload.peek("hook_event_name") && payload.peek("toolName") === undefined) return undefined;
    const name = payload.text("toolName");
    const origin = { cwd: payload.optionalText("cwd"), session: payload.optionalText("sessionId") };
    if (name === "bash") return { ...origin, line: payload.text("toolArgs.command") };
    return name.includes("-") ? { ...origin, mcp: { name, input: payload.fields("toolArgs") } } : undefined;
  },
  /** It adds the directories of a login shell's PATH that its own lacks, and those may come first. */
  pathFronts({ loginPath }) {
    const own = searchDirectories(process.env.PATH);
    const added = searchDirectories(loginPath()).filter((each) => !own.includes(each));
    return [added.join(":")];
  },
  refusal: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
  remark: (additionalContext) => ({ additionalContext }),
};
