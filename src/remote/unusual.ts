/** Finds what sets a push apart from ordinary work on your own feature branch. It uses local data only. */
import { withTilde } from "../os/paths";
import { listOf } from "../os/text";
import { HEADS, shortName } from "../recognise/tools/git/refs";
import type { Push, RefUpdate } from "../recognise/vocabulary";
import { ownAddressTest } from "./authors";
import { commitRows, type Git, linesOf, rangeOf } from "./git";
import { defaultBranchBeside, reflogOf } from "./tracking";

const SEARCHED_COMMITS = 500;
/** Each branch costs a few calls of git. */
const MOST_BRANCHES = 50;

function checkedOutElsewhere(deleted: ReadonlySet<string>, git: Git): string | undefined {
  if (deleted.size === 0) return undefined;
  const lines = linesOf(git(["for-each-ref", "--format=%(refname)%00%(HEAD)%00%(worktreepath)", HEADS]));
  for (const [ref = "", mark, worktree] of lines.map((line) => line.split("\0"))) {
    if (deleted.has(ref) && mark !== "*" && worktree)
      return `${shortName(ref)} is checked out in ${withTilde(worktree)}`;
  }
  return undefined;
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
  const authorsBeyond = (known: readonly string[]): string[][] => {
    const args = [`--max-count=${SEARCHED_COMMITS}`, "--ignore-missing", "--stdin"];
    return commitRows(git, args, ["%aE", "%aN"], rangeOf([old], known)) ?? [];
  };
  const isYours = ([address = ""]: readonly string[]): boolean => isOwn(address);
  if (authorsBeyond(base).every(isYours)) return undefined;

  // The commits of a branch that this one is stacked on are not its own.
  const tracking = `refs/remotes/${push.remote?.name}/`;
  const own = tracking + shortName(destination);
  const others = linesOf(git(["for-each-ref", "--format=%(refname)", `--no-contains=${old}`, tracking]));
  // The branch's own tracking ref is among those until its newest commits have been fetched.
  const below = [...base, ...others.filter((ref) => ref !== own)];
  const authors = authorsBeyond(below);
  if (authors.length === 0 || authors.some(isYours)) return undefined;
  // Nor are the commits that you started it from.
  const first = reflogOf(own, git)?.at(-1);
  if (first?.byPush && authorsBeyond([...below, first.id]).length === 0) return undefined;
  const names = new Set(authors.map(([, name = ""]) => name));
  return `it is not your branch: all commits on ${shortName(destination)} are by ${listOf([...names])}`;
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
