/** The shim stays as the parent of a push, so that it can tie the push to what was judged and record how it ended. */
import { runChild } from "../os/child";
import { attempt } from "../os/errors";
import { type Ending, endLike } from "../os/job";
import { warn } from "../os/output";
import { type Call, isPush, type Operation } from "../recognise/vocabulary";
import { gitIn } from "../remote/git";
import { recordResult } from "../remote/results";
import { runPush } from "../remote/run-push";
import { canBeTied, reportToOuterPush } from "../remote/tie";
import { forgetResent } from "../remote/undone";
import { cannotStart, launchOf } from "./hand-over";
import { world } from "./real-tool";

/** What the gate has let through. */
export interface Allowed {
  entry?: string;
  operations: readonly Operation[];
}

interface AllowedPush extends Allowed {
  variables: Record<string, string> | undefined;
  online: boolean;
}

function warnIfNotKept(operations: readonly Operation[]): void {
  const problems = operations.filter(isPush).flatMap(({ findings }) => {
    const kept = findings?.kept;
    return kept && "problem" in kept ? [kept.problem] : [];
  });
  for (const problem of problems)
    warn(`undo may not be able to restore what this push overwrites, as no copy was kept: ${problem}`);
}

/** Runs git and ends as it did. It returns, having started nothing, if the command is no push that can be watched. */
export async function superviseIfPush(call: Call, real: string, allowed: AllowedPush): Promise<void> {
  const { entry, operations, variables, online } = allowed;
  warnIfNotKept(operations);
  const pushes = operations.filter(isPush).filter(canBeTied);
  const args = pushes[0]?.command.args ?? call.args;
  const start = async (hooked: Record<string, string>): Promise<Ending> => {
    const launch = launchOf({ tool: call.tool, args }, real, { ...variables, ...hooked });
    return (await runChild(real, launch.argv, launch.variables ?? {})) ?? cannotStart(real);
  };
  const ran = await runPush(pushes, { world, online, start });
  if (!ran) return;
  const { ending, result } = ran;
  if (result) recordResult(entry, result);
  // git has run by now, so no failure of this bookkeeping may be reported as a refusal.
  attempt(() => entry && reportToOuterPush(entry, call.env));
  const resending =
    result?.result === "landed" ? pushes.filter(({ harms }) => harms?.some(({ kind }) => kind === "undone")) : [];
  for (const push of resending) attempt(() => forgetResent(push, gitIn(push.git, world)));
  endLike(ending);
}
