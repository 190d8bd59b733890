import * as v from "valibot";
import { userHome } from "../../os/paths";
import { namesIn, shortText } from "../../os/quick-files";
import { shellWord } from "../../os/text";
import { withPathFront } from "../../recognise/shell/command";
import { inHome } from "../../state/home";
import {
  ASK_SECONDS,
  CHECK_SECONDS,
  type Dialog,
  groupedEntry,
  inputWith,
  OptionalText,
  type Protocol,
  readLine,
  readMcp,
  toolOf,
} from "./protocol";

const SessionStartSchema = v.object({ hook_event_name: v.literal("SessionStart") });
const ModeSchema = v.object({ permission_mode: OptionalText });
/** A monitor may watch a socket instead. */
const WithCommandSchema = v.object({ tool_input: v.object({ command: v.string() }) });
const AFTER_CALL = ["PostToolUse", "PostToolUseFailure"] as const;
const ENV_FILE_BYTES = 100_000;

function pinLine(): string {
  return `export PATH=${shellWord(inHome("bin"))}:"$PATH"\n`;
}

function isPinnedIn(file: string): boolean {
  return shortText(file, ENV_FILE_BYTES)?.includes(pinLine()) ?? false;
}

/** Claude Code reads this file before each command, after the user's start-up files. */
function pinPath(file: string | undefined): void {
  if (!file || isPinnedIn(file)) return;
  const { appendFileSync } = require("node:fs") as typeof import("node:fs");
  appendFileSync(file, `\n${pinLine()}`);
}

function decision(permissionDecision: string, permissionDecisionReason: string, updatedInput?: object): object {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason, updatedInput },
  };
}

/**
 * In these modes Claude Code would itself ask or allow, so the dialog lets nothing run that it would have refused. An
 * editor's extension is reported to say yes by itself in `bypassPermissions`, while the terminal asks.
 */
function asksInMode(mode: string): boolean {
  const inTerminal = process.env.CLAUDE_CODE_ENTRYPOINT === "cli" ? ["bypassPermissions"] : [];
  return ["default", "acceptEdits", ...inTerminal].includes(mode);
}

/** A `PermissionRequest` hook can answer the dialog in the person's place. */
function hasAnsweringHook(project: string): boolean {
  const { readText } = require("../../os/files") as typeof import("../../os/files");
  const files = [`${claude.directory()}/settings`, `${project}/.claude/settings`, `${project}/.claude/settings.local`];
  return files.some((file) => /"PermissionRequest"\s*:\s*\[\s*\{/.test(readText(`${file}.json`) ?? ""));
}

const dialog: Dialog = {
  isAttended: (payload) =>
    process.env.CLAUDE_CODE_SESSION_ATTENDED === "1" && asksInMode(v.parse(ModeSchema, payload).permission_mode ?? ""),
  mayAnswerItself: (directory) => hasAnsweringHook(process.env.CLAUDE_PROJECT_DIR ?? directory),
  ask: (text, payload, first) => decision("ask", text, inputWith(payload, first)),
  afterMcp: AFTER_CALL[0],
};

export const claude: Protocol = {
  name: "claude",
  aliases: ["claude-code"],
  directory: () => process.env.CLAUDE_CONFIG_DIR || `${userHome()}/.claude`,
  file: "settings.json",
  registration: {
    handlers: [
      { event: "PreToolUse", matcher: "Bash", seconds: CHECK_SECONDS },
      { event: "PreToolUse", matcher: "PowerShell|Monitor|mcp__.*", seconds: ASK_SECONDS },
      { event: "SessionStart", seconds: CHECK_SECONDS },
      ...AFTER_CALL.map((event) => ({ event, matcher: "mcp__.*", seconds: CHECK_SECONDS })),
    ],
    mcpEvent: "PreToolUse",
    unitMs: 1000,
    entry: groupedEntry,
  },
  read(payload) {
    if (v.is(SessionStartSchema, payload)) pinPath(process.env.CLAUDE_ENV_FILE);
    const tool = toolOf(payload, ["PreToolUse"], "Bash");
    const name = tool ?? toolOf(payload, AFTER_CALL, "Bash");
    if (name?.startsWith("mcp__")) return { ...readMcp(payload, name), isOver: tool === undefined };
    if (tool === "PowerShell") return { ...readLine(payload), powerShell: true };
    return tool === "Bash" || (tool === "Monitor" && v.is(WithCommandSchema, payload)) ? readLine(payload) : undefined;
  },
  /** The pin reaches POSIX shells but neither PowerShell nor hooks, so it is looked for where Claude Code keeps it. */
  environments({ session, powerShell }) {
    const directory = `${this.directory()}/session-env/${session}`;
    const isPinned = !powerShell && namesIn(directory).some((name) => isPinnedIn(`${directory}/${name}`));
    return [isPinned ? withPathFront(process.env, inHome("bin")) : process.env];
  },
  refusal: (reason) => decision("deny", reason),
  dialog,
};
