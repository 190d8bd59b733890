/** Chooses the log entry to undo, and tells what it changed. */
import { entryNamed, lastEntry } from "../../audit/query";
import { hasRun, type Logged, operationsOfEntry } from "../../audit/read";
import { Fault } from "../../os/errors";
import { withTilde } from "../../os/paths";
import type { OperationRecord } from "../../recognise/record";
import type { World } from "../../recognise/vocabulary";
import { maskText } from "../../secrets/mask";
import { repositoryOf } from "../../state/worktrees";
import { type Git, gitIn, linesOf, UNDO_MS } from "../git";
import { changesOf, placeAt, placeOfRecord, sentBy } from "../logged-push";
import { locateRepository } from "../repository";
import { readResult, type SentRef } from "../results";

const LIST_IDS = "`tollgate log` lists the pushes, and `tollgate undo <id>` undoes one of them.";

/** What one push changed at one URL. */
export interface LoggedChanges {
  record: OperationRecord;
  /** Undefined if it is not known for certain where the refs stood before. */
  refs: SentRef[] | undefined;
}

/**
 * Where tollgate did not watch git send the refs, their old tips are known only from a look at the remote or from a
 * lease. Entries of version 0.2.0 show a lease only in their arguments.
 */
function vouchedChanges({ args }: Logged, record: OperationRecord): SentRef[] | undefined {
  const changes = changesOf(record);
  const isLease = args.some((arg) => arg.startsWith("--force-with-lease"));
  const known = changes.filter((change): change is SentRef => change.old !== undefined);
  const isComplete = known.length === changes.length && !record.more_refs;
  return isComplete && (record.as_of === "remote" || isLease) ? known : undefined;
}

/** It leaves out the URLs at which nothing changed. */
export function changesOfEntry(entry: Logged): LoggedChanges[] {
  const result = readResult(entry.id);
  return operationsOfEntry(entry).flatMap((record): LoggedChanges[] => {
    const isEmpty = (result ? sentBy(record, result) : changesOf(record)).length === 0;
    return isEmpty ? [] : [{ record, refs: result ? sentBy(record, result) : vouchedChanges(entry, record) }];
  });
}

/** Whether `undo` has what it needs for an entry. It does not ask the remote, where the refs may have moved since. */
export function canBeUndone(entry: Logged): boolean {
  const changes = hasRun(entry) ? changesOfEntry(entry) : [];
  return changes.length > 0 && changes.every(({ refs }) => refs) && !readResult(entry.id)?.undoneBy;
}

/** The push URLs of a repository's remotes, each with the remote's name. */
export function remotesOf(git: Git): { name: string; url: string }[] {
  return linesOf(git(["remote"])).flatMap((name) =>
    linesOf(git(["remote", "get-url", "--push", "--all", name])).map((url) => ({ name, url })),
  );
}

function lastPushFrom(cwd: string, world: World): Logged {
  const git = gitIn(placeAt(cwd), world, UNDO_MS);
  const [top, repository] = [locateRepository(git)?.top, repositoryOf(cwd)];
  const urls = remotesOf(git).map(({ url }) => maskText(url));
  const isFromHere = ({ directory, cwd: startedIn }: Logged, record: OperationRecord): boolean => {
    // A repository that has been moved is known by its remote.
    if (!placeOfRecord(record)) return urls.includes(record.url ?? "");
    if (record.worktree) return record.worktree === top;
    return record.repository === repository && `${directory ?? startedIn}/`.startsWith(`${top ?? repository}/`);
  };
  const entry = lastEntry(
    (each) =>
      hasRun(each) &&
      operationsOfEntry(each).some((record) => isFromHere(each, record)) &&
      changesOfEntry(each).length > 0,
  );
  if (!entry) throw new Fault(`the log has no push from ${withTilde(top ?? cwd)} that landed`, LIST_IDS);
  return entry;
}

function entryWithId(id: string): Logged {
  const entry = entryNamed(id);
  if (!entry) throw new Fault(`the log has no entry ${id}`, LIST_IDS);
  if (!hasRun(entry)) throw new Fault(`${id} was never run (${entry.decision}), so there is nothing to undo`);
  if (!operationsOfEntry(entry).some(({ git_directory }) => git_directory)) {
    throw new Fault(
      `${id} is ${entry.pattern}, which cannot be undone`,
      "Only a push by git can be undone, not a publish, a merge or a deploy.",
    );
  }
  return entry;
}

/** The entry with this id, or else the last push from this worktree that landed. Its submodules' pushes follow it. */
export function entriesToUndo(id: string | undefined, cwd: string, world: World): [Logged, ...Logged[]] {
  const entry = id === undefined ? lastPushFrom(cwd, world) : entryWithId(id);
  const inner = readResult(entry.id)?.inner ?? [];
  return [entry, ...inner.flatMap((each) => entriesToUndo(each, cwd, world))];
}
