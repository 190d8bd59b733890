/**
 * The search for secrets skips what the remote-tracking branches hold. They can be wrong: the remote may have a new URL,
 * pushes may go elsewhere than fetches come from, or a branch may have been deleted there. This asks the remote what it
 * really has, but only if the skipped commits hold something harmful or are too many to search quickly.
 */
import { attempt } from "../os/errors";
import { readText, writeAtomically } from "../os/files";
import { sha256 } from "../os/text";
import { HEADS } from "../recognise/tools/git/refs";
import type { Push, RemoteRefs, World } from "../recognise/vocabulary";
import { inHome } from "../state/home";
import { commitsIn, type Git, gitIn, linesOf, missingOf } from "./git";
import { fetchMissing, listRemote } from "./look";
import { parentsOf } from "./outgoing";
import { gitForSearch, quickSearch, SEARCHED_COMMITS } from "./secrets";
import { defaultBranches, lastFetch } from "./tracking";
import { type ConfirmedPush, tipsOf, unsentCommits } from "./unsent";

/** A search of more commits than this would slow an ordinary push down. */
const QUICK_COMMITS = 50;
const MOST_REMEMBERED = 100;

/** The file that lists what a URL was seen to have, so that a long history costs one look and not one for each push. */
function memoryFile({ repository, directory }: Push, url: string): string {
  return inHome("remotes", sha256(JSON.stringify([repository ?? directory, url])));
}

/** What a quick search finds in the commits that only the remote-tracking branches vouch for. */
function searchSkipped(push: Push, remembered: readonly string[], git: Git): ReturnType<typeof quickSearch> {
  const unsent = new Set(unsentCommits(push, git, SEARCHED_COMMITS));
  const unconfirmed = commitsIn(tipsOf(push), remembered, git, unsent.size + QUICK_COMMITS + 1);
  const skipped = unconfirmed?.filter((commit) => !unsent.has(commit));
  return skipped && skipped.length <= QUICK_COMMITS ? quickSearch(push, skipped, git) : "unfinished";
}

/** The remote's tips, as far as this clone has them. A branch that has moved on is taken to hold what it held before. */
async function heldBy(remote: RemoteRefs, push: Push, url: string, world: World): Promise<string[]> {
  const pushed = new Set(push.updates.map(({ destination }) => destination));
  const isMain = (ref: string): boolean => defaultBranches(push).some((name) => HEADS + name === ref);
  const nearest = [...remote.tips].filter(([ref]) => pushed.has(ref) || isMain(ref));
  // A branch of the same name may be another history, as in a new repository that was made with a README.
  await fetchMissing(push.git, url, nearest, world);

  const git = gitIn(push.git, world);
  const tips = [...remote.tips].filter(([ref]) => /^refs\/(heads|tags)\//.test(ref));
  const missing = missingOf(
    tips.map(([, tip]) => tip),
    git,
  );
  const fetched = lastFetch(push, git).tips;
  return tips.flatMap(([ref, tip]) => (missing.has(tip) ? (fetched.get(ref) ?? []) : tip));
}

/** The commits that the push builds on, and the default branch by its name if it is fetched from this very place. */
function worthRemembering(push: ConfirmedPush, url: string, git: Git): string[] {
  const { held = [], remote } = push;
  const unsent = unsentCommits(push, git, SEARCHED_COMMITS);
  if (!unsent || unsent.length === SEARCHED_COMMITS) return [];
  const bases = unsent.length > 0 ? parentsOf(unsent, git) : tipsOf(push);
  const isFetchedFrom = remote?.name !== undefined && git(["remote", "get-url", remote.name])?.trim() === url;
  const fetched = lastFetch(push, git).tips;
  const branches = defaultBranches(push).filter((name) => {
    const tip = fetched.get(HEADS + name);
    return isFetchedFrom && tip !== undefined && commitsIn([tip], held, git, 1)?.length === 0;
  });
  return [...branches.map((name) => `refs/remotes/${remote?.name}/${name}`), ...bases];
}

/** Undefined if the remote did not have to be asked, or gave no answer. */
async function confirmedAt(given: Push, url: string, world: World): Promise<ConfirmedPush | undefined> {
  const file = memoryFile(given, url);
  const remembered = linesOf(readText(file));
  const outcome = searchSkipped(given, remembered, gitForSearch(given, world));
  const remote = outcome === "harmless" ? undefined : await listRemote(given.git, url, world);
  if (!remote) return undefined;

  const push = { ...given, remote: { ...given.remote, urls: [url] }, held: await heldBy(remote, given, url, world) };
  if (outcome === "unfinished") {
    const revisions = new Set([...worthRemembering(push, url, gitIn(push.git, world)), ...remembered]);
    // If the home cannot be written, the next push only asks the remote again.
    attempt(() => writeAtomically(file, [...revisions].slice(0, MOST_REMEMBERED).join("\n")));
  }
  return push;
}

/** If a remote had to be asked, a push to several URLs becomes one operation for each. */
export async function confirmSkippedCommits(push: Push, world: World): Promise<Push[]> {
  const urls = push.updates.some(({ commit }) => commit) ? (push.remote?.urls ?? []) : [];
  const confirmed = await Promise.all(urls.map((url) => confirmedAt(push, url, world)));
  if (!confirmed.some(Boolean)) return [push];
  return urls.map((url, index) => confirmed[index] ?? { ...push, remote: { ...push.remote, urls: [url] } });
}
