/** An MCP call meets no shim, so the hook takes it through the gate. */
import { assess, type Context } from "../gate/assess";
import { permitAfterDialog, useDialogPermission } from "../gate/dialog";
import type { Intent } from "../gate/intent";
import { logAssessment } from "../gate/log";
import { withWatchlist } from "../gate/mcp-watchlist";
import { questionFor } from "../gate/question";
import type { McpRequest } from "../known-agents/agent";
import { warnOnFailure } from "../os/output";
import { operationsOfMcp } from "../recognise/mcp/operations";
import type { World } from "../recognise/vocabulary";
import { watchIn } from "../settings/settings";
import { replyOfGate } from "./ask-in-hook";
import { dialogText, usableDialog } from "./dialog";
import { contextOf, type HookCall } from "./hook-call";
import { hashOfArguments, labelOf } from "./mcp-label";
import { configuredServers } from "./mcp-servers";
import { registeredFor } from "./registered";

function intentOf(
  { agent, request: { mcp, cwd } }: HookCall<McpRequest>,
  { world, loaded }: Context,
): Intent | undefined {
  const found = operationsOfMcp(mcp, configuredServers(agent, cwd, world), cwd, world);
  const operations = withWatchlist(found, mcp, watchIn(loaded)(cwd), cwd);
  if (operations.length === 0) return undefined;
  const covers = hashOfArguments(mcp);
  return { label: labelOf(mcp, cwd), operations: operations.map((operation) => ({ ...operation, covers })) };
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
  const { request } = hookCall;
  const context = contextOf(hookCall, world);
  const intent = intentOf(hookCall, context);
  if (!intent) return undefined;
  if (request.isOver) {
    const assessment = assess(intent, context);
    const wasAsked = assessment && request.id && useDialogPermission(request.id, assessment, context.world);
    if (wasAsked)
      warnOnFailure("the call is missing from the log", () =>
        logAssessment(assessment, context, { decision: "allowed-once", channel: "agent" }),
      );
    return undefined;
  }
  return askInDialog(hookCall, intent, context) ?? replyOfGate(hookCall, [intent], context);
}
