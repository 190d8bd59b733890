/** A push as the log has it, and the repository that it came from. */
import { type Logged, operationsOfEntry } from "../audit/read";
import { isAbsolute } from "../os/paths";
import { isPresent } from "../os/quick-files";
import type { OperationRecord } from "../recognise/record";
import type { GitContext, World } from "../recognise/vocabulary";
import { type Git, gitIn, UNDO_MS } from "./git";
import { type PushResult, readResult, type SentRef } from "./results";

export interface RefChange {
  ref: string;
  old?: string | null;
  new: string | null;
}

/** The refs that a push made by git was meant to change. */
export function changesOf({ refs = [] }: OperationRecord): RefChange[] {
  return refs.filter((each): each is RefChange => each.new !== undefined && each.new !== each.old);
}

/** The refs that it did change, or may have, with the tips that the remote really had. */
export function sentBy({ url }: OperationRecord, result: PushResult): SentRef[] {
  return result.sent.flatMap((each) => (each.url === url ? each.refs : []));
}

/** What an entry really changed where that is known, and else what it was meant to change. */
export function shownChanges(entry: Logged): RefChange[] {
  const sent = readResult(entry.id)?.sent.flatMap(({ refs }) => refs) ?? [];
  return sent.length > 0 ? sent : operationsOfEntry(entry).flatMap(changesOf);
}

/** `9f2c1ab → 41d07e3` */
export function describeMove(from: string | null | undefined, to: string | null): string {
  const start = from === undefined ? "?" : (from?.slice(0, 7) ?? "new");
  return `${start} → ${to?.slice(0, 7) ?? "deleted"}`;
}

/** Runs git in `cwd`, whichever repository this process's own variables name. */
export function placeAt(cwd: string, options: readonly string[] = []): GitContext {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE)$/.test(name)));
  return { cwd, env, options };
}

/** Undefined if the repository is no longer where it was. */
export function placeOfRecord({ worktree, repository, git_directory }: OperationRecord): GitContext | undefined {
  const directory = git_directory && isAbsolute(git_directory) ? git_directory : undefined;
  if (repository === undefined || !isPresent(directory ?? repository)) return undefined;
  if (worktree && isPresent(`${worktree}/.git`)) return placeAt(worktree);
  const isUsual = directory === undefined || directory === `${repository}/.git`;
  return placeAt(isPresent(repository) ? repository : "/", isUsual ? [] : [`--git-dir=${directory}`]);
}

export function gitOfRecord(record: OperationRecord, world: World): Git {
  const place = placeOfRecord(record);
  return place ? gitIn(place, world, UNDO_MS) : () => undefined;
}
