/** Works out what a push would really do: by the last fetch where that is enough, and else by a look at the remote. */
import { temporaryDirectory } from "../os/temporary";
import { HEADS } from "../recognise/tools/git/refs";
import { type Findings, isPush, type Operation, type Push, type RemoteRefs, type World } from "../recognise/vocabulary";
import { confirmSkippedCommits } from "./confirm";
import { type Git, gitIn, LOCAL_MS, missingOf } from "./git";
import { keep } from "./keep";
import { fetchMissing, LOOK_MS, listRemote } from "./look";
import { type Loss, losesOnlyYours, lostWork, overwrites } from "./lost-work";
import { lostWorkHarm } from "./lost-work-harm";
import { announceOverwrites } from "./parallel";
import { locateRepository } from "./repository";
import { fetchHiddenHistory, isShallow, pastBoundaries } from "./shallow";
import { canBeTied } from "./tie";
import { lastFetch } from "./tracking";
import { undoneHarm } from "./undone";
import { whatIsUnusual } from "./unusual";

type Branch = [ref: string, tip: string];

/** The branches that the push takes nothing from. A commit that one of them holds is not lost. */
function holdersIn({ tips }: RemoteRefs, { updates }: Push): Branch[] {
  const overwritten = new Set(overwrites(updates).map(({ destination }) => destination));
  return [...tips].filter(([ref]) => ref.startsWith(HEADS) && !overwritten.has(ref));
}

function tipsOf(branches: readonly Branch[]): string[] {
  return branches.map(([, tip]) => tip);
}

/** The push with its findings and the harms that follow from them, in place of those of an earlier examination. */
function withFacts(push: Push, found: Findings | undefined, git: Git): Push {
  // An undo is always shown to a person, however little it loses.
  const findings = found && { ...found, safe: found.safe && !push.isUndo };
  const own = [findings && push.pattern !== "git-push" && lostWorkHarm(findings), undoneHarm(push, git)];
  const others = push.harms?.filter(({ kind }) => kind !== "lost-work" && kind !== "undone") ?? [];
  const harms = [...own.flatMap((harm) => harm || []), ...others];
  return { ...push, findings, harms, unusual: push.unusual ?? whatIsUnusual(push, git) };
}

/**
 * Examines a push without the network. A lease fails unless the remote is where the last fetch saw it, so it can be
 * shown to be safe here. Other branches do not count for that, since they may have gone.
 */
export function examineLocally(operation: Operation, world: World): Operation | Push {
  if (!isPush(operation) || operation.findings) return operation;
  const git = gitIn(operation.git, world);
  const isLease = operation.lease && !operation.needsRemote && operation.against !== undefined;
  const loss = isLease ? lostWork(operation, [], git) : undefined;
  return withFacts(
    operation,
    loss && losesOnlyYours(loss) ? { ...loss, source: "last-fetch", safe: true } : undefined,
    git,
  );
}

/** Examines a push as if nothing had changed on the remote since the last fetch. `safe` holds only if that is so. */
export function examineAsLastFetched(operation: Operation, world: World): Operation | Push {
  if (!isPush(operation)) return operation;
  const git = gitIn(operation.git, world);
  if (!operation.updates.some(({ force, commit }) => force || !commit)) return withFacts(operation, undefined, git);
  const loss = lostWork(operation, tipsOf(holdersIn(lastFetch(operation, git), operation)), git);
  const isListed = operation.against !== undefined && !operation.destinations?.some((ref) => ref.includes("*"));
  const isKnown = isListed && (operation.lease || operation.updates.every(({ old }) => old !== undefined));
  return withFacts(operation, { ...loss, source: "last-fetch", safe: isKnown && losesOnlyYours(loss) }, git);
}

/** Falls back on the last fetch where the remote should have been asked and was not. */
function withoutLook(push: Push, source: "failed" | "off", world: World): Push {
  const git = gitIn(push.git, world);
  const loss = lostWork(push, tipsOf(holdersIn(lastFetch(push, git), push)), git);
  return withFacts(push, { ...loss, source, safe: false }, git);
}

/**
 * Gives the tips that stay on the remote, whose commits need no copy for `undo`. Other branches may be deleted, so the
 * default branch is preferred.
 */
function lastingTips(push: Push, git: Git): string[] {
  const fetched = lastFetch(push, git);
  const holders = holdersIn(fetched, push);
  const main = holders.filter(([ref]) => ref === fetched.head);
  return [...push.updates.flatMap(({ commit }) => commit ?? []), ...tipsOf(main.length > 0 ? main : holders)];
}

