import * as v from "valibot";
import { userHome } from "../../os/paths";
import { ASK_SECONDS, CHECK_SECONDS, OptionalText, type Protocol, readLine, readMcp, toolOf } from "./protocol";

const TOOL = "run_shell_command";
const DirectorySchema = v.object({ tool_input: v.object({ dir_path: OptionalText }) });
/** `tool_name` may be cut in the middle, and does not show where the server's name ends. */
const ContextSchema = v.object({ mcp_context: v.object({ server_name: v.string(), tool_name: v.string() }) });

/** Its dialog is not used, because a hook's "ask" takes the place of a deny in its own policy. */
export const gemini: Protocol = {
  name: "gemini",
  aliases: ["gemini-cli"],
  directory: () => `${process.env.GEMINI_CLI_HOME || userHome()}/.gemini`,
  file: "settings.json",
  registration: {
    handlers: [
      { event: "BeforeTool", matcher: TOOL, seconds: CHECK_SECONDS },
      { event: "BeforeTool", matcher: "mcp_.*", seconds: ASK_SECONDS },
    ],
    mcpEvent: "BeforeTool",
    unitMs: 1,
    entry: ({ matcher, seconds }, command) => ({
      matcher,
      hooks: [{ name: "tollgate", type: "command", command, timeout: seconds * 1000 }],
    }),
  },
  read(payload) {
    const tool = toolOf(payload, ["BeforeTool"], TOOL);
    if (tool?.startsWith("mcp_")) {
      const context = v.is(ContextSchema, payload) ? payload.mcp_context : undefined;
      const request = readMcp(payload, tool);
      return { ...request, mcp: { ...request.mcp, parts: context && [context.server_name, context.tool_name] } };
    }
    return tool === TOOL ? readLine(payload, v.parse(DirectorySchema, payload).tool_input.dir_path) : undefined;
  },
  refusal: (reason) => ({ decision: "deny", reason }),
};
