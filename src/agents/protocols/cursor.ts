import * as v from "valibot";
import { userHome } from "../../os/paths";
import { isAbout, OptionalText, type Protocol, TIMEOUT_SECONDS } from "./protocol";

const EVENT = "beforeShellExecution";

const PlaceSchema = v.object({
  cwd: OptionalText,
  workspace_roots: v.nullish(v.array(v.string())),
  tool_input: v.optional(v.unknown()),
});
const ShellSchema = v.object({ command: v.string(), cwd: OptionalText, working_directory: OptionalText });
const SignSchema = v.union([
  v.object({ cursor_version: v.string() }),
  v.object({ hook_event_name: v.picklist([EVENT, "preToolUse"]) }),
]);

/** Cursor also runs the hooks in Claude Code's settings, with payloads of its own. */
export function isFromCursor(payload: unknown): boolean {
  return v.is(SignSchema, payload);
}

export const cursor: Protocol = {
  name: "cursor",
  aliases: ["cursor-agent"],
  settingsFile: () => `${userHome()}/.cursor/hooks.json`,
  required: { version: 1 },
  entries: (command) => ({ [EVENT]: { command, timeout: TIMEOUT_SECONDS } }),
  read(payload) {
    if (!isAbout(payload, [EVENT, "preToolUse", "PreToolUse"], ["Shell", "Bash"])) return undefined;
    const place = v.parse(PlaceSchema, payload);
    const shell = v.parse(ShellSchema, place.tool_input ?? payload);
    const cwd = shell.working_directory || shell.cwd || place.cwd;
    // With no directory named, its shell is wherever the last command left it.
    return { line: shell.command, cwd: cwd || place.workspace_roots?.[0], lost: !cwd };
  },
  refusal: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
};
