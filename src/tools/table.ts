import { gh } from "./gh";
import { git } from "./git";
import type { Tool } from "./tool";

export const TOOLS: readonly Tool[] = [git, gh];
