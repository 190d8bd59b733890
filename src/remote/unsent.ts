/** Which commits a push would send that the remote does not have yet. It uses local data only. */
import type { Push } from "../recognise/vocabulary";
import { type Git, linesOf, rangeOf } from "./git";

/**
 * The commits, newest first and at most `limit` of them. Undefined if git could not list them.
 *
 * The remote is known to have what its remote-tracking branches hold, and the old tips of the refs that are pushed. A
 * remote that was never fetched from is taken to have nothing.
 */
export function unsentCommits({ updates, remote }: Push, git: Git, limit: number): string[] | undefined {
  const tips = updates.flatMap(({ commit }) => commit ?? []);
  if (tips.length === 0) return [];
  const oldTips = updates.flatMap(({ old }) => old ?? []);
  const fetched = remote?.name ? ["--not", `--remotes=${remote.name}`] : [];
  const args = ["rev-list", `--max-count=${limit}`, "--ignore-missing", "--stdin", ...fetched, "--"];
  const output = git(args, rangeOf(tips, oldTips));
  return output === undefined ? undefined : linesOf(output);
}
