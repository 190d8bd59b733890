import { userHome } from "../os/paths";
import type { Agent } from "./agent";
import { ASK_SECONDS, readMcp, toolOf } from "./common";

const SHELL_EVENT = "beforeShellExecution";
const MCP_EVENT = "beforeMCPExecution";

export const cursor: Agent = {
  name: "cursor",
  aliases: ["cursor-agent"],
  markers: ["CURSOR_AGENT"],
  sessionMarkers: [],
  program: /(^|\/)cursor(-agent)?(\/|$)/i,
  isEditor: true,

  directory: () => `${userHome()}/.cursor`,
  file: "hooks.json",
  registration: {
    required: { version: 1 },
    handlers: [
      { event: SHELL_EVENT, seconds: ASK_SECONDS },
      { event: MCP_EVENT, seconds: ASK_SECONDS },
    ],
    mcpEvent: MCP_EVENT,
    unitMs: 1000,
    entry: ({ seconds }, command) => ({ command, timeout: seconds }),
  },
  serverLists: (project) => [
    { file: `${project}/.cursor/mcp.json`, keys: ["mcpServers"], isProjects: true },
    { file: `${userHome()}/.cursor/mcp.json`, keys: ["mcpServers"] },
  ],

  /** Cursor also runs the hooks in Claude Code's settings, with payloads of its own. */
  isSender: (payload) =>
    typeof payload.peek("cursor_version") === "string" ||
    [SHELL_EVENT, MCP_EVENT, "preToolUse"].some((event) => event === payload.peek("hook_event_name")),
  read(payload) {
    const tool = toolOf(payload, [SHELL_EVENT, "preToolUse", "PreToolUse"], "Shell");
    const mcpTool = tool === undefined ? toolOf(payload, [MCP_EVENT], "") : undefined;
    if (!mcpTool && tool !== "Shell" && tool !== "Bash") return undefined;
    const named = payload.optionalText("cwd");
    const root = payload.optionalText("workspace_roots.0");
    if (mcpTool) {
      // The tool's name stands alone, and the server is known by its address.
      const request = readMcp(payload, mcpTool, [payload.optionalText("mcp_server_name") ?? "", mcpTool]);
      const address = payload.optionalText("url") ?? payload.optionalText("command");
      return { ...request, mcp: { ...request.mcp, address }, cwd: named ?? root };
    }
    const input = payload.peek("tool_input") ? "tool_input." : "";
    const cwd = payload.optionalText(`${input}working_directory`) ?? payload.optionalText(`${input}cwd`) ?? named;
    // With no directory named, its shell is wherever the last command left it.
    return { line: payload.text(`${input}command`), cwd: cwd ?? root, cwdUnknown: !cwd };
  },
  refusal: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
  // Its IDE counts no output as a failed hook, and an "allow" may stand in for its own check.
  noOpinion: {},
};
