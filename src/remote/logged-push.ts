/** A push as the log has it, and what its repository can still tell about it. */
import { isPresent } from "../os/quick-files";
import type { OperationRecord } from "../recognise/record";
import { trackingRef } from "../recognise/tools/git/refspecs";
import type { GitContext, World } from "../recognise/vocabulary";
import { type Git, gitIn, linesOf } from "./git";

const LOCAL_MS = 10_000;
/** Each costs a call of git. */
const CHECKED_REFS = 5;
/** git keeps a reflog entry for at least 30 days. */
const REFLOG_SECONDS = 30 * 24 * 3600;

export interface RefChange {
  ref: string;
  old?: string | null;
  new: string | null;
}

/** `absent`: a new branch that is not there now, so it was rejected or has been deleted since. */
export type Landing = "landed" | "rejected" | "absent";

/** The refs that a push made by git was to change. */
export function changesOf({ refs = [] }: OperationRecord): RefChange[] {
  return refs.filter((each): each is RefChange => each.new !== undefined && each.new !== each.old);
}

/** `9f2c1ab → 41d07e3` */
export function describeMove(from: string | null | undefined, to: string | null): string {
  const start = from === undefined ? "?" : (from?.slice(0, 7) ?? "new");
  return `${start} → ${to?.slice(0, 7) ?? "deleted"}`;
}

/** Undefined if the repository is gone. */
export function placeOfRecord({ repository, git_directory: directory }: OperationRecord): GitContext | undefined {
  const usual = directory === undefined || directory === `${repository}/.git`;
  if (repository === undefined || !isPresent(directory ?? repository)) return undefined;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE)$/.test(name)));
  return { cwd: isPresent(repository) ? repository : "/", env, options: usual ? [] : [`--git-dir=${directory}`] };
}

export function gitOfRecord(record: OperationRecord, world: World): Git {
  const place = placeOfRecord(record);
  return place ? gitIn(place, world, LOCAL_MS) : () => undefined;
}

interface Move {
  id: string;
  second: number;
  byPush: boolean;
}

/** Newest first. Undefined if there is no such ref. */
function movesOf(tracking: string, git: Git): Move[] | undefined {
  const output = git(["reflog", "show", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", tracking, "--"]);
  if (output === undefined) return undefined;
  return linesOf(output).map((line) => {
    const [, id = "", second, what] = /^(\S+) \S*@\{(\d+)\} (.*)/.exec(line) ?? [];
    return { id, second: Number(second), byPush: what === "update by push" };
  });
}

/**
 * git notes a push that landed in the reflog of the remote-tracking ref. The function returned must be given pushes newest
 * first, since each note counts for the latest push that it fits.
 */
export function landingReader(world: World): (record: OperationRecord, time: number) => Landing | undefined {
  const refspecs = new Map<string, string[]>();
  const reflogs = new Map<string, Move[] | undefined>();
  const used = new Set<Move>();
  /** For each ref that a later push has touched, whether one deleted it. */
  const later = new Map<string, boolean>();

  function landingOf(record: OperationRecord, change: RefChange, second: number): Landing | undefined {
    const git = gitOfRecord(record, world);
    const remote = `${record.git_directory}\0${record.remote}`;
    const fetched = refspecs.getOrInsertComputed(remote, () =>
      linesOf(git(["config", "--get-all", `remote.${record.remote}.fetch`])),
    );
    const tracking = trackingRef(change.ref, fetched);
    if (tracking === undefined) return undefined;
    const key = `${remote}\0${tracking}`;
    const moves = reflogs.getOrInsertComputed(key, () => movesOf(tracking, git));
    const [isLatest, deletedLater = false] = [!later.has(key), later.get(key)];
    later.set(key, deletedLater || change.new === null);
    if (moves === undefined)
      return !isLatest ? undefined : change.new === null ? "landed" : change.old ? undefined : "absent";

    const note = moves.findLast(
      (move) => move.byPush && move.id === change.new && move.second >= second && !used.has(move),
    );
    if (note) used.add(note);
    if (note) return "landed";
    // A deletion takes the reflog along, and git expires old entries: silence counts only if the log reaches back so far.
    const reachesBack = !deletedLater && Date.now() / 1000 - second < REFLOG_SECONDS;
    const since = moves.filter((move) => move.second >= second && !used.has(move));
    const isUnmoved =
      change.new === null ? isLatest && (moves[0]?.second ?? 0) <= second : !since.some(({ id }) => id === change.new);
    // Where git keeps no reflog, the ref itself tells.
    const tip = moves.length === 0 ? git(["rev-parse", tracking])?.trim() : undefined;
    if (tip !== undefined && tip !== change.old) return tip === change.new && isLatest ? "landed" : undefined;
    return reachesBack && isUnmoved ? "rejected" : undefined;
  }

  return (record, time) => {
    if (record.remote === undefined || record.git_directory === undefined) return undefined;
    const all = changesOf(record)
      .slice(0, CHECKED_REFS)
      .flatMap((change) => landingOf(record, change, Math.floor(time / 1000)) ?? []);
    return all.find((each) => each !== "landed") ?? all[0];
  };
}
