/** Which commits a push would send that the remote does not have yet. It uses local data only. */
import { remoteIdentity } from "../policy/remote";
import type { Push } from "../recognise/vocabulary";
import { type Git, linesOf, rangeOf } from "./git";

export interface ConfirmedPush extends Push {
  /** The tips that the remote has just shown. They count in place of the remote-tracking branches. */
  held?: readonly string[];
}

export function tipsOf({ updates }: Push): string[] {
  return updates.flatMap(({ commit }) => commit ?? []);
}

/** The old tips of the pushed refs, without those that the remote has turned out not to have. */
export function oldTipsOf({ updates, held }: ConfirmedPush): string[] {
  const olds = new Set(updates.flatMap(({ old }) => old ?? []));
  return [...(held ? olds.intersection(new Set(held)) : olds)];
}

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
 * Until the remote has been asked, it is taken to have what its remote-tracking branches hold, and the old tips of the
 * refs that are pushed. A remote that was never fetched from is taken to have nothing.
 */
export function unsentCommits(push: ConfirmedPush, git: Git, limit: number): string[] | undefined {
  const tips = tipsOf(push);
  if (tips.length === 0) return [];
  const fetched = push.held ? [] : remoteNames(push, git).map((name) => `--remotes=${name}`);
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
  const output = git(args, rangeOf(tips, push.held ?? oldTipsOf(push)));
  return output === undefined ? undefined : linesOf(output);
}
