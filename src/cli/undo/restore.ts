/** The pushes that put the refs back. */
import { Fault } from "../../os/errors";
import type { Ending } from "../../os/job";
import { runInForeground } from "../../os/spawn";
import { counted } from "../../os/text";
import { git as gitTable } from "../../recognise/tools/git";
import { isPush, type Operation, type Push, type World } from "../../recognise/vocabulary";
import { gitIn, UNDO_MS } from "../../remote/git";
import type { PushResult, SentRef } from "../../remote/results";
import { recordResult } from "../../remote/results";
import { runPush } from "../../remote/run-push";
import { canBeTied } from "../../remote/tie";
import { undoArguments } from "../../remote/undo/plan";
import type { Restoration } from "../../remote/undo/prepare";
import { forgetResent, rememberUndone } from "../../remote/undone";
import { gatedExecPath } from "../../shim/exec-path";

/** More refs than this would not fit on one command line. */
const REFS_PER_PUSH = 2000;

export interface RestoreOptions {
  world: World;
  /** The real git. */
  program: string;
  online: boolean;
  /** The log entry of this undo. */
  entry: string | undefined;
}

function commandFor({ place, target }: Restoration, refs: readonly SentRef[]): string[] {
  return [...place.options, ...undoArguments(target, refs)];
}

/** What the gate is asked about. */
export function pushesOf(restoration: Restoration, world: World): Push[] {
  const { cwd, env } = restoration.place;
  const call = { tool: "git", args: commandFor(restoration, restoration.refs), cwd, env };
  const operations: readonly Operation[] = gitTable.read(call, world).operations ?? [];
  const pushes = operations.filter(isPush).map((push) => ({ ...push, isUndo: true, unusual: "it is an undo" }));
  if (pushes.length === 0) throw new Fault(`nothing was undone: git cannot read the repository in ${cwd}`);
  return pushes;
}

/** Gives the result, or only whether git succeeded if the push could not be watched. */
async function pushBatch(
  restoration: Restoration,
  pushes: readonly Push[],
  refs: readonly SentRef[],
  { world, program, online }: RestoreOptions,
): Promise<{ hasLanded: boolean; result?: PushResult }> {
  const { cwd, env } = restoration.place;
  const start = async (variables: Record<string, string>): Promise<Ending> => {
    const all = { ...env, ...gatedExecPath(program, { env, args: [] }), ...variables };
    return { code: await runInForeground([program, ...commandFor(restoration, refs)], program, cwd, all) };
  };
  const { ending, result } = (await runPush(pushes.filter(canBeTied), { world, online, start })) ?? {
    ending: await start({}),
  };
  return { hasLanded: result?.result === "landed" || (ending.signal === undefined && ending.code === 0), result };
}

/** The push with the tips that the refs stand at now, which are the ones that its leases name. */
function fromLeasedTips(push: Push, { refs }: Restoration): Push {
  const updates = refs.map(({ ref, old, new: now }) => ({
    destination: ref,
    commit: old ?? undefined,
    old: now,
    force: true,
  }));
  return { ...push, updates };
}

/** Puts the refs back. It stops with a fault at the first push that git does not carry out. */
export async function restore(restorations: readonly Restoration[], restoring: RestoreOptions): Promise<void> {
  const { world, entry } = restoring;
  const sent: PushResult["sent"] = [];
  const total = restorations.reduce((sum, { refs }) => sum + refs.length, 0);
  let restored = 0;
  for (const restoration of restorations) {
    const pushes = pushesOf(restoration, world).map((push) => fromLeasedTips(push, restoration));
    for (let start = 0; start < restoration.refs.length; start += REFS_PER_PUSH) {
      const refs = restoration.refs.slice(start, start + REFS_PER_PUSH);
      const { hasLanded, result } = await pushBatch(restoration, pushes, refs, restoring);
      sent.push(...(result?.sent ?? []));
      if (hasLanded) restored += refs.length;
      const isLast = !hasLanded || restored === total;
      const overall = hasLanded ? "landed" : restored > 0 ? "partly" : result?.result;
      if (result && isLast) recordResult(entry, { ...result, sent, result: overall ?? result.result });
      if (!hasLanded) throw failure(restored, total, result);
    }
    for (const push of pushes) {
      const git = gitIn(push.git, world, UNDO_MS);
      forgetResent(push, git);
      rememberUndone(push, git);
    }
  }
}

function failure(restored: number, total: number, result: PushResult | undefined): Fault {
  const why = "The remote or a hook refused to take the refs back, or they have changed since. git says which, above.";
  const again = "Run the same `tollgate undo <id>` again once that is put right.";
  if (restored > 0) return new Fault(`only ${restored} of ${counted(total, "ref")} were put back`, why, again);
  return new Fault(result?.result === "rejected" ? "nothing was undone" : "git could not put the refs back", why);
}
