/** Remembers the commits that `undo` took back, since the local branch still has them and the next push would send them. */
import * as v from "valibot";
import { withLock } from "../os/lock";
import { counted, listOf } from "../os/text";
import { remoteIdentity } from "../policy/remote";
import { shortName } from "../recognise/tools/git/refs";
import type { Harm, Push } from "../recognise/vocabulary";
import { inHome } from "../state/home";
import { readRecord, writeRecord } from "../state/records";
import { commitRows, commitsIn, type Git, rangeOf } from "./git";
import { isExpired } from "./keep";
import { patchHashes } from "./patches";
import { defaultBranchBeside, lastFetch } from "./tracking";

const MOST_COMMITS = 200;
const MOST_REFS = 50;
const SHOWN_COMMITS = 4;

const UndoneRefSchema = v.object({
  time: v.number(),
  target: v.string(),
  ref: v.string(),
  /** Where the ref stood before the undo. */
  tip: v.string(),
  commits: v.array(
    v.object({
      id: v.string(),
      /** Lets a rebased copy be recognised. */
      patch: v.optional(v.string()),
      /** Another branch of the remote still has it, so it is news only to `ref`. */
      isElsewhere: v.boolean(),
    }),
  ),
});
const UndoneSchema = v.object({ version: v.literal(1), refs: v.array(UndoneRefSchema) });

type UndoneRef = v.InferOutput<typeof UndoneRefSchema>;

function readUndone(): UndoneRef[] {
  return readRecord(UndoneSchema, inHome("undo", "undone.json"))?.refs.filter(({ time }) => !isExpired(time)) ?? [];
}

function changeUndone(change: (refs: UndoneRef[]) => UndoneRef[]): void {
  withLock(inHome("locks", "undone"), () =>
    writeRecord(inHome("undo", "undone.json"), { version: 1, refs: change(readUndone()) }),
  );
}

function targetsOf({ remote }: Push): string[] {
  return remote?.urls.map(remoteIdentity) ?? [];
}

/** `undo` is the push that has just put the refs back. */
export function rememberUndone(undo: Push, git: Git): void {
  const putBack = new Set(undo.updates.map(({ destination }) => destination));
  const others = [...lastFetch(undo, git).tips].flatMap(([ref, id]) => (putBack.has(ref) ? [] : [id]));
  const [target = ""] = targetsOf(undo);
  const taken = undo.updates.slice(0, MOST_REFS).flatMap(({ destination: ref, old: tip, commit }): UndoneRef[] => {
    if (!tip) return [];
    const [restored, base] = [commit ? [commit] : [], defaultBranchBeside(ref, undo)];
    const ids = commitsIn([tip], [...restored, ...base], git, MOST_COMMITS) ?? [];
    if (ids.length === 0) return [];
    const gone = new Set(commitsIn([tip], [...restored, ...others], git, MOST_COMMITS));
    // A change that the restored history makes too was not taken back, as when a rebase is undone.
    const stillThere = new Set(patchHashes(commitsIn(restored, [tip], git, MOST_COMMITS) ?? [], git)?.values());
    const patches = patchHashes(ids, git);
    const commits = ids.map((id) => {
      const patch = patches?.get(id);
      return { id, patch: patch && !stillThere.has(patch) ? patch : undefined, isElsewhere: !gone.has(id) };
    });
    return [{ time: Date.now(), target, ref, tip, commits }];
  });
  if (taken.length > 0) changeUndone((refs) => [...refs, ...taken]);
}

interface Resent {
  from: UndoneRef;
  /** The id and the subject of the commit as it would be sent now. */
  line: string;
}

/** Undefined if git could not list or compare the commits. */
function resentBy(push: Push, git: Git): Resent[] | undefined {
  const targets = targetsOf(push);
  const undone = readUndone().filter(({ target }) => targets.includes(target));
  if (undone.length === 0) return [];
  const found = push.updates.slice(0, MOST_REFS).map(({ destination, commit, old }) => {
    if (!commit) return [];
    // An undo that went to a URL has left the remote-tracking branch on the commits that it took back.
    const known = old && !undone.some(({ ref, tip }) => ref === destination && tip === old) ? [old] : [];
    const range = rangeOf([commit], [...known, ...defaultBranchBeside(destination, push)]);
    const sent = commitRows(git, [`--max-count=${MOST_COMMITS}`, "--ignore-missing", "--stdin"], ["%H", "%s"], range);
    const patches = patchHashes(sent?.map(([id = ""]) => id) ?? [], git);
    if (!sent || !patches) return undefined;
    return sent.flatMap(([id = "", subject]) => {
      const isSame = (each: UndoneRef["commits"][number]): boolean =>
        each.id === id || (each.patch !== undefined && each.patch === patches.get(id));
      return undone
        .filter(({ ref, commits }) =>
          commits.some((each) => isSame(each) && (ref === destination || !each.isElsewhere)),
        )
        .map((from) => ({ from, line: `${id.slice(0, 7)} ${subject}` }));
    });
  });
  return found.every((each) => each !== undefined) ? found.flat() : undefined;
}

export function undoneHarm(push: Push, git: Git): Harm | undefined {
  const resent = resentBy(push, git);
  if (!resent)
    return { kind: "undone", text: "may send commits again that undo took back, as git could not list them" };
  const lines = [...new Set(resent.map(({ line }) => line))];
  if (lines.length === 0) return undefined;
  const refs = listOf([...new Set(resent.map(({ from }) => shortName(from.ref)))]);
  const more = lines.length > SHOWN_COMMITS ? [`and ${lines.length - SHOWN_COMMITS} more`] : [];
  return {
    kind: "undone",
    text: `sends ${counted(lines.length, "commit")} again that undo took back from ${refs}`,
    details: [...lines.slice(0, SHOWN_COMMITS), ...more],
  };
}

/** Once a push has sent such commits again, later pushes need not ask about them. */
export function forgetResent(push: Push, git: Git): void {
  const keyOf = ({ target, ref, tip }: UndoneRef): string => `${target} ${ref} ${tip}`;
  const resent = new Set(resentBy(push, git)?.map(({ from }) => keyOf(from)));
  if (resent.size > 0) changeUndone((refs) => refs.filter((each) => !resent.has(keyOf(each))));
}
