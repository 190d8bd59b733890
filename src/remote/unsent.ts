/** Which commits a push would send that the remote does not have yet. It uses local data only. */
import { remoteIdentity } from "../policy/remote";
import type { Push } from "../recognise/vocabulary";
import { type Git, linesOf, rangeOf } from "./git";

/** A push to a URL goes to the same place as a push to a remote that has this URL. */
function remoteNames({ remote }: Push, git: Git): string[] {
  if (remote?.name) return [remote.name];
  const places = remote?.urls.map(remoteIdentity) ?? [];
  return linesOf(git(["config", "--get-regexp", "^remote\\..*\\.url$"])).flatMap((line) => {
    const [, name = "", url = ""] = /^remote\.(\S+)\.url (.*)/.exec(line) ?? [];
    return places.length === 1 && places[0] === remoteIdentity(url) ? [name] : [];
  });
}

/**
 * The commits, children before their parents and at most `limit` of them. Undefined if git could not list them.
 *
 * The remote is known to have what its remote-tracking branches hold, and the old tips of the refs that are pushed. A
 * remote that was never fetched from is taken to have nothing.
 */
export function unsentCommits(push: Push, git: Git, limit: number): string[] | undefined {
  const { updates } = push;
  const tips = updates.flatMap(({ commit }) => commit ?? []);
  if (tips.length === 0) return [];
  const oldTips = updates.flatMap(({ old }) => old ?? []);
  const fetched = remoteNames(push, git).map((name) => `--remotes=${name}`);
  const args = [
    "rev-list",
    `--max-count=${limit}`,
    "--topo-order",
    "--ignore-missing",
    "--stdin",
    "--not",
    ...fetched,
    "--",
  ];
  const output = git(args, rangeOf(tips, oldTips));
  return output === undefined ? undefined : linesOf(output);
}
