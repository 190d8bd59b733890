import * as v from "valibot";
import { isAbsolute, userHome } from "../../os/paths";
import { isAbout, OptionalText, type Protocol, readToolCall, TIMEOUT_SECONDS } from "./protocol";

const TOOL = "run_shell_command";
const DirectorySchema = v.object({ tool_input: v.object({ dir_path: OptionalText }) });

export const gemini: Protocol = {
  name: "gemini",
  aliases: ["gemini-cli"],
  settingsFile: () => `${process.env.GEMINI_CLI_HOME || userHome()}/.gemini/settings.json`,
  entries: (command) => ({
    BeforeTool: {
      matcher: TOOL,
      hooks: [{ name: "tollgate", type: "command", command, timeout: TIMEOUT_SECONDS * 1000 }],
    },
  }),
  read(payload) {
    if (!isAbout(payload, ["BeforeTool"], [TOOL])) return undefined;
    const request = readToolCall(payload);
    const directory = v.parse(DirectorySchema, payload).tool_input.dir_path;
    if (!directory) return request;
    return { ...request, cwd: isAbsolute(directory) ? directory : `${request.cwd ?? "."}/${directory}` };
  },
  refusal: (reason) => ({ decision: "deny", reason }),
};
