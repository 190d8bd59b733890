import { userHome } from "../os/paths";
import { namesIn, shortText } from "../os/quick-files";
import { shellWord } from "../os/text";
import type { Agent, Dialog } from "./agent";
import {
  ASK_SECONDS,
  allHooksDisabled,
  CHECK_SECONDS,
  contextReply,
  groupedEntry,
  permissionReply,
  readLine,
  readMcp,
  toolOf,
} from "./common";

const AFTER_CALL = ["PostToolUse", "PostToolUseFailure"] as const;
const ENV_FILE_BYTES = 100_000;

function directory(): string {
  return process.env.CLAUDE_CONFIG_DIR || `${userHome()}/.claude`;
}

function settingsFiles(project: string): string[] {
  return [`${directory()}/settings.json`, `${project}/.claude/settings.json`, `${project}/.claude/settings.local.json`];
}

function pathLine(shims: string): string {
  return `export PATH=${shellWord(shims)}:"$PATH"\n`;
}

function hasPathLine(file: string, shims: string): boolean {
  return shortText(file, ENV_FILE_BYTES)?.includes(pathLine(shims)) ?? false;
}

/**
 * In these modes Claude Code would itself ask or allow, so the dialog lets nothing run that it would have refused. An
 * editor's extension is reported to say yes by itself in `bypassPermissions`, while the terminal asks.
 */
function asksInMode(mode = ""): boolean {
  const inTerminal = process.env.CLAUDE_CODE_ENTRYPOINT === "cli" ? ["bypassPermissions"] : [];
  return ["default", "acceptEdits", ...inTerminal].includes(mode);
}

const dialog: Dialog = {
  isAttended: (payload) =>
    process.env.CLAUDE_CODE_SESSION_ATTENDED === "1" && asksInMode(payload.optionalText("permission_mode")),
  // A `PermissionRequest` hook can answer the dialog in the person's place.
  mayAnswerItself: (here, setting) =>
    settingsFiles(process.env.CLAUDE_PROJECT_DIR ?? here).some(
      (file) => setting(file, "hooks", "PermissionRequest", "0") !== undefined,
    ),
  ask(text, payload, first) {
    if (first === undefined) return permissionReply("ask", text);
    const command = `${first}; ${payload.text("tool_input.command")}`;
    return permissionReply("ask", text, { ...payload.fields("tool_input"), command });
  },
  afterMcp: AFTER_CALL[0],
};

export const claude: Agent = {
  name: "claude",
  aliases: ["claude-code"],
  // CLAUDECODE is no marker, since editors' extensions set it in people's own terminals.
  markers: ["CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION"],
  sessionMarkers: ["CLAUDE_CODE_SESSION_ID"],
  program: /(^|\/)claude(\.\w+)?$|\/claude-code\/|\/claude\/versions\//,
  // For the model's commands AI_AGENT ends in `_agent`. An MCP server lacks the second variable.
  isUsersHook: (variable) => !!variable("AI_AGENT")?.endsWith("_harness") && !!variable("CLAUDE_CODE_CHILD_SESSION"),

  directory,
  file: "settings.json",
  registration: {
    handlers: [
      { event: "PreToolUse", matcher: "Bash", seconds: ASK_SECONDS },
      { event: "PreToolUse", matcher: "PowerShell|Monitor|mcp__.*", seconds: ASK_SECONDS },
      { event: "SessionStart", seconds: CHECK_SECONDS },
      ...AFTER_CALL.map((event) => ({ event, matcher: "mcp__.*", seconds: CHECK_SECONDS })),
    ],
    mcpEvent: "PreToolUse",
    unitMs: 1000,
    entry: groupedEntry,
  },
  obstacle: ({ here, setting }) => allHooksDisabled(setting, settingsFiles(here)),
  serverLists(project) {
    const file = `${process.env.CLAUDE_CONFIG_DIR || userHome()}/.claude.json`;
    return [
      { file, keys: ["projects", project, "mcpServers"], isProjects: true },
      { file: `${project}/.mcp.json`, keys: ["mcpServers"], isProjects: true },
      { file, keys: ["mcpServers"] },
    ];
  },

  /** Claude Code reads this file before each command, after the user's start-up files. */
  addShimsToPath(payload, shims) {
    const file = process.env.CLAUDE_ENV_FILE;
    if (payload.peek("hook_event_name") !== "SessionStart" || !file || hasPathLine(file, shims)) return;
    const { appendWhole } = require("../os/files") as typeof import("../os/files");
    appendWhole(file, `\n${pathLine(shims)}`);
  },
  read(payload) {
    const tool = toolOf(payload, ["PreToolUse"], "Bash");
    const name = tool ?? toolOf(payload, AFTER_CALL, "Bash");
    if (name?.startsWith("mcp__")) return { ...readMcp(payload, name), isOver: tool === undefined };
    if (tool === "PowerShell") return { ...readLine(payload), powerShell: true };
    // A monitor may watch a socket instead of running a command.
    const isMonitor = tool === "Monitor" && typeof payload.peek("tool_input.command") === "string";
    return tool === "Bash" || isMonitor ? readLine(payload) : undefined;
  },
  /** That file reaches POSIX shells but neither PowerShell nor hooks, so it is looked for where Claude Code keeps it. */
  pathFronts({ request: { session, powerShell }, shims }) {
    const files = `${directory()}/session-env/${session}`;
    return [!powerShell && namesIn(files).some((name) => hasPathLine(`${files}/${name}`, shims)) ? shims : ""];
  },
  refusal: (reason) => permissionReply("deny", reason),
  remark: contextReply,
  dialog,
};
