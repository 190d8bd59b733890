/** What `install --shell` and `uninstall` say about start-up files. */

import type { Edit } from "../os/dotfiles";
import { withTilde } from "../os/paths";
import { blockLines } from "../state/shells/block";
import type { Addition } from "../state/shells/start-up";

export function describeBlocks(additions: readonly Addition[], dryRun: boolean | undefined): string[] {
  const lines = additions.flatMap(({ file, before, after, command }) => {
    if (after === before) return [`Already in ${withTilde(file)}`];
    const verb = before === undefined ? ["Created", "Would create"] : ["Wrote to", "Would write to"];
    return [`${verb[dryRun ? 1 : 0]} ${withTilde(file)}:`, ...blockLines(command).map((line) => `  ${line}`)];
  });
  return dryRun ? lines : [...lines, "Open a new terminal, restart running agents, then run `tollgate doctor`."];
}

export function describeRemoval(edits: readonly Edit[]): string[] {
  return edits.map(({ file, after }) => `Removed ${after === undefined ? "" : "the block from "}${withTilde(file)}.`);
}
