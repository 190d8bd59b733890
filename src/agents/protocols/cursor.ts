import * as v from "valibot";
import { userHome } from "../../os/paths";
import { ASK_SECONDS, CHECK_SECONDS, OptionalText, type Protocol, readMcp, toolOf } from "./protocol";

const EVENT = "beforeShellExecution";
const MCP_EVENT = "beforeMCPExecution";

const PlaceSchema = v.object({
  cwd: OptionalText,
  workspace_roots: v.nullish(v.array(v.string())),
  tool_input: v.optional(v.unknown()),
});
const ShellSchema = v.object({ command: v.string(), cwd: OptionalText, working_directory: OptionalText });
const SignSchema = v.union([
  v.object({ cursor_version: v.string() }),
  v.object({ hook_event_name: v.picklist([EVENT, MCP_EVENT, "preToolUse"]) }),
]);

/** Cursor also runs the hooks in Claude Code's settings, with payloads of its own. */
export function isFromCursor(payload: unknown): boolean {
  return v.is(SignSchema, payload);
}

export const cursor: Protocol = {
  name: "cursor",
  aliases: ["cursor-agent"],
  directory: () => `${userHome()}/.cursor`,
  file: "hooks.json",
  registration: {
    required: { version: 1 },
    handlers: [
      { event: EVENT, seconds: CHECK_SECONDS },
      { event: MCP_EVENT, seconds: ASK_SECONDS },
    ],
    mcpEvent: MCP_EVENT,
    unitMs: 1000,
    entry: ({ seconds }, command) => ({ command, timeout: seconds }),
  },
  read(payload) {
    const tool = toolOf(payload, [EVENT, "preToolUse", "PreToolUse"], "Shell");
    const mcpTool = tool === undefined ? toolOf(payload, [MCP_EVENT], "") : undefined;
    if (!mcpTool && tool !== "Shell" && tool !== "Bash") return undefined;
    const place = v.parse(PlaceSchema, payload);
    if (mcpTool) return { ...readMcp(payload, mcpTool), cwd: place.cwd || place.workspace_roots?.[0] };
    const shell = v.parse(ShellSchema, place.tool_input ?? payload);
    const cwd = shell.working_directory || shell.cwd || place.cwd;
    // With no directory named, its shell is wherever the last command left it.
    return { line: shell.command, cwd: cwd || place.workspace_roots?.[0], lost: !cwd };
  },
  refusal: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
  // Its IDE counts no output as a failed hook, and an "allow" may stand in for its own check.
  noOpinion: {},
};
