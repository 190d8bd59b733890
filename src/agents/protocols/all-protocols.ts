import { claude } from "./claude";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import { gemini } from "./gemini";
import { opencode } from "./opencode";
import type { Protocol } from "./protocol";

export const PROTOCOLS: readonly Protocol[] = [claude, codex, gemini, cursor, copilot, opencode];

export function protocolFor(name: string | undefined): Protocol | undefined {
  return PROTOCOLS.find((protocol) => [protocol.name, ...protocol.aliases].some((each) => each === name));
}
