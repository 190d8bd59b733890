import { parentOf, userHome, withTilde } from "../os/paths";
import { canonical } from "../os/quick-files";
import type { Agent, Installation, Obstacle } from "./agent";
import { ASK_SECONDS, readLine, readMcp, switchedOff, toolOf } from "./common";

const SHELL_TOOL = "run_shell_command";
const FILE = "settings.json";

function directory(): string {
  return `${process.env.GEMINI_CLI_HOME || userHome()}/.gemini`;
}

/** The longest rule that covers the folder decides. Gives undefined if no rule does. */
function trustsFolder({ here, setting }: Installation): boolean | undefined {
  const { GEMINI_RESTRICTED_MODE, GEMINI_CLI_TRUST_WORKSPACE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = process.env;
  if (GEMINI_RESTRICTED_MODE === "true" || GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  const isChecked = setting(`${directory()}/${FILE}`, "security", "folderTrust", "enabled") !== false;
  if (GEMINI_CLI_TRUST_WORKSPACE === "true" || !isChecked) return true;
  const covers = (folder: string): boolean => `${here}/`.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
  const rules = setting(GEMINI_CLI_TRUSTED_FOLDERS_PATH || `${directory()}/trustedFolders.json`);
  const [longest] = Object.entries(rules ?? {})
    .filter(([path, level]) => covers(canonical(level === "TRUST_PARENT" ? parentOf(path) : path)))
    .sort(([a], [b]) => b.length - a.length);
  return longest && longest[1] !== "DO_NOT_TRUST";
}

function obstacle(installation: Installation): Obstacle | undefined {
  const { here, setting } = installation;
  const files = [`${directory()}/${FILE}`, `${here}/.gemini/${FILE}`];
  const trusts = trustsFolder(installation);
  const untrusted = {
    problem: `loads no hooks in ${withTilde(here)}, which it does not trust`,
    fix: "start Gemini CLI here and trust the folder, when it asks or with /permissions",
    isUndecided: trusts === undefined,
  };
  const listsTollgate = (value: unknown): boolean => Array.isArray(value) && value.includes("tollgate");
  return (
    switchedOff(setting, files, ["hooksConfig", "enabled"], (value) => value === false) ??
    switchedOff(setting, files, ["hooksConfig", "disabled"], listsTollgate) ??
    (trusts ? undefined : untrusted)
  );
}

/** Its dialog is not used, because a hook's "ask" takes the place of a deny in its own policy. */
export const gemini: Agent = {
  name: "gemini",
  aliases: ["gemini-cli"],
  markers: ["GEMINI_CLI"],
  sessionMarkers: [],
  program: /(^|\/)gemini(\.\w+)?$|\/gemini-cli\//,
  isUsersHook: (variable) => !!variable("GEMINI_PROJECT_DIR") && !variable("GEMINI_CLI"),

  directory,
  file: FILE,
  registration: {
    handlers: [
      { event: "BeforeTool", matcher: SHELL_TOOL, seconds: ASK_SECONDS },
      { event: "BeforeTool", matcher: "mcp_.*", seconds: ASK_SECONDS },
    ],
    mcpEvent: "BeforeTool",
    unitMs: 1,
    entry: ({ matcher, seconds }, command) => ({
      matcher,
      hooks: [{ name: "tollgate", type: "command", command, timeout: seconds * 1000 }],
    }),
  },
  obstacle,
  serverLists: (project) => [
    { file: `${project}/.gemini/${FILE}`, keys: ["mcpServers"], isProjects: true },
    { file: `${directory()}/${FILE}`, keys: ["mcpServers"] },
  ],

  read(payload) {
    const tool = toolOf(payload, ["BeforeTool"], SHELL_TOOL);
    if (tool === SHELL_TOOL) return readLine(payload, payload.optionalText("tool_input.dir_path"));
    if (!tool?.startsWith("mcp_")) return undefined;
    // `tool_name` may be cut in the middle, and does not show where the server's name ends.
    const server = payload.optionalText("mcp_context.server_name");
    const name = payload.optionalText("mcp_context.tool_name");
    return readMcp(payload, tool, server && name ? [server, name] : undefined);
  },
  refusal: (reason) => ({ decision: "deny", reason }),
};
