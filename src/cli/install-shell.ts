/** What `install --shell` says about start-up files. */

import { blockLines } from "../install/shells/block";
import type { Addition } from "../install/shells/start-up";
import { describeAddition } from "./edits";

export function describeBlocks(additions: readonly Addition[], dryRun: boolean | undefined): string[] {
  const lines = additions.flatMap((addition) => describeAddition(addition, blockLines(addition.command), dryRun));
  return dryRun ? lines : [...lines, "Open a new terminal, restart running agents, then run `tollgate doctor`."];
}
