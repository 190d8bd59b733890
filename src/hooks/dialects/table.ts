import { claude } from "./claude";
import { codex } from "./codex";
import { cursor } from "./cursor";
import type { Dialect } from "./dialect";
import { gemini } from "./gemini";

export const DIALECTS: readonly Dialect[] = [claude, codex, gemini, cursor];

export function dialectFor(name: string | undefined): Dialect | undefined {
  return DIALECTS.find((dialect) => [dialect.name, ...dialect.aliases].some((each) => each === name));
}
