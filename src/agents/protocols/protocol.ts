import * as v from "valibot";
import { isAbsolute } from "../../os/paths";
import type { McpCall } from "../../recognise/mcp/call";
import type { Env } from "../../recognise/vocabulary";

interface Origin {
  /** Absent if the agent does not say. */
  cwd?: string;
  session?: string;
}

/** A shell line that an agent is about to run. */
export interface LineRequest extends Origin {
  line: string;
  /** The agent may run it in another directory without saying so. */
  lost?: boolean;
  powerShell?: boolean;
}

export interface McpRequest extends Origin {
  mcp: McpCall;
  /** The agent's id for this very call. */
  id?: string;
  /** The agent reports that it has made the call. */
  isOver?: boolean;
}

export type HookRequest = LineRequest | McpRequest;

/** One place in an agent's settings where it is told to run the hook. */
export interface Handler {
  event: string;
  /** Alternatives that name tools, in which `.*` is the only wildcard. */
  matcher?: string;
  seconds: number;
}

/** Settings in JSON, to which tollgate adds entries. */
export interface JsonSettings {
  /** What the file needs beside `hooks`. */
  required?: Readonly<Record<string, number>>;
  /** The first is the one for shell lines. Those of the first release stay as they are, since Codex trusts by content. */
  handlers: readonly Handler[];
  /** The event before an MCP call. */
  mcpEvent: string;
  /** The unit of a `timeout`. */
  unitMs: number;
  entry(handler: Handler, command: string): object;
}

/** The agent's own permission dialog, as a way to reach a person. */
export interface Dialog {
  /** True only where it is certain that a person is there and that the agent will stop for them. */
  isAttended(payload: unknown): boolean;
  /** The settings for this directory have something that can answer in the person's place. */
  mayAnswerItself?(directory: string): boolean;
  /** Shows `text`. After a yes, the command `first` runs before the line that the model gave. */
  ask(text: string, payload: unknown, first?: string): object;
  /** The event after an MCP call. Absent if the dialog cannot be relied on for those. */
  afterMcp?: string;
}

/** How one agent talks to its hooks. */
export interface Protocol {
  /** As in the table of agents. */
  name: string;
  /** Other names that `hook` and `install --agents` take, and that its program may have. */
  aliases: readonly string[];
  /** Where the agent keeps its files. */
  directory(): string;
  /** The file in there that registers the hook. */
  file: string;
  /** What goes into that file: entries, or the source of a plugin. */
  registration: JsonSettings | ((command: string) => string);
  /** What the user has to do before the hook works. */
  activation?: string;
  /** Undefined for an event that starts neither a shell line nor an MCP call. Throws if the payload is not the agent's. */
  read(payload: unknown): HookRequest | undefined;
  /** Every set of variables that the agent's shell may have, where that is not just the hook's own. */
  environments?(request: LineRequest): Env[];
  refusal(reason: string): object;
  /** The reply that leaves the decision to the agent, where silence does not. */
  noOpinion?: object;
  dialog?: Dialog;
}

export function settingsFile({ directory, file }: Protocol): string {
  return `${directory()}/${file}`;
}

export const CHECK_SECONDS = 30;
/** For an MCP call the hook itself waits for the person, so it gets a little more than the longest usual wait. */
export const ASK_SECONDS = 31 * 60;

export const OptionalText = v.nullish(v.string());

const EventSchema = v.object({ hook_event_name: OptionalText, tool_name: OptionalText });

/** The tool that one of these events is about. A payload that does not name its event or tool cannot slip by for that. */
export function toolOf(payload: unknown, events: readonly string[], shellTool: string): string | undefined {
  const { hook_event_name: event, tool_name: tool } = v.parse(EventSchema, payload);
  return !event || events.includes(event) ? tool || shellTool : undefined;
}

const OriginSchema = v.object({ cwd: OptionalText, session_id: OptionalText });
const LineSchema = v.object({ tool_input: v.object({ command: v.string() }) });
const McpSchema = v.object({ tool_use_id: OptionalText, tool_input: v.optional(v.unknown()) });

function originOf(payload: unknown): Origin {
  const { cwd, session_id } = v.parse(OriginSchema, payload);
  return { cwd: cwd || undefined, session: session_id || undefined };
}

/** Claude Code's payload, which the others have taken over. `directory` is where the model wants the line to run. */
export function readLine(payload: unknown, directory?: string | null): LineRequest {
  const origin = originOf(payload);
  if (directory) origin.cwd = isAbsolute(directory) ? directory : `${origin.cwd ?? "."}/${directory}`;
  return { ...origin, line: v.parse(LineSchema, payload).tool_input.command };
}

/** Some agents hand over a tool's arguments as JSON text. */
export function decoded(input: unknown): unknown {
  return typeof input === "string" ? JSON.parse(input || "{}") : input;
}

export function readMcp(payload: unknown, name: string): McpRequest {
  const { tool_use_id, tool_input } = v.parse(McpSchema, payload);
  const input = { ...(decoded(tool_input) as object | undefined) };
  return { ...originOf(payload), mcp: { name, input }, id: tool_use_id || undefined };
}

/** The payload's arguments, with a command before its line. */
export function inputWith(payload: unknown, first: string | undefined): object | undefined {
  if (first === undefined || !v.is(LineSchema, payload)) return undefined;
  return { ...payload.tool_input, command: `${first}; ${payload.tool_input.command}` };
}

export function groupedEntry({ matcher, seconds }: Handler, command: string): object {
  return { matcher, hooks: [{ type: "command", command, timeout: seconds }] };
}
