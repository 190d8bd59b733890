/** The lines above the question: what a person needs to decide, from local data only. */
import { withTilde } from "../os/paths";
import { counted, printable } from "../os/text";
import { remoteIdentity } from "../policy/remote";
import { maskText } from "../recognise/mask";
import type { Operation, RefUpdate } from "../recognise/vocabulary";

/** git's output, or undefined if it failed or the time for the preview is up. */
export type Git = (args: readonly string[]) => string | undefined;

const SHOWN_COMMITS = 5;
const SHOWN_REFS = 4;
const LONGEST_LINE = 200;

function shortRef(ref: string): string {
  return ref.replace(/^refs\/heads\//, "").replace(/^refs\/tags\//, "tag ");
}

function describeUpdate({ source, destination }: RefUpdate): string {
  const target = shortRef(destination);
  if (source === undefined) return `delete ${target}`;
  return [source, shortRef(source), `tag ${source}`].includes(target) ? target : `${shortRef(source)}:${target}`;
}

function describeRefs({ updates = [], destinations = [] }: Operation): string {
  const refs =
    updates.length > 0 ? updates.map(describeUpdate) : destinations.filter((ref) => !ref.includes("*")).map(shortRef);
  const more = refs.length > SHOWN_REFS ? ` and ${refs.length - SHOWN_REFS} more` : "";
  return refs.slice(0, SHOWN_REFS).join(", ") + more;
}

function describeRemote({ remote }: Operation): string {
  const places = remote?.urls.map((url) => withTilde(remoteIdentity(url))).join(", ");
  return remote?.name && places ? `${remote.name} (${places})` : places || remote?.name || "";
}

/** Each update with the commit that its destination had at the last fetch, where that is known. */
function withLastFetch({ updates = [], remote }: Operation, git: Git): (RefUpdate & { fetched?: string })[] {
  const prefix = `refs/remotes/${remote?.name}/`;
  const listing = remote?.name ? git(["for-each-ref", "--format=%(refname) %(objectname)", prefix]) : undefined;
  const fetched = new Map((listing ?? "").split("\n").map((line) => line.split(" ") as [string, string]));
  return updates.map((update) => ({
    ...update,
    fetched: fetched.get(update.destination.replace(/^refs\/heads\//, prefix)),
  }));
}

function describeCommits(operation: Operation, git: Git): { total: string; lines: string[] } {
  const updates = withLastFetch(operation, git).filter((update) => update.commit !== undefined);
  const [only] = updates;
  const everyFetched = operation.remote?.name ? `--remotes=${operation.remote.name}` : "--remotes";
  const known = updates.length === 1 && only?.fetched ? only.fetched : everyFetched;
  const range = [...new Set(updates.map((update) => update.commit ?? "")), "--not", known, "--"];
  const count = only && git(["rev-list", "--count", ...range]);
  if (!count) return { total: "", lines: [] };

  const listed =
    git(["rev-list", "--oneline", `--max-count=${SHOWN_COMMITS}`, ...range])
      ?.split("\n")
      .filter(Boolean) ?? [];
  const more = Number(count) - listed.length;
  const discards = updates.flatMap(({ force, commit, fetched, destination }) => {
    const lost = force && fetched ? Number(git(["rev-list", "--count", fetched, "--not", commit ?? "", "--"])) : 0;
    return lost > 0 ? [`  discards ${counted(lost, "commit")} on ${shortRef(destination)}, as of the last fetch`] : [];
  });
  const commits = [...listed, ...(more > 0 && listed.length > 0 ? [`and ${more} more`] : [])];
  return {
    total: `, ${counted(Number(count), "commit")}`,
    lines: [...commits.map((line) => `    ${line}`), ...discards],
  };
}

export function preview(operation: Operation, git: Git, notes: readonly string[]): string[] {
  const commits = operation.updates?.length ? describeCommits(operation, git) : { total: "", lines: [] };
  const what = [operation.subject ?? describeRefs(operation), describeRemote(operation)].filter(Boolean).join(" → ");
  const headline = `  ${withTilde(operation.directory)}  ${what}${commits.total}`.trimEnd();
  const cut = (line: string): string => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);
  const lines = [headline, ...commits.lines.map(cut), ...notes.map((note) => `  ${note}`)];
  return lines.map((line) => printable(maskText(line)));
}
