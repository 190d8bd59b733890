/** What `install` and `uninstall` say about the user's own files. */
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
