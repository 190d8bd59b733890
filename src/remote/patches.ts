/** Recognises a change again after a rebase or a cherry-pick has given it another id. */
import { sha256 } from "../os/text";
import type { Git } from "./git";

/** Line numbers, and the ids of a text file's versions, depend on the rest of the file. */
const POSITIONS = /^@@ .*\n|^index .*\n(?=--- )/gm;

/**
 * A hash of each commit's added and removed lines. Merges and empty commits get none. git's own patch id will not do,
 * because it ignores whitespace, and indentation can be the whole point of a change.
 */
export function patchHashes(commits: readonly string[], git: Git): Map<string, string> | undefined {
  const args = ["diff-tree", "--stdin", "--root", "--patch", "--unified=0", "--full-index", "--no-renames"];
  const output = commits.length > 0 ? git(args, `${commits.join("\n")}\n`) : "";
  if (output === undefined) return undefined;
  const [, ...parts] = output.split(/^([0-9a-f]{40,64})\n/m);
  const hashes = new Map<string, string>();
  for (let index = 0; index < parts.length; index += 2) {
    hashes.set(parts[index] ?? "", sha256(parts[index + 1]?.replace(POSITIONS, "") ?? "").slice(0, 24));
  }
  return hashes;
}
