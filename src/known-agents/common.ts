/** Most agents have taken over Claude Code's format for hooks, so their descriptors share these parts. */
import { isAbsolute, withTilde } from "../os/paths";
import type { Handler, LineRequest, McpRequest, Obstacle, Payload, Setting } from "./agent";

export const CHECK_SECONDS = 30;
/** For an MCP call, or a command that meets no shim, the hook itself waits for the person, so it gets a little more than the longest usual wait. */
export const ASK_SECONDS = 31 * 60;

/** Gives the tool that one of these events is about. A payload that names no event or no tool counts as a shell line. */
export function toolOf(payload: Payload, events: readonly string[], shellTool: string): string | undefined {
  const event = payload.optionalText("hook_event_name");
  const tool = payload.optionalText("tool_name") ?? shellTool;
  return !event || events.includes(event) ? tool : undefined;
}

function originOf(payload: Payload): Pick<LineRequest, "cwd" | "session"> {
  return { cwd: payload.optionalText("cwd"), session: payload.optionalText("session_id") };
}

/** `directory` is where the model wants the line to run. */
export function readLine(payload: Payload, directory?: string): LineRequest {
  const origin = originOf(payload);
  if (directory) origin.cwd = isAbsolute(directory) ? directory : `${origin.cwd ?? "."}/${directory}`;
  return { ...origin, line: payload.text("tool_input.command") };
}

export function readMcp(payload: Payload, name: string, parts?: [string, string]): McpRequest {
  const mcp = { name, parts, input: payload.fields("tool_input") };
  return { ...originOf(payload), mcp, id: payload.optionalText("tool_use_id") };
}

export function groupedEntry({ matcher, seconds }: Handler, command: string): object {
  return { matcher, hooks: [{ type: "command", command, timeout: seconds }] };
}

export function permissionReply(
  permissionDecision: "ask" | "deny",
  permissionDecisionReason: string,
  updatedInput?: object,
): object {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason, updatedInput },
  };
}

export function contextReply(additionalContext: string): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext } };
}

/** Finds a setting that switches hooks off. Of `files`, the last that has the setting decides. */
export function switchedOff(
  setting: Setting,
  files: readonly string[],
  keys: readonly string[],
  isOff: (value: unknown) => boolean,
): Obstacle | undefined {
  const file = files.findLast((each) => setting(each, ...keys) !== undefined);
  if (!file || !isOff(setting(file, ...keys))) return undefined;
  return { problem: `does not run its hook, because of ${keys.join(".")}`, fix: `change that in ${withTilde(file)}` };
}

export function allHooksDisabled(setting: Setting, files: readonly string[]): Obstacle | undefined {
  return switchedOff(setting, files, ["disableAllHooks"], (value) => value === true);
}
