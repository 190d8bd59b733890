import * as v from "valibot";
import { programName, searchDirectories, userHome } from "../../os/paths";
import { withPathFront } from "../../recognise/shell/command";
import { pathOfLogin } from "../../recognise/shell/program-lookup";
import { ASK_SECONDS, CHECK_SECONDS, decoded, OptionalText, type Protocol, readLine, readMcp } from "./protocol";

const CallSchema = v.object({
  cwd: OptionalText,
  sessionId: OptionalText,
  toolName: v.string(),
  toolArgs: v.optional(v.unknown()),
});

/** VS Code reads the same folder and calls the hook in another format, for every tool. A fault there would block them all. */
const EditorSchema = v.object({ hook_event_name: v.string(), toolName: v.optional(v.never()) });

export const copilot: Protocol = {
  name: "copilot",
  aliases: ["copilot-cli"],
  directory: () => process.env.COPILOT_HOME || `${userHome()}/.copilot`,
  file: "hooks/tollgate.json",
  registration: {
    required: { version: 1 },
    handlers: [
      { event: "preToolUse", matcher: "bash", seconds: CHECK_SECONDS },
      // `server-tool`. None of its own tools has a dash.
      { event: "preToolUse", matcher: ".*-.*", seconds: ASK_SECONDS },
    ],
    mcpEvent: "preToolUse",
    unitMs: 1000,
    entry: ({ matcher, seconds }, command) => ({ type: "command", matcher, command, timeout: seconds }),
  },
  read(payload) {
    if (v.is(EditorSchema, payload)) return undefined;
    const { cwd, sessionId, toolName, toolArgs } = v.parse(CallSchema, payload);
    const call = () => ({ cwd, session_id: sessionId, tool_input: decoded(toolArgs) });
    if (toolName === "bash") return readLine(call());
    return toolName.includes("-") ? readMcp(call(), toolName) : undefined;
  },
  /** It adds the directories of a login shell's PATH that its own lacks, and those may come first. */
  environments() {
    const login = pathOfLogin(programName(process.env.SHELL || "bash"), process.env.PATH);
    const own = searchDirectories(process.env.PATH);
    const added = searchDirectories(login).filter((each) => !own.includes(each));
    return [added.length > 0 ? withPathFront(process.env, added.join(":")) : process.env];
  },
  refusal: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
};
