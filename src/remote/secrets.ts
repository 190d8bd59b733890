/** Searches what a push would send for secrets and for files that are too large. */
import { attempt, Fault } from "../os/errors";
import { harmsOfLeaks, type Leak, leaksIn, MEGABYTE, SEARCHED_MEGABYTES, unchecked } from "../recognise/leaks";
import { TAGS } from "../recognise/tools/git/refs";
import { type Harm, isPush, type Operation, type Push, type World } from "../recognise/vocabulary";
import { isSearchable } from "../secrets/files";
import { type Git, gitIn, linesOf, missingOf } from "./git";
import { describeObjects, filesOf, type OutgoingFile, parentsOf, readObjects } from "./outgoing";
import { type ConfirmedPush, oldTipsOf, unsentCommits } from "./unsent";

export const SEARCHED_COMMITS = 10_000;
const SEARCH_SECONDS = 10;
const LARGE_MEGABYTES = 50;
const SHOWN_LARGE_FILES = 5;
/** Objects are read in portions of this size, to bound the memory. */
const PORTION_BYTES = 8 * MEGABYTE;
/** More than this would slow an ordinary push down. */
const QUICK_BYTES = MEGABYTE / 2;
const MOST_BASES = 20;
/** The harms that this search has reported. A second search replaces these, and keeps what others have found. */
const reported = new WeakSet<Harm>();

/** A push sends the real objects, whatever `git replace` shows. A file system monitor is a program of the project. */
const GIT_OPTIONS: readonly string[] = ["--no-replace-objects", "-c", "core.fsmonitor=", "-c", "protocol.allow=never"];

/** A file, or a commit or a tag for its message. */
interface Item extends Partial<OutgoingFile> {
  id: string;
  type: string;
  bytes: number;
}

function leaksOf({ id, type, path, commit = "" }: Item, content: string): Leak[] {
  if (path !== undefined)
    return leaksIn(content, path).map((leak) => ({ ...leak, note: `commit ${commit.slice(0, 7)}` }));
  const where = `the message of ${type} ${id.slice(0, 7)}`;
  return leaksIn(content, "").map(({ kind, value }) => ({ kind, value, where }));
}

/** The smallest first, so that a `.env` is found also beside more data than can be searched. */
function portionsOf(items: readonly Item[]): Item[][] {
  let total = 0;
  const portions = Map.groupBy(
    items.toSorted((a, b) => a.bytes - b.bytes),
    ({ bytes }) => {
      total += bytes;
      return total > SEARCHED_MEGABYTES * MEGABYTE ? undefined : Math.floor(total / PORTION_BYTES);
    },
  );
  portions.delete(undefined);
  return [...portions.values()];
}

/** Leaves out the secrets that the remote has already. If git cannot tell, they count as new. */
function onlyNew(leaks: readonly Leak[], bases: readonly string[], git: Git): readonly Leak[] {
  const grep = "grep -F -o -h -a --no-color --no-line-number --no-column --no-recurse-submodules -f -".split(" ");
  const without = (left: readonly Leak[], paths: readonly string[]): readonly Leak[] => {
    const values = left.flatMap(({ value }) => value ?? []);
    if (values.length === 0 || bases.length === 0) return left;
    const known = new Set(linesOf(git([...grep, ...bases, "--", ...paths], values.join("\n"))));
    return left.filter(({ value }) => value === undefined || !known.has(value));
  };
  // A known secret is nearly always in the same file as before, which is quicker to search than the whole tree.
  const samePaths = [...new Set(leaks.map(({ where }) => `:(top,literal)${where}`))];
  return without(without(leaks, samePaths), [":/"]);
}

function largeFiles(items: readonly Item[]): Harm[] {
  const texts = items.map(
    ({ path, bytes }) => `adds ${path}, which has ${Math.ceil(bytes / MEGABYTE)} MB and is not in Git LFS`,
  );
  return [...new Set(texts)].slice(0, SHOWN_LARGE_FILES).map((text) => ({ kind: "large-file", text }));
}

/** The files of some commits, and the messages of those commits and of the pushed tags. */
function itemsOf(push: Push, commits: readonly string[], git: Git): { items: Item[]; isComplete: boolean } {
  const files = filesOf(commits, git);
  const tags = push.updates.flatMap(({ destination, commit }) => (destination.startsWith(TAGS) && commit) || []);
  const stored = describeObjects([...commits, ...tags, ...files.map(({ id }) => id)], git);
  const messages = [...commits, ...tags.filter((id) => stored.get(id)?.type !== "commit")].map((id) => ({ id }));
  const items = [...files, ...messages].flatMap((item): Item[] => {
    const object = stored.get(item.id);
    return object ? [{ ...item, ...object }] : [];
  });
  return { items, isComplete: items.length === files.length + messages.length };
}

