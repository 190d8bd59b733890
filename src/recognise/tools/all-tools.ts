import type { Tool } from "../vocabulary";
import { bun } from "./bun";
import { cargo } from "./cargo";
import { gh } from "./gh";
import { git } from "./git";
import { npm } from "./npm";
import { pnpm } from "./pnpm";
import { RELEASE_TOOLS } from "./releases";
import { vercel } from "./vercel";
import { yarn } from "./yarn";

export const TOOLS: readonly Tool[] = [git, gh, npm, pnpm, yarn, bun, cargo, vercel, ...RELEASE_TOOLS];

export function grammarFor(name: string): Tool | undefined {
  return TOOLS.find((tool) => tool.names.includes(name));
}
