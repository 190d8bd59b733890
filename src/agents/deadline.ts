import { CHECK_SECONDS } from "../known-agents/common";
import type { HookCall } from "./hook-call";
import { registeredFor } from "./registered";

/** For the log and the reply on a busy machine. */
const MARGIN_MS = 10_000;

/**
 * How long the hook may wait for a person, in milliseconds from its start. An agent goes ahead when its hook times out.
 * Where the registration is out of sight, the shortest default counts.
 */
export function deadlineOf({ agent, payload, request }: HookCall): number {
  const { registration } = agent;
  if (typeof registration === "function") return Number.POSITIVE_INFINITY;
  const [shell] = registration.handlers;
  const entries =
    "mcp" in request
      ? registeredFor(agent, registration.mcpEvent, request.mcp.name)
      : registeredFor(agent, shell?.event ?? "", payload.optionalText("tool_name") ?? shell?.matcher ?? "");
  const limits = entries.map(({ hook }) => {
    const timeout = hook.timeoutSec ?? hook.timeout;
    return timeout ? timeout * registration.unitMs : CHECK_SECONDS * 1000;
  });
  const ms = limits.length > 0 ? Math.min(...limits) : CHECK_SECONDS * 1000;
  return ms - Math.min(MARGIN_MS, ms / 2);
}