/** A secret that stays in a file through several commits is given once, for the commit that added it. */
function leaksAmong(items: readonly Item[], git: Git): { leaks: Leak[]; isComplete: boolean } {
  const found = new Map<Item, Leak[]>();
  for (const portion of portionsOf(items)) {
    const ids = portion.map(({ id }) => id);
    const contents = readObjects(ids, git);
    if (!contents) break;
    for (const item of portion) found.set(item, leaksOf(item, contents.get(item.id) ?? ""));
  }
  const leaks = new Map<string, Leak>();
  for (const leak of items.flatMap((item) => found.get(item) ?? [])) {
    leaks.getOrInsert(`${leak.where} ${leak.value}`, leak);
  }
  return { leaks: [...leaks.values()], isComplete: found.size === items.length };
}

/** Commits whose files the remote has. The parents of a list that was cut short may not be there. */
function basesOf(push: Push, commits: readonly string[], git: Git): string[] {
  const parents = commits.length > SEARCHED_COMMITS ? [] : parentsOf(commits, git);
  const bases = [...new Set([...parents, ...oldTipsOf(push)])].slice(0, MOST_BASES);
  const missing = missingOf(bases, git);
  return bases.filter((id) => !missing.has(id));
}

function search(push: Push, git: Git): Harm[] {
  const commits = unsentCommits(push, git, SEARCHED_COMMITS + 1)?.reverse();
  if (!commits) return [unchecked("git could not list the commits")];
  const { items, isComplete: hasAllFiles } = itemsOf(push, commits, git);
  const { large = [], others = [] } = Object.groupBy(items, ({ bytes }) =>
    bytes > LARGE_MEGABYTES * MEGABYTE ? "large" : "others",
  );
  const searchable = others.filter(({ path = "" }) => isSearchable(path));
  const { leaks, isComplete } = leaksAmong(searchable, git);
  const gap =
    (commits.length > SEARCHED_COMMITS && `the push has more than ${SEARCHED_COMMITS.toLocaleString("en")} commits`) ||
    (!isComplete &&
      `the push has more than can be read within ${SEARCHED_MEGABYTES} MB and ${SEARCH_SECONDS} seconds`) ||
    (!hasAllFiles && "this clone lacks some of the files");
  return [
    ...(leaks.length > 0 ? harmsOfLeaks(onlyNew(leaks, basesOf(push, commits, git), git)) : []),
    ...largeFiles(large),
    ...(gap ? [unchecked(gap)] : []),
  ];
}

/** Runs git so that it shows the objects that a push would send. */
export function gitForSearch({ git }: Push, world: World): Git {
  return gitIn({ ...git, options: [...git.options, ...GIT_OPTIONS] }, world, SEARCH_SECONDS * 1000);
}

/** Searches some commits, if that takes next to no time. */
export function quickSearch(push: Push, commits: readonly string[], git: Git): "harmless" | "harmful" | "unfinished" {
  if (commits.length === 0) return "harmless";
  const listed = attempt(() => itemsOf(push, commits.toReversed(), git));
  if (!listed?.isComplete || listed.items.reduce((sum, { bytes }) => sum + bytes, 0) > QUICK_BYTES) return "unfinished";
  const searchable = listed.items.filter(({ path = "" }) => isSearchable(path));
  const { leaks, isComplete } = leaksAmong(searchable, git);
  return leaks.length > 0 ? "harmful" : isComplete ? "harmless" : "unfinished";
}

function harmsOf(push: Push, world: World): Harm[] {
  try {
    return search(push, gitForSearch(push, world));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return [unchecked(error.message)];
  }
}

/**
 * Adds the harms in what a push sends. It uses local data only and runs no program of the project. Once a look at the
 * remote has corrected what the refs hold there, a second call replaces the harms of the first.
 */
export function withOutgoingHarms(operation: Operation, world: World): Operation {
  if (!isPush(operation)) return operation;
  const others = operation.harms?.filter((harm) => !reported.has(harm)) ?? [];
  const sent = operation.updates.flatMap(({ commit, old }) => (commit ? [[commit, old]] : []));
  const { directory, remote, held }: ConfirmedPush = operation;
  const key = JSON.stringify(["outgoing", directory, remote?.name, remote?.urls, sent, held]);
  const harms =
    sent.length === 0 ? [] : (world.memo.getOrInsertComputed(key, () => harmsOf(operation, world)) as Harm[]);
  for (const harm of harms) reported.add(harm);
  return { ...operation, harms: [...others, ...harms] };
}
