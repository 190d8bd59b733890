/** The lines above the question: what a person needs to decide, from local data only. */

import { withTilde } from "../os/paths";
import { counted, printable } from "../os/text";
import { remoteIdentity } from "../policy/remote";
import { maskText } from "../recognise/mask";
import type { Operation, RefUpdate, World } from "../recognise/vocabulary";

/** git's output, or undefined if it failed or the time for the preview is up. */
type Git = (args: readonly string[]) => string | undefined;

const PREVIEW_MS = 1000;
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

function describeCommits(operation: Operation, git: Git): { total: string; lines: string[] } {
  const updates = (operation.updates ?? []).filter((update) => update.commit !== undefined);
  const [only] = updates;
  const everyFetched = operation.remote?.name ? `--remotes=${operation.remote.name}` : "--remotes";
  const known = updates.length === 1 && only?.old ? only.old : everyFetched;
  const range = [...new Set(updates.map((update) => update.commit ?? "")), "--not", known, "--"];
  const count = only && git(["rev-list", "--count", ...range]);
  if (!count) return { total: "", lines: [] };

  const listed =
    git(["rev-list", "--oneline", `--max-count=${SHOWN_COMMITS}`, ...range])
      ?.split("\n")
      .filter(Boolean) ?? [];
  const more = Number(count) - listed.length;
  const discards = updates.flatMap(({ force, commit, old, destination }) => {
    const lost = force && old ? Number(git(["rev-list", "--count", old, "--not", commit ?? "", "--"])) : 0;
    return lost > 0 ? [`  discards ${counted(lost, "commit")} on ${shortRef(destination)}, as of the last fetch`] : [];
  });
  const commits = [...listed, ...(more > 0 && listed.length > 0 ? [`and ${more} more`] : [])];
  return {
    total: `, ${counted(Number(count), "commit")}`,
    lines: [...commits.map((line) => `    ${line}`), ...discards],
  };
}

function describe(operation: Operation, git: Git): string[] {
  const commits = operation.updates?.length ? describeCommits(operation, git) : { total: "", lines: [] };
  const what = [operation.subject ?? describeRefs(operation), describeRemote(operation)].filter(Boolean).join(" → ");
  const cut = (line: string): string => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);
  return [`  ${withTilde(operation.directory)}  ${what}${commits.total}`.trimEnd(), ...commits.lines.map(cut)];
}

export function preview(operations: readonly Operation[], world: World, notes: readonly string[]): string[] {
  const deadline = performance.now() + PREVIEW_MS;
  const described = operations.map((operation) =>
    describe(operation, (args) => {
      const [place, timeLeft] = [operation.git, Math.floor(deadline - performance.now())];
      const result = place && timeLeft > 0 ? world.git([...place.options, ...args], place, timeLeft) : undefined;
      return result?.status === 0 ? result.stdout : undefined;
    }),
  );
  const others = new Set(operations.map(({ pattern }) => pattern));
  const blocks = new Map(described.map((lines) => [lines.join(), lines]));
  const all = [...(others.size > 1 ? [`patterns: ${[...others].join(", ")}`] : []), ...notes];
  return [...[...blocks.values()].flat(), ...all.map((note) => `  ${note}`)].map((line) => printable(maskText(line)));
}
