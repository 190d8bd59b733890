/**
 * Some commands can meet no shim, such as `python manage.py migrate` or a project's own copy of a tool. The hook takes them
 * through the gate itself. After a yes it keeps silent, so the agent's own rules still see the line as it was written.
 */
import type { Assessment, Context } from "../gate/assess";
import { gate } from "../gate/gate";
import type { Intent } from "../gate/intent";
import { refusalText } from "../gate/refusal";
import { isUnknown, type ShellCommand } from "../recognise/shell/command";
import { changesGateVariables } from "../recognise/shell/program-lookup";
import { isPush, type Operation } from "../recognise/vocabulary";

export interface Unshimmed extends Intent, Pick<Assessment, "approval"> {}

/** A push always needs its shim, which checks the remote and prepares `undo`. */
export function canBeAskedInHook(command: ShellCommand, operations: readonly Operation[]): boolean {
  const isKnown = !command.guessed && ![command.program, ...command.args].some(isUnknown);
  return isKnown && !changesGateVariables(command) && !operations.some(isPush);
}

/** The hook runs outside the agent's sandbox, so it starts no program to inspect an operation, and asks no service about it. */
function withoutLookUps(operation: Operation): Operation {
  const { describe } = operation;
  return { ...operation, inspect: undefined, describe: describe && ((world) => describe(world, false)) };
}

/** Gives the reason to refuse the line, unless all of these commands may run. */
export async function askInHook(
  commands: readonly Unshimmed[],
  context: Context & { deadline: number },
): Promise<string | undefined> {
  const approvals = commands.flatMap(({ approval }) => approval ?? []);
  if (new Set(approvals).size < approvals.length)
    return "tollgate: the line was not run, because it repeats a command that was approved once. Run that command once.";
  // An earlier approval is used last, so that it is still there if another command of the line gets no yes.
  for (const { label, operations } of commands.toSorted((a, b) => Number(!!a.approval) - Number(!!b.approval))) {
    const intent = { label, operations: operations.map(withoutLookUps) };
    const refusal = await gate(intent, () => intent, context);
    if (refusal) return refusalText(intent, { ...refusal, why: `${refusal.why}, so no part of the line was run` });
  }
  return undefined;
}
