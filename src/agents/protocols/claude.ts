import * as v from "valibot";
import { parentOf, userHome } from "../../os/paths";
import { namesIn, shortText } from "../../os/quick-files";
import { shellWord } from "../../os/text";
import { withPathFront } from "../../recognise/shell/command";
import { inHome } from "../../state/home";
import { isAbout, type Protocol, readToolCall, TIMEOUT_SECONDS } from "./protocol";

const SessionStartSchema = v.object({ hook_event_name: v.literal("SessionStart") });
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

export const claude: Protocol = {
  name: "claude",
  aliases: ["claude-code"],
  settingsFile: () => `${process.env.CLAUDE_CONFIG_DIR || `${userHome()}/.claude`}/settings.json`,
  entries(command) {
    const hooks = [{ type: "command", command, timeout: TIMEOUT_SECONDS }];
    return { PreToolUse: { matcher: "Bash", hooks }, SessionStart: { hooks } };
  },
  read(payload) {
    if (v.is(SessionStartSchema, payload)) pinPath(process.env.CLAUDE_ENV_FILE);
    return isAbout(payload, ["PreToolUse"], ["Bash"]) ? readToolCall(payload) : undefined;
  },
  /** The pin reaches commands but not hooks, so it is looked for where Claude Code keeps it. */
  environment({ session }) {
    const directory = `${parentOf(this.settingsFile())}/session-env/${session}`;
    const isPinned = namesIn(directory).some((name) => isPinnedIn(`${directory}/${name}`));
    return isPinned ? withPathFront(process.env, inHome("bin")) : process.env;
  },
  refusal: (reason) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  }),
};
