/**
 * A shim that outlasts its tool makes `command -v` find a program that is not there. So the home has a link to where each
 * tool was seen. That a tool is not on this PATH proves nothing, since another shell may have it on its own.
 */

import { symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { has } from "../os/abilities";
import { list, remove, replaceAtomically } from "../os/files";
import { isPresent } from "../os/quick-files";
import { isWatchedOnlyInAgents } from "../shim/agent-only";
import { candidates } from "../shim/real-tool";
import { inHome } from "../state/home";

const SEEN = ".seen";

export function noteWhereToolsAre(tools: readonly string[]): void {
  for (const tool of has("symlinks") ? tools : []) {
    const [link, [path]] = [inHome("bin", SEEN, tool), candidates(tool)];
    if (path && !isPresent(link)) replaceAtomically(link, (draft) => symlinkSync(resolve(path), draft));
  }
}

/**
 * Gives the linked tools that are gone from this machine. Only tools that are watched inside agents count, since
 * `tollgate run` links those again if they come back.
 */
export function removedTools(): string[] {
  const isGone = (tool: string): boolean => !isPresent(inHome("bin", SEEN, tool)) && candidates(tool).length === 0;
  return list(inHome("bin", SEEN)).filter((tool) => isGone(tool) && isWatchedOnlyInAgents(tool));
}

export function forgetWhereToolsAre(): void {
  remove(inHome("bin", SEEN));
}
