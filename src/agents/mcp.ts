/** An MCP call meets no shim, so the hook takes it through the gate. */
import { assess, type Context } from "../gate/assess";
import { permitAfterDialog, useDialogPermission } from "../gate/dialog";
import { gate } from "../gate/gate";
import type { Intent, Label } from "../gate/intent";
import { logAssessment } from "../gate/log";
import { questionFor } from "../gate/question";
import { refusalText } from "../gate/refusal";
import type { McpRequest } from "../known-agents/agent";
import { CHECK_SECONDS } from "../known-agents/common";
import { warnOnFailure } from "../os/output";
import { counted, sha256 } from "../os/text";
import { matchesGlob } from "../policy/glob";
import { cutsOf, type McpCall, namesOf } from "../recognise/mcp/call";
import { githubOperations } from "../recognise/mcp/github";
import type { World } from "../recognise/vocabulary";
import { MASK, maskText } from "../secrets/mask";
import { isSecretName } from "../secrets/names";
import { watchIn } from "../settings/settings";
import { dialogText, usableDialog } from "./dialog";
import { contextOf, type HookCall } from "./hook-call";
import { registeredFor } from "./registered";

const LONGEST_VALUE = 200;
const MOST_ARGUMENTS = 20;
const REACTION = /^([+-]1|[a-z]{4,8})$/;
/** For the log and the reply on a busy machine. */
const MARGIN_MS = 10_000;

/** A file's content and a secret stay out of the question and the log. */
function hidden(key: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (key === "content" && !REACTION.test(value)) return `(${counted(value.length, "character")})`;
  return isSecretName(key) ? MASK : maskText(value);
}

/** An approval goes by the label, so a hash stands for whatever is left out. */
function labelOf(call: McpCall, cwd: string): Label {
  const entries = Object.entries(call.input).sort(([a], [b]) => (a < b ? -1 : 1));
  const word = (key: string, value: unknown): string =>
    `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`;
  const whole = JSON.stringify(entries.map(([key, value]) => word(key, value)));
  const shown = entries.slice(0, MOST_ARGUMENTS).map(([key, value]) => {
    const text = word(key, JSON.parse(JSON.stringify({ [key]: value }, hidden))[key]);
    return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
  });
  const rest = JSON.stringify(shown) === whole ? [] : [`(in full: ${sha256(whole).slice(0, 16)})`];
  return { tool: ["mcp", ...(cutsOf(call).at(-1) ?? []).filter(Boolean)].join("__"), args: [...shown, ...rest], cwd };
}

function intentOf({ mcp, cwd }: HookCall<McpRequest>["request"], { world, loaded }: Context): Intent {
  const names = namesOf(mcp);
  const listed = watchIn(loaded)(cwd).filter(({ mcp: glob }) => glob && names.some((name) => matchesGlob(glob, name)));
  const own = [...new Set(listed.map(({ id }) => id))].map((pattern) => ({ pattern, directory: cwd }));
  return { label: labelOf(mcp, cwd), operations: [...githubOperations(mcp, cwd, world), ...own] };
}

/** An agent makes the call when its hook times out. Where the registration is out of sight, the shortest default counts. */
function deadlineOf({ agent, request }: HookCall<McpRequest>): number {
  const { registration } = agent;
  if (typeof registration === "function") return Number.POSITIVE_INFINITY;
  const limits = registeredFor(agent, registration.mcpEvent, request.mcp.name).map(({ hook }) => {
    const timeout = hook.timeoutSec ?? hook.timeout;
    return timeout ? timeout * registration.unitMs : CHECK_SECONDS * 1000;
  });
  const ms = limits.length > 0 ? Math.min(...limits) : CHECK_SECONDS * 1000;
  return ms - Math.min(MARGIN_MS, ms / 2);
}

/** The agent makes the call after a yes, and its report of the call is what gets logged. */
function askInDialog(hookCall: HookCall<McpRequest>, intent: Intent, context: Context): object | undefined {
  const { agent, request, payload } = hookCall;
  const event = agent.dialog?.afterMcp;
  const isReported = event !== undefined && registeredFor(agent, event, request.mcp.name).length > 0;
  const dialog = isReported ? usableDialog(hookCall, context) : undefined;
  const assessment = dialog && assess(intent, context);
  if (!request.id || assessment?.verdict !== "ask") return undefined;
  permitAfterDialog(request.id, assessment, context.world, []);
  return dialog?.ask(dialogText(questionFor(assessment, context, false)), payload);
}

/** Gives the reply to the agent, if there is anything to say. */
export async function judgeMcp(hookCall: HookCall<McpRequest>, world: World): Promise<object | undefined> {
  const { agent, request } = hookCall;
  const context = contextOf(hookCall, world);
  const intent = intentOf(request, context);
  if (intent.operations.length === 0) return undefined;
  if (request.isOver) {
    const assessment = assess(intent, context);
    const wasAsked = assessment && request.id && useDialogPermission(request.id, assessment, context.world);
    if (wasAsked)
      warnOnFailure("the call is missing from the log", () =>
        logAssessment(assessment, context, { decision: "allowed-once", channel: "agent" }),
      );
    return undefined;
  }
  const asking = askInDialog(hookCall, intent, context);
  if (asking) return asking;
  const refusal = await gate(intent, () => intent, { ...context, deadline: deadlineOf(hookCall) });
  return refusal && agent.refusal(refusalText(intent, refusal));
}
