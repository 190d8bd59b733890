/** Makes sure that every ref of a push can be put back before any of them is. */
import { Fault } from "../../os/errors";
import { withTilde } from "../../os/paths";
import { listOf } from "../../os/text";
import type { OperationRecord } from "../../recognise/record";
import { shortName } from "../../recognise/tools/git/refs";
import type { GitContext, World } from "../../recognise/vocabulary";
import { MASK, maskText } from "../../secrets/mask";
import { type Git, gitIn, missingOf } from "../git";
import { KEPT_DAYS, restoreObjects } from "../keep";
import { changesOf, placeAt, placeOfRecord } from "../logged-push";
import { fetchMissing, listRemote } from "../look";
import { locateRepository } from "../repository";
import type { SentRef } from "../results";
import { isShallow, pastBoundaries } from "../shallow";
import { type LoggedChanges, remotesOf } from "./entry";
import { planUndo } from "./plan";

/** An undo is rare and no script waits for it, so it gets a generous time limit. */
const PATIENCE_MS = 60_000;
const NOTHING_CHANGED = "nothing was undone";

/** The refs that are put back at one URL. */
export interface Restoration {
  record: OperationRecord;
  place: GitContext;
  /** The remote's name, or else the URL. */
  target: string;
  refs: SentRef[];
}

export interface PrepareOptions {
  world: World;
  cwd: string;
  online: boolean;
  /** An empty directory that lasts until the refs are put back. */
  scratch: string;
}

function namesOf(refs: readonly { ref: string }[]): string {
  return listOf(refs.map(({ ref }) => shortName(ref)));
}

/** If the repository has been moved or deleted, the one around the working directory stands in for it. */
function placeFor(record: OperationRecord, { world, cwd }: PrepareOptions): GitContext {
  const place = placeOfRecord(record);
  if (place) return place;
  const here = placeAt(cwd);
  if (remotesOf(gitIn(here, world, PATIENCE_MS)).some(({ url }) => maskText(url) === record.url)) return here;
  throw new Fault(
    `${NOTHING_CHANGED}: the repository is no longer in ${withTilde(record.repository ?? "")}`,
    `Run this command inside it, or inside any clone of ${withTilde(record.url ?? "the same remote")}.`,
  );
}

/** Prefers the remote's name where that means just this URL, so that its settings apply and its tracking refs follow. */
function addressOf({ remote, url: logged = "" }: OperationRecord, git: Git): { target: string; url: string } {
  const remotes = remotesOf(git);
  const fitting = remotes.filter(({ url }) => maskText(url) === logged);
  const found = fitting.find(({ name }) => name === remote) ?? fitting[0];
  if (found) {
    const isOnlyUrl = remotes.filter(({ name }) => name === found.name).length === 1;
    return { target: isOnlyUrl ? found.name : found.url, url: found.url };
  }
  if (logged !== "" && !logged.includes(MASK)) return { target: logged, url: logged };
  throw new Fault(
    `${NOTHING_CHANGED}: the push went to ${logged || "an unknown address"}, which is not a remote of the repository now`,
    "tollgate does not store credentials. Add the address as a remote, and try again.",
  );
}

function unknownStart(record: OperationRecord): Fault {
  const changes = changesOf(record);
  const guesses = changes.flatMap(({ ref, old }) => (old ? [`${shortName(ref)} at ${old.slice(0, 7)}`] : []));
  return new Fault(
    `${NOTHING_CHANGED}: tollgate does not know for certain where ${namesOf(changes)} stood before that push`,
    ...(guesses.length > 0 ? [`The last fetch before the push had ${listOf(guesses)}.`] : []),
    "If you know the right commit, put it back with `git push --force-with-lease <remote> <commit>:<branch>`.",
  );
}

/** It throws if a ref cannot be put back exactly. `refs` is empty if all of them are as they were already. */
export async function prepareRestoration(
  { record, refs }: LoggedChanges,
  preparing: PrepareOptions,
): Promise<Restoration> {
  const { world, online, scratch } = preparing;
  if (!refs) throw unknownStart(record);
  const place = placeFor(record, preparing);
  const git = gitIn(place, world, 3 * PATIENCE_MS);
  const { target, url } = addressOf(record, git);
  const { restore, moved } = planUndo(refs, online ? await listRemote(place, url, world) : undefined);
  if (moved.length > 0) {
    throw new Fault(
      `${NOTHING_CHANGED}: ${namesOf(moved)} changed again after that push`,
      "Undo never overwrites what came later. Undo the later pushes first, or revert the commits with `git revert`.",
    );
  }

  // The copy leaves out what the pushed commits have, and a reset and a gc may have removed those from here.
  const sent = restore.flatMap((each): [string, string][] => (each.new ? [[each.ref, each.new]] : []));
  if (online) await fetchMissing(place, url, sent, world, PATIENCE_MS);
  const olds = restore.flatMap(({ old }) => old ?? []);
  if (olds.length > 0) restoreObjects(record.kept, git);
  const missing = missingOf(olds, git);
  if (missing.size > 0) {
    throw new Fault(
      `${NOTHING_CHANGED}: the old commits of ${namesOf(restore.filter(({ old }) => old && missing.has(old)))} are not here`,
      record.kept ? `They are kept for ${KEPT_DAYS} days only.` : "tollgate could not keep a copy of them.",
      "Whoever still has them in a clone can push them again.",
    );
  }
  const repository = locateRepository(git);
  const variables = repository && isShallow(repository) ? pastBoundaries(repository, git, scratch) : {};
  return { record, place: { ...place, env: { ...place.env, ...variables } }, target, refs: restore };
}
