import { programName, userHome } from "../../os/paths";
import { loginPath, withPathFront } from "../../recognise/shell/command";
import { claude } from "./claude";
import { ASK_SECONDS, CHECK_SECONDS, groupedEntry, type Protocol, readLine, readMcp, toolOf } from "./protocol";

export const codex: Protocol = {
  name: "codex",
  aliases: [],
  directory: () => process.env.CODEX_HOME || `${userHome()}/.codex`,
  file: "hooks.json",
  registration: {
    handlers: [
      { event: "PreToolUse", matcher: "Bash", seconds: CHECK_SECONDS },
      { event: "PreToolUse", matcher: "mcp__.*", seconds: ASK_SECONDS },
    ],
    mcpEvent: "PreToolUse",
    unitMs: 1000,
    entry: groupedEntry,
  },
  activation: "Codex runs a new hook only once you have trusted it: type /hooks there.",
  read(payload) {
    const tool = toolOf(payload, ["PreToolUse"], "Bash");
    if (tool?.startsWith("mcp__")) return readMcp(payload, tool);
    // The payload has the session's directory, not the `workdir` that the model chose.
    return tool === "Bash" ? { ...readLine(payload), lost: true } : undefined;
  },
  /** The model chooses whether its shell is a login shell, and the payload does not say. `tollgate run` takes that choice away. */
  environments() {
    const { lineage } = require("../../os/processes") as typeof import("../../os/processes");
    const { agentOfCommand } = require("../../state/ancestry") as typeof import("../../state/ancestry");
    const nearest = lineage().find(({ command }) => agentOfCommand(command)?.name === "codex");
    const keepsPath = /codex\S* -c allow_login_shell=false/.test(nearest?.command ?? "");
    const afterLogin = withPathFront(process.env, loginPath(programName(process.env.SHELL || "bash")));
    return keepsPath ? [process.env] : [process.env, afterLogin];
  },
  refusal: claude.refusal,
};
