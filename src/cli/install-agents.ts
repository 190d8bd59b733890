/** Which agents `install --agents` means. */

import { isInstalled } from "../install/hooks/registration";
import type { Agent } from "../known-agents/agent";
import { AGENTS, agentNamed } from "../known-agents/all-agents";
import { oneOf } from "../os/text";
import { UsageError } from "./command";

export const AGENT_NAMES: string = oneOf(AGENTS.map(({ name }) => name));

export function namedAgent(name: string): Agent {
  const agent = agentNamed(name);
  if (!agent) throw new UsageError(`there is no hook for "${name}"`, `Choose ${AGENT_NAMES}.`);
  return agent;
}

/** The agents that are named, or all that are installed if none is. Undefined without `--agents`. */
export function chosenAgents(wanted: boolean | undefined, words: readonly string[]): Agent[] | undefined {
  if (!wanted && words.length > 0) throw new UsageError(`install does not take "${words[0]}" without --agents`);
  if (!wanted) return undefined;
  const names = words.flatMap((word) => word.match(/[^,\s]+/g) ?? []);
  return names.length > 0 ? [...new Set(names.map(namedAgent))] : AGENTS.filter(isInstalled);
}
