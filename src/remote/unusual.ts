/** Finds what sets a push apart from ordinary work on your own feature branch. It uses local data only. */
import { withTilde } from "../os/paths";
import { listOf } from "../os/text";
import { HEADS, shortName } from "../recognise/tools/git/refs";
import type { Push, RefUpdate } from "../recognise/vocabulary";
import { ownAddressTest } from "./authors";
import { commitRows, type Git, linesOf, rangeOf } from "./git";
import { defaultBranchBeside, lastFetch, reflogOf } from "./tracking";

const SEARCHED_COMMITS = 500;
/** Each branch costs a few calls of git. */
const MOST_BRANCHES = 50;

function checkedOutElsewhere(deleted: ReadonlySet<string>, git: Git): string | undefined {
  if (deleted.size === 0) return undefined;
  const branches = git(["for-each-ref", "--format=%(refname)%00%(HEAD)%00%(worktreepath)", HEADS]);
  if (branches === undefined) return "git could not tell whether another worktree has the branch checked out";
  for (const [ref = "", mark, worktree] of linesOf(branches).map((line) => line.split("\0"))) {
    if (deleted.has(ref) && mark !== "*" && worktree)
      return `${shortName(ref)} is checked out in ${withTilde(worktree)}`;
  }
  return undefined;
}

/**
 * The tips of the remote's other branches, without those that build on `old`. One walk finds them all, where
 * `for-each-ref --no-contains` walks the history again for each branch.
 */
function tipsBeside(destination: string, old: string, push: Push, git: Git): string[] | undefined {
  // The branch's own tracking ref is behind `old` until its newest commits have been fetched.
  const tips = [...lastFetch(push, git).tips].flatMap(([ref, tip]) => (ref === destination || tip === old ? [] : tip));
  const descendants = git(["rev-list", "--ancestry-path", "--stdin"], rangeOf(tips, [old]));
  return descendants === undefined ? undefined : [...new Set(tips).difference(new Set(linesOf(descendants)))];
}

/** Whether the remote branch has commits of its own, all of them by other people. */
function ownedByOthers(
  { destination, old }: RefUpdate,
  push: Push,
  git: Git,
  isOwn: (address: string) => boolean,
): string | undefined {
  const base = defaultBranchBeside(destination, push);
  if (!old || base.length === 0) return undefined;
  const branch = shortName(destination);
  const authorsBeyond = (known: readonly string[]): string[][] | undefined => {
    const args = [`--max-count=${SEARCHED_COMMITS}`, "--ignore-missing", "--stdin"];
    return commitRows(git, args, ["%aE", "%aN"], rangeOf([old], known));
  };
  const isYours = ([address = ""]: readonly string[]): boolean => isOwn(address);
  if (authorsBeyond(base)?.every(isYours)) return undefined;

  // The commits of a branch that this one is stacked on are not its own.
  const others = tipsBeside(destination, old, push, git);
  const authors = others && authorsBeyond([...base, ...others]);
  if (!others || !authors) return `git could not tell whose commits are on ${branch}`;
  if (authors.length === 0 || authors.some(isYours)) return undefined;
  // Nor are the commits that you started it from.
  const first = reflogOf(`refs/remotes/${push.remote?.name}/${branch}`, git)?.at(-1);
  if (first?.byPush && authorsBeyond([...base, ...others, first.id])?.length === 0) return undefined;
  const names = new Set(authors.map(([, name = ""]) => name));
  return `${branch} looks like someone else's branch: on the remote, its unmerged commits are all by ${listOf([...names])}`;
}

/** Gives the reason as a clause for the question, or nothing for an ordinary push. */
export function whatIsUnusual(push: Push, git: Git): string | undefined {
  const branches = push.updates.filter(({ destination }) => destination.startsWith(HEADS));
  const deleted = new Set(branches.filter(({ commit }) => !commit).map(({ destination }) => destination));
  const updated = branches.filter(({ commit, old }) => commit && old && commit !== old);
  if (updated.length > MOST_BRANCHES) return `it changes ${updated.length} branches at once`;
  const isOwn = ownAddressTest(git);
  return (
    checkedOutElsewhere(deleted, git) ??
    updated
      .values()
      .map((update) => ownedByOthers(update, push, git, isOwn))
      .find(Boolean)
  );
}
