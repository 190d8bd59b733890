/** Which commits a push would take off the remote for good, and whose they are. */
import { HEADS } from "../recognise/tools/git/refs";
import type { Findings, LostCommit, RefUpdate } from "../recognise/vocabulary";
import { type Git, linesOf, rangeOf } from "./git";

/** Nobody reads more, and nothing so large is ordinary work. */
const MOST_COMMITS = 2000;

interface Commit {
  id: string;
  parents: string[];
  email: string;
  author: string;
  subject: string;
}

type Overwrite = RefUpdate & { old: string };

/** The updates that may take commits away. */
export function overwrites(updates: readonly RefUpdate[]): Overwrite[] {
  return updates.filter(
    (update): update is Overwrite => !!update.old && update.old !== update.commit && (update.force || !update.commit),
  );
}

/** The fields of each commit that `rev-list` lists. */
function listed(git: Git, args: readonly string[], format: string, input?: string): string[][] | undefined {
  const output = git(["rev-list", `--format=%x00${format}`, ...args], input);
  return output === undefined
    ? undefined
    : linesOf(output).flatMap((line) => (line.startsWith("\0") ? [line.slice(1).split("\0")] : []));
}

function reachedFrom(tip: string, commits: ReadonlyMap<string, Commit>): Commit[] {
  const ids = new Set([tip]);
  for (const id of ids) for (const parent of commits.get(id)?.parents ?? []) ids.add(parent);
  return [...ids].flatMap((id) => commits.get(id) ?? []);
}

/** The commits of `old` whose patch the pushed history has too. */
function carriedOver({ old, commit }: Overwrite, git: Git): Set<string> {
  const rows = commit
    ? listed(git, ["--cherry-mark", "--no-merges", `${commit}...${old}`, "--"], "%m%x00%H%x00%ae %at %s")
    : [];
  const twins = (rows ?? []).filter(([mark]) => mark === "=");
  if (twins.length === 0) return new Set();
  // To git any two empty commits are the same patch. Here they must also have the same author, date and subject.
  const changes = git(["diff-tree", "--stdin", "--root", "--no-patch"], `${twins.map(([, id]) => id).join("\n")}\n`);
  const withPatch = new Set(linesOf(changes));
  const byOrigin = Map.groupBy(twins, ([, , origin]) => origin);
  const isCarried = ([, id = "", origin]: string[]): boolean =>
    withPatch.has(id) || (byOrigin.get(origin)?.length ?? 0) > 1;
  return new Set(twins.filter(isCarried).map(([, id = ""]) => id));
}

/** Where the local branch has ever stood. Once it is deleted, what was pushed from here still tells. */
function localHistory({ source, destination }: Overwrite, remote: string | undefined, git: Git): string[] {
  const reflog = (ref: string): string[][] | undefined => {
    const output = git(["reflog", "show", "--no-show-signature", "--format=%H %gs", ref, "--"]);
    return output === undefined ? undefined : linesOf(output).map((line) => line.split(/ (.*)/));
  };
  const name = destination.replace(HEADS, "");
  const local = [source, name].flatMap((each) => (each ? [HEADS + each] : []));
  for (const branch of new Set(local)) {
    const entries = reflog(branch);
    if (entries) return [branch, ...entries.map(([id = ""]) => id)];
  }
  const pushed = reflog(`refs/remotes/${remote}/${name}`)?.filter(([, what]) => what === "update by push") ?? [];
  return pushed.map(([id = ""]) => id);
}

function lostBy(
  update: Overwrite,
  gone: readonly Commit[],
  me: string | undefined,
  remote: string | undefined,
  git: Git,
): LostCommit[] {
  const carried = carriedOver(update, git);
  const lost = gone.filter(({ id }) => !carried.has(id));
  const authored = lost.filter(({ email }) => email === me).map(({ id }) => id);
  const range = (): string => rangeOf(authored, localHistory(update, remote, git));
  const beyond = authored.length > 0 ? git(["rev-list", "--ignore-missing", "--stdin"], range()) : "";
  const yours = new Set(beyond === undefined ? [] : authored).difference(new Set(linesOf(beyond)));
  return lost.map(({ id, author, subject }) => ({
    ref: update.destination,
    id,
    author,
    subject,
    yours: yours.has(id),
  }));
}

/** `holders` are the tips of the remote's branches that the push leaves alone. One that is not here holds nothing. */
export function lostWork(
  updates: readonly RefUpdate[],
  holders: readonly string[],
  remote: string | undefined,
  git: Git,
): Pick<Findings, "lost" | "complete"> {
  const all = overwrites(updates);
  if (all.length === 0) return { lost: [], complete: true };
  const peeled = linesOf(
    git(["cat-file", "--batch-check=%(objectname)"], all.map(({ old }) => `${old}^{commit}\n`).join("")),
  );
  const tips = peeled.filter((line) => !line.includes(" "));
  // An update that is not forced may be refused, so only a forced one is sure to hold what it sends.
  const sent = updates.flatMap(({ destination, commit, force, old }) =>
    commit && destination.startsWith(HEADS) && (force || !old) ? [commit] : [],
  );
  const own = all.length === 1 && all[0]?.commit ? [all[0].commit] : [];
  const args = [`--max-count=${MOST_COMMITS}`, "--ignore-missing", "--stdin"];
  const rows = listed(git, args, "%H%x00%P%x00%ae%x00%an%x00%s", rangeOf(tips, [...holders, ...sent, ...own]));
  const complete = tips.length === all.length && rows !== undefined && rows.length < MOST_COMMITS;
  if (!rows?.length) return { lost: [], complete };

  const commits = new Map(
    rows.map(([id = "", parents = "", email = "", author = "", subject = ""]): [string, Commit] => [
      id,
      { id, parents: parents.split(" "), email: email.toLowerCase(), author, subject },
    ]),
  );
  const me = /<(.*)>/.exec(git(["var", "GIT_AUTHOR_IDENT"]) ?? "")?.[1]?.toLowerCase();
  const lost = all.flatMap((update, index) => {
    const gone = reachedFrom(peeled[index] ?? "", commits);
    return gone.length > 0 ? lostBy(update, gone, me, remote, git) : [];
  });
  return { lost, complete };
}
