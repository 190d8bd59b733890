import { programName, userHome } from "../../os/paths";
import { loginPath, withPathFront } from "../../recognise/shell/command";
import { claude } from "./claude";
import { isAbout, type Protocol, readToolCall, TIMEOUT_SECONDS } from "./protocol";

export const codex: Protocol = {
  name: "codex",
  aliases: [],
  settingsFile: () => `${process.env.CODEX_HOME || `${userHome()}/.codex`}/hooks.json`,
  entries: (command) => ({
    PreToolUse: { matcher: "Bash", hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] },
  }),
  activation: "Codex runs a new hook only once you have trusted it: type /hooks there.",
  // The payload has the session's directory, not the `workdir` that the model chose.
  read: (payload) =>
    isAbout(payload, ["PreToolUse"], ["Bash"]) ? { ...readToolCall(payload), lost: true } : undefined,
  /** Its commands run in a login shell, unless `tollgate run` has switched that off. */
  environment() {
    const { lineage } = require("../../os/processes") as typeof import("../../os/processes");
    const keepsPath = lineage().some(({ command }) => /^\S*codex\S* -c allow_login_shell=false/.test(command));
    return keepsPath ? process.env : withPathFront(process.env, loginPath(programName(process.env.SHELL || "bash")));
  },
  refusal: claude.refusal,
};
