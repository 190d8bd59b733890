import * as v from "valibot";
import { userHome } from "../../os/paths";
import {
  ASK_SECONDS,
  CHECK_SECONDS,
  type Dialog,
  inputWith,
  OptionalText,
  type Protocol,
  readLine,
  readMcp,
  toolOf,
} from "./protocol";

const TOOL = "run_shell_command";
const DirectorySchema = v.object({ tool_input: v.object({ dir_path: OptionalText }) });
/** `tool_name` may be cut in the middle, and does not show where the server's name ends. */
const ContextSchema = v.object({ mcp_context: v.object({ server_name: v.string(), tool_name: v.string() }) });
const HEADLESS_OPTION = / (-[a-z]*p|--prompt|--(experimental-)?acp)(=| |$)/;

/** It has no `afterMcp`: for a server that is trusted or allowed for the session, Gemini CLI skips the dialog. */
const dialog: Dialog = {
  /** Its payload does not tell, so this follows its own test for a headless run. */
  isAttended() {
    const { lineage } = require("../../os/processes") as typeof import("../../os/processes");
    const { talksToTerminal } = require("../../os/streams") as typeof import("../../os/streams");
    const { agentOfCommand } = require("../../state/ancestry") as typeof import("../../state/ancestry");
    const own = lineage().find(({ command }) => agentOfCommand(command)?.name === "gemini");
    const inCi = [process.env.CI, process.env.GITHUB_ACTIONS].includes("true");
    return own !== undefined && !inCi && !HEADLESS_OPTION.test(own.command) && talksToTerminal(own.pid);
  },
  ask: (systemMessage, payload, first) => ({
    decision: "ask",
    systemMessage,
    hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: inputWith(payload, first) },
  }),
};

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
  /** It keeps its commands from the desktop, so a shim cannot ask there. */
  environments: () => [{ ...process.env, DISPLAY: "", DBUS_SESSION_BUS_ADDRESS: "" }],
  refusal: (reason) => ({ decision: "deny", reason }),
  dialog,
};
