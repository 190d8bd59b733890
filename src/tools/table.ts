import type { Tool } from "./tool";

export const TOOLS: readonly Tool[] = [];