/** Adds what `undo` needs: the repository, and a copy of the commits that are overwritten. */
async function prepareUndo(push: Push, world: World, place = push.git, lasting?: readonly string[]): Promise<Push> {
  const git = gitIn(place, world);
  const { common: gitDirectory, top: worktree } = locateRepository(git) ?? {};
  const unexamined: Findings = { source: "last-fetch", lost: [], complete: true, safe: false };
  const findings = { ...(push.findings ?? unexamined), gitDirectory, worktree };
  const olds = overwrites(push.updates).map(({ old }) => old);
  if (olds.length === 0 || findings.kept) return { ...push, findings };
  const kept =
    missingOf(olds, git).size === 0
      ? await keep(place, olds, lasting ?? lastingTips(push, git), world)
      : { problem: "they could not be fetched" };
  return { ...push, findings: { ...findings, kept } };
}

async function examineAt(given: Push, url: string, world: World): Promise<Push> {
  const deadline = performance.now() + LOOK_MS;
  const timeLeft = (): number => deadline - performance.now();
  const placed = { ...given, remote: { ...given.remote, urls: [url] } };
  const isBusy = announceOverwrites(placed, url);
  const remote = await listRemote(given.git, url, world);
  if (!remote || !given.against) return prepareUndo(withoutLook(placed, "failed", world), world);

  const push = { ...placed, ...given.against(remote), remote: { ...placed.remote, head: remote.head } };
  const overwritten = overwrites(push.updates).map(({ destination, old }): Branch => [destination, old]);
  // Where pushes cannot tell each other what they overwrite, only the default branch is relied on.
  const holders = holdersIn(remote, push).filter(([ref]) => (isBusy ? !isBusy(ref) : ref === remote.head));
  const weigh = (place = push.git): Loss => lostWork(push, tipsOf(holders), gitIn(place, world));
  const judged = (loss: Loss, kept?: Findings["kept"]): Push => {
    // What the remote showed is a promise only if the push cannot overwrite anything else.
    const safe = losesOnlyYours(loss) && (push.lease || canBeTied(push));
    return withFacts(push, { ...loss, source: "remote", safe, kept }, gitIn(push.git, world));
  };

  await fetchMissing(push.git, url, overwritten, world, timeLeft());
  let loss = weigh();
  // A branch that was never fetched may hold what seems lost.
  if (!losesOnlyYours(loss) && (await fetchMissing(push.git, url, holders, world, timeLeft()))) loss = weigh();
  const git = gitIn(push.git, world, LOOK_MS + LOCAL_MS);
  const repository = losesOnlyYours(loss) ? undefined : locateRepository(git);
  if (!repository || !isShallow(repository)) return prepareUndo(judged(loss), world);

  using scratch = temporaryDirectory();
  const wanted = { url, refs: overwritten.map(([ref]) => ref), scratch: scratch.path };
  if (!(await fetchHiddenHistory(push.git, repository, wanted, world, timeLeft()))) {
    const problem = "this clone is shallow, and the rest of the history could not be fetched in time";
    return prepareUndo(judged(loss, loss.complete ? undefined : { problem }), world);
  }
  const whole = { ...push.git, env: { ...push.git.env, ...pastBoundaries(repository, git, scratch.path) } };
  // No ref here holds the history that was just fetched, so the copy takes all of it.
  return prepareUndo(judged(weigh(whole)), world, whole, []);
}

export interface ExamineOptions {
  /** `check_remote` is on, so the remote may be asked. */
  online: boolean;
  /** A person is about to be asked, so a few seconds are well spent on whatever local data cannot tell. */
  asking: boolean;
}

function needsLook({ needsRemote, lease, findings, updates, destinations = [] }: Push, asking: boolean): boolean {
  const isVague = updates.some(({ old }) => old === undefined) || destinations.some((ref) => ref.includes("*"));
  return needsRemote || (lease && !findings?.safe) || (asking && isVague);
}

async function examineRefs(operation: Push, world: World, { online, asking }: ExamineOptions): Promise<Push[]> {
  const urls = online && operation.against ? (operation.remote?.urls ?? []) : [];
  const isLookDue = needsLook(operation, asking);
  if (isLookDue && urls.length > 0) return Promise.all(urls.map((url) => examineAt(operation, url, world)));
  const push = isLookDue ? withoutLook(operation, online ? "failed" : "off", world) : operation;
  const place = online ? push.git : { ...push.git, env: { ...push.git.env, GIT_NO_LAZY_FETCH: "1" } };
  return [await prepareUndo(push, world, place)];
}

/** Goes on from `examineLocally`. If it looks at the remote, a push to several URLs becomes one operation for each. */
export async function examine(operation: Operation, world: World, examining: ExamineOptions): Promise<Operation[]> {
  if (!isPush(operation)) return [operation];
  const pushes = await examineRefs(operation, world, examining);
  if (!examining.online) return pushes;
  return (await Promise.all(pushes.map((push) => confirmSkippedCommits(push, world)))).flat();
}
