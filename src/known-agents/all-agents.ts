import type { Agent, Identity } from "./agent";
import { claude } from "./claude";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import { gemini } from "./gemini";
import { opencode } from "./opencode";

export const AGENTS: readonly Agent[] = [claude, codex, gemini, cursor, copilot, opencode];

/** Any other agent that says that it is one. */
const UNNAMED: Identity = {
  name: "agent",
  markers: ["AI_AGENT"],
  sessionMarkers: [],
  program: /(^|\/)z?agent(\.\w+)?$/,
};

export const IDENTITIES: readonly Identity[] = [...AGENTS, UNNAMED];

export function agentNamed(name: string | undefined): Agent | undefined {
  return AGENTS.find((agent) => [agent.name, ...agent.aliases].some((each) => each === name));
}
