import { claude } from "./claude";
import { codex } from "./codex";
import { cursor } from "./cursor";
import { gemini } from "./gemini";
import type { Dialect } from "./protocol";

export const DIALECTS: readonly Dialect[] = [claude, codex, gemini, cursor];

export function dialectFor(name: string | undefined): Dialect | undefined {
  return DIALECTS.find((dialect) => [dialect.name, ...dialect.aliases].some((each) => each === name));
}
