/** Finds the commits and annotated tags that a push would take off the remote for good, and whose they are. */
import { HEADS, shortName } from "../recognise/tools/git/refs";
import type { Findings, LostCommit, Push, RefUpdate } from "../recognise/vocabulary";
import { mappedAddresses, ownAddressTest } from "./authors";
import { commitRows, commitsIn, type Git, linesOf, rangeOf } from "./git";
import { patchHashes } from "./patches";
import { reflogOf } from "./tracking";

/** The search stops at these sizes and is then incomplete. Nothing so large is ordinary work. */
const MOST_COMMITS = 2000;
const MOST_REFS = 100;

export type Loss = Pick<Findings, "lost" | "complete">;

type Overwrite = RefUpdate & { old: string };

interface Search {
  git: Git;
  remote: string | undefined;
  /** The tips that stay on the remote, whichever refs of the push it accepts. */
  lasting: readonly string[];
  isOwn(address: string): boolean;
}

const NOTHING: Loss = { lost: [], complete: true };
const UNKNOWN: Loss = { lost: [], complete: false };

/** The updates that may take commits away. */
export function overwrites(updates: readonly RefUpdate[]): Overwrite[] {
  return updates.filter(
    (update): update is Overwrite => !!update.old && update.old !== update.commit && (update.force || !update.commit),
  );
}

export function losesOnlyYours({ lost, complete }: Loss): boolean {
  return complete && lost.every(({ yours }) => yours);
}

/** Those of the `dropped` commits whose change the pushed history makes too. */
function carriedOver({ old, commit }: Overwrite, dropped: ReadonlySet<string>, git: Git): Set<string> {
  const range = ["--cherry-mark", "--no-merges", `${commit}...${old}`, "--"];
  const rows = commit ? commitRows(git, range, ["%m", "%H", "%ae %at %s"]) : undefined;
  const similar = rows?.filter(([mark]) => mark === "=") ?? [];
  const ids = similar.map(([, id = ""]) => id);
  const hashes = patchHashes(ids, git);
  if (!hashes) return new Set();
  // To git any two empty commits are the same patch. Here they must also have the same author, date and subject.
  const changes = similar.map(([, id = "", origin]) => ({ id, change: hashes.get(id) ?? origin }));
  const surviving = new Set(changes.filter(({ id }) => !dropped.has(id)).map(({ change }) => change));
  return new Set(changes.filter(({ change }) => surviving.has(change)).map(({ id }) => id));
}

/** Every commit at which the local branch has stood. If the branch is deleted, what was pushed from here counts. */
function localHistory({ source, destination }: Overwrite, { git, remote }: Search): string[] {
  const name = destination.replace(HEADS, "");
  const local = [source, name].flatMap((each) => (each ? [HEADS + each] : []));
  for (const branch of new Set(local)) {
    const entries = reflogOf(branch, git);
    if (entries) return [branch, ...entries.map(({ id }) => id)];
  }
  return reflogOf(`refs/remotes/${remote}/${name}`, git)?.flatMap(({ id, byPush }) => (byPush ? [id] : [])) ?? [];
}

/** Whether a commit that git lists without parents really has some, which a shallow clone hides. */
function hidesParents(id: string, git: Git): boolean {
  const object = git(["cat-file", "commit", id]);
  return object === undefined || /^tree \w+\nparent /.test(object);
}

