/** What `install` and `uninstall` say about the user's own files. */

import { blockLines } from "../install/shells/block";
import type { Addition } from "../install/shells/start-up";
import type { Edit } from "../os/dotfiles";
import { withTilde } from "../os/paths";

export function describeAddition(
  { file, before, after }: Edit,
  details: readonly string[],
  dryRun: boolean | undefined,
): string[] {
  if (after === before) return [`Already in ${withTilde(file)}`];
  const verb = before === undefined ? ["Created", "Would create"] : ["Wrote to", "Would write to"];
  return [`${verb[dryRun ? 1 : 0]} ${withTilde(file)}:`, ...details.map((line) => `  ${line}`)];
}

export function describeRemoval(edits: readonly Edit[], addition: string): string[] {
  return edits.map(
    ({ file, after }) => `Removed ${after === undefined ? "" : `the ${addition} from `}${withTilde(file)}.`,
  );
}

export function describeBlocks(additions: readonly Addition[], dryRun: boolean | undefined): string[] {
  const lines = additions.flatMap((addition) => describeAddition(addition, blockLines(addition.command), dryRun));
  return dryRun ? lines : [...lines, "Open a new terminal, restart running agents, then run `tollgate doctor`."];
}
