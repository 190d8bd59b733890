import * as v from "valibot";
import type { Env } from "../../recognise/vocabulary";

/** A shell line that an agent is about to run. */
export interface HookRequest {
  line: string;
  /** Absent if the agent does not say. */
  cwd?: string;
  /** The agent may run it in another directory without saying so. */
  lost?: boolean;
  session?: string;
}

/** How one agent talks to its hooks. */
export interface Protocol {
  /** As in the table of agents. */
  name: string;
  /** Other names that `hook` and `install --agents` take, and that its program may have. */
  aliases: readonly string[];
  settingsFile(): string;
  /** What a settings file needs beside `hooks`. */
  required?: Readonly<Record<string, number>>;
  /** For each event, the element to add to its list. */
  entries(command: string): Record<string, object>;
  /** What the user has to do before the hook works. */
  activation?: string;
  /** Undefined for an event that starts no shell line. Throws if the payload is not the agent's. */
  read(payload: unknown): HookRequest | undefined;
  /** The variables of the agent's shell, where they are not the hook's own. */
  environment?(request: HookRequest): Env;
  refusal(reason: string): object;
}

export const TIMEOUT_SECONDS = 30;

export const OptionalText = v.nullish(v.string());

const EventSchema = v.object({ hook_event_name: OptionalText, tool_name: OptionalText });

/** A payload that does not name its event or tool is taken to be about a shell line, so that it cannot slip by. */
export function isAbout(payload: unknown, events: readonly string[], tools: readonly string[]): boolean {
  const { hook_event_name: event, tool_name: tool } = v.parse(EventSchema, payload);
  return (!event || events.includes(event)) && (!tool || tools.includes(tool));
}

const ToolCallSchema = v.object({
  cwd: OptionalText,
  session_id: OptionalText,
  tool_input: v.object({ command: v.string() }),
});

/** Claude Code's payload, which Codex and Gemini CLI have taken over. */
export function readToolCall(payload: unknown): HookRequest {
  const { cwd, session_id, tool_input } = v.parse(ToolCallSchema, payload);
  return { line: tool_input.command, cwd: cwd || undefined, session: session_id || undefined };
}