/** A commit is yours if you are both its author and its committer, and it has been on your local branch. */
function lostCommits(update: Overwrite, search: Search): Loss {
  const { git, lasting, isOwn } = search;
  const range = rangeOf([update.old], update.commit ? [update.commit, ...lasting] : lasting);
  const args = [`--max-count=${MOST_COMMITS}`, "--ignore-missing", "--stdin"];
  const rows = commitRows(git, args, ["%H", "%P", "%aE", "%cE", "%aN", "%cN", "%s"], range);
  if (!rows) return UNKNOWN;
  if (rows.length === 0) return NOTHING;

  const dropped = rows.map(([id = "", parents, byAuthor = "", byCommitter = "", author, committer, subject = ""]) => {
    const isAmended = isOwn(byAuthor) && !isOwn(byCommitter);
    const isOwnWork = isOwn(byAuthor) && !isAmended;
    return { id, isRoot: !parents, isOwnWork, author: (isAmended ? committer : author) ?? "", subject };
  });
  const carried = carriedOver(update, new Set(dropped.map(({ id }) => id)), git);
  const lost = dropped.filter(({ id }) => !carried.has(id));
  const own = lost.filter(({ isOwnWork }) => isOwnWork).map(({ id }) => id);
  const neverLocal = own.length > 0 ? commitsIn(own, localHistory(update, search), git, -1) : [];
  const yours = new Set(own).difference(new Set(neverLocal ?? own));
  return {
    lost: lost.map(({ id, author, subject }) => ({
      ref: update.destination,
      id,
      author,
      subject,
      yours: yours.has(id),
    })),
    complete: rows.length < MOST_COMMITS && !dropped.some(({ id, isRoot }) => isRoot && hidesParents(id, git)),
  };
}

/** An annotated tag has an author and a message of its own, which are lost even if its commit stays. */
function lostTag({ old, destination }: Overwrite, { git, isOwn }: Search): Loss {
  const object = git(["cat-file", "tag", old]);
  if (object === undefined) return UNKNOWN;
  const tagger = /^tagger (.*)/m.exec(object)?.[1] ?? "";
  const tag: LostCommit = {
    ref: destination,
    id: old,
    author: tagger.replace(/ ?<.*/, ""),
    subject: /\n\n(.+)/.exec(object)?.[1] ?? shortName(destination),
    yours: mappedAddresses([tagger], git).some(isOwn),
    isTag: true,
  };
  return { lost: [tag], complete: true };
}

/** The remote may refuse one ref and accept another, so one ref's new commits hold another's only in an atomic push. */
function sentTogether({ updates, options = [] }: Push): string[] {
  if (options.findLast((option) => /^--(no-)?atomic$/.test(option)) !== "--atomic") return [];
  return updates.flatMap(({ destination, commit }) => (commit && destination.startsWith(HEADS) ? [commit] : []));
}

/** The id of the commit behind each tip, which differs from the tip for an annotated tag. Missing tips are left out. */
function peel(tips: readonly string[], git: Git): Map<string, string> {
  const input = [...new Set(tips)].map((tip) => `${tip}^{commit} ${tip}\n`).join("");
  const rows = linesOf(git(["cat-file", "--batch-check=%(rest) %(objectname)"], input)).map((line) => line.split(" "));
  return new Map(rows.flatMap(([tip = "", commit = ""]) => (/^[0-9a-f]+$/.test(tip) ? [[tip, commit]] : [])));
}

/** `holders` are the tips of the remote's branches that the push leaves alone. One that is not here holds nothing. */
export function lostWork(push: Push, holders: readonly string[], git: Git): Loss {
  const all = overwrites(push.updates);
  if (all.length === 0) return NOTHING;
  const lasting = [...new Set([...holders, ...sentTogether(push)])];
  const search = { git, remote: push.remote?.name, lasting, isOwn: ownAddressTest(git) };
  const commits = peel(
    all.map(({ old }) => old),
    git,
  );
  // One call shows which of many refs are wholly held by other branches, and so need no call of their own.
  const unheld = all.length > 1 ? commitsIn(commits.values(), lasting, git, MOST_COMMITS) : undefined;
  const suspects = unheld && unheld.length < MOST_COMMITS ? new Set(unheld) : new Set(commits.values());

  const searches = all.flatMap((update): (() => Loss)[] => {
    const commit = commits.get(update.old);
    if (commit === undefined) return [];
    return [
      ...(commit === update.old ? [] : [() => lostTag(update, search)]),
      ...(suspects.has(commit) ? [() => lostCommits(update, search)] : []),
    ];
  });
  const losses = searches.slice(0, MOST_REFS).map((find) => find());
  const lost = losses.flatMap((loss) => loss.lost);
  const isAllSearched = all.every(({ old }) => commits.has(old)) && searches.length <= MOST_REFS;
  return {
    lost: lost.slice(0, MOST_COMMITS),
    complete: isAllSearched && lost.length < MOST_COMMITS && losses.every(({ complete }) => complete),
  };
}
