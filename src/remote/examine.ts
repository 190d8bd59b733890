/** What a push would really do: by the last fetch where that is enough, and else by a look at the remote. */
import { HEADS } from "../recognise/tools/git/refs";
import { type Findings, isPush, type Operation, type Push, type RemoteRefs, type World } from "../recognise/vocabulary";
import { type Git, gitIn, linesOf, missingOf } from "./git";
import { keep } from "./keep";
import { fetchObjects, LOOK_MS, listRemote } from "./look";
import { lostWork, overwrites } from "./lost-work";

const LOCAL_MS = 5000;

function losesOnlyYours({ lost, complete }: Pick<Findings, "lost" | "complete">): boolean {
  return complete && lost.every(({ yours }) => yours);
}

/** The remote's branches as of the last fetch. */
function lastFetch({ remote }: Push, git: Git): RemoteRefs {
  const prefix = `refs/remotes/${remote?.name}/`;
  const lines = remote?.name
    ? linesOf(git(["for-each-ref", "--format=%(refname) %(objectname) %(symref)", prefix]))
    : [];
  const rows = lines.map((line) => line.replace(prefix, HEADS).split(" ")).filter(([, , symref]) => !symref);
  const head = remote?.defaultBranch && HEADS + remote.defaultBranch;
  return { tips: new Map(rows.map(([ref = "", id = ""]) => [ref, id])), head };
}

/** The branches that the push takes nothing from, with their tips. */
function holdersIn({ tips }: RemoteRefs, { updates }: Push): [ref: string, id: string][] {
  const overwritten = new Set(overwrites(updates).map(({ destination }) => destination));
  return [...tips].filter(([ref]) => ref.startsWith(HEADS) && !overwritten.has(ref));
}

function weigh(push: Push, remote: RemoteRefs | undefined, git: Git): Pick<Findings, "lost" | "complete"> {
  const holders = remote ? holdersIn(remote, push).map(([, id]) => id) : [];
  return lostWork(push.updates, holders, push.remote?.name, git);
}

/**
 * Without the network. A lease fails unless the remote is where the last fetch saw it, so it can be shown to be safe
 * here, though not by other branches, which may have gone since.
 */
export function examineLocally(operation: Operation, world: World): Operation | Push {
  if (!isPush(operation) || operation.needsRemote || !operation.lease) return operation;
  const loss = weigh(operation, undefined, gitIn(operation.git, world, LOCAL_MS));
  const safe = operation.against !== undefined && losesOnlyYours(loss);
  return safe ? { ...operation, findings: { ...loss, source: "last-fetch", safe } } : operation;
}

/** As if nothing had changed on the remote since the last fetch. `safe` holds only if that is so. */
export function examineAsLastFetched(operation: Operation, world: World): Operation | Push {
  if (!isPush(operation) || !operation.updates.some(({ force, commit }) => force || !commit)) return operation;
  const git = gitIn(operation.git, world, LOCAL_MS);
  const loss = weigh(operation, lastFetch(operation, git), git);
  const isListed = operation.against && !operation.destinations?.some((ref) => ref.includes("*"));
  const isKnown = isListed && (operation.lease || operation.updates.every(({ old }) => old !== undefined));
  return { ...operation, findings: { ...loss, source: "last-fetch", safe: !!isKnown && losesOnlyYours(loss) } };
}

function unseen(push: Push, source: Findings["source"], world: World): Push {
  const { lost = [], complete = true } = (examineAsLastFetched(push, world) as Push).findings ?? {};
  return { ...push, findings: { lost, complete, source, safe: false } };
}

async function look(given: Push, url: string, world: World): Promise<Push> {
  const deadline = performance.now() + LOOK_MS;
  const placed = { ...given, remote: { ...given.remote, urls: [url] } };
  const remote = await listRemote(given.git, url, world);
  if (!remote || !given.against) return unseen(placed, "failed", world);

  const push = { ...placed, ...given.against(remote), remote: { ...placed.remote, head: remote.head } } as Push;
  const git = gitIn(push.git, world, LOOK_MS + LOCAL_MS);
  const fetchMissing = (refs: [string, string][]): Promise<boolean> =>
    fetchObjects(push.git, url, refs, world, deadline - performance.now());
  await fetchMissing(overwrites(push.updates).map(({ destination, old }) => [destination, old]));
  let loss = weigh(push, remote, git);
  // A branch that was never fetched may hold what seems lost.
  if (!losesOnlyYours(loss) && (await fetchMissing(holdersIn(remote, push)))) loss = weigh(push, remote, git);
  return { ...push, findings: { ...loss, source: "remote", safe: losesOnlyYours(loss) } };
}

/** Adds what `undo` needs: the repository, and a copy of the commits that are overwritten. */
async function prepareUndo(push: Push, world: World): Promise<Push> {
  const git = gitIn(push.git, world, LOCAL_MS);
  const gitDirectory = git(["rev-parse", "--path-format=absolute", "--git-common-dir"])?.trimEnd().split("\n").at(-1);
  const findings: Findings = {
    source: "last-fetch",
    lost: [],
    complete: true,
    safe: false,
    ...push.findings,
    gitDirectory,
  };
  const olds = overwrites(push.updates).map(({ old }) => old);
  if (olds.length === 0) return { ...push, findings };

  // What the tracking refs hold needs no copy. Other branches come and go, so the default one is trusted first.
  const fetched = lastFetch(push, git);
  const holders = holdersIn(fetched, push);
  const main = holders.filter(([ref]) => ref === fetched.head);
  const sent = push.updates.flatMap(({ commit }) => commit ?? []);
  const lasting = [...sent, ...(main.length > 0 ? main : holders).map(([, id]) => id)];
  const areHere = missingOf(olds, git).size === 0;
  const kept = areHere ? await keep(push.git, olds, lasting, world) : { problem: "they could not be fetched" };
  return { ...push, findings: { ...findings, kept } };
}

export interface Examining {
  /** The user has not turned the look off. */
  online: boolean;
  /** A person is about to be asked, so a few seconds are well spent on whatever local data cannot tell. */
  asking: boolean;
}

function needsLook({ needsRemote, lease, findings, updates, destinations = [] }: Push, asking: boolean): boolean {
  const isVague = updates.some(({ old }) => old === undefined) || destinations.some((ref) => ref.includes("*"));
  return needsRemote || (lease && !findings?.safe) || (asking && isVague);
}

/** After `examineLocally`. A push to several URLs becomes one operation for each. */
export async function examine(operation: Operation, world: World, { online, asking }: Examining): Promise<Operation[]> {
  if (!isPush(operation)) return [operation];
  if (!needsLook(operation, asking)) return [await prepareUndo(operation, world)];
  const urls = online && operation.against ? (operation.remote?.urls ?? []) : [];
  if (urls.length === 0) return [await prepareUndo(unseen(operation, online ? "failed" : "off", world), world)];
  return Promise.all(urls.map(async (url) => prepareUndo(await look(operation, url, world), world)));
}
