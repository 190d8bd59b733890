/**
 * Some commands can meet no shim, such as `python manage.py migrate` or a project's own copy of a tool. The hook takes them
 * through the gate itself. After a yes it does not allow the line, so the agent's own rules still see the line as it was written.
 */
import type { Assessment, Context } from "../gate/assess";
import { gate } from "../gate/gate";
import type { Intent } from "../gate/intent";
import { refusalText } from "../gate/refusal";
import { isUnknown, type ShellCommand } from "../recognise/shell/command";
import { changesGateVariables } from "../recognise/shell/program-lookup";
import { isPush, type Operation } from "../recognise/vocabulary";
import { deadlineOf } from "./deadline";
import type { HookCall } from "./hook-call";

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

/** Takes these through the gate in turn, and gives the reply to the agent. `effect` ends the reason for a refusal. */
export async function replyOfGate(
  hookCall: HookCall,
  intents: readonly Intent[],
  { world, loaded, caller }: Context,
  effect = "",
): Promise<object | undefined> {
  const { agent } = hookCall;
  const remarks = new Set<string>();
  const tell = (text: string): void => void remarks.add(`tollgate: ${text}`);
  const context = { world, loaded, caller, tell, deadline: deadlineOf(hookCall) };
  for (const intent of intents) {
    const refusal = await gate(intent, () => intent, context);
    if (refusal) return agent.refusal(refusalText(intent, { ...refusal, why: refusal.why + effect }));
  }
  return remarks.size > 0 ? agent.remark?.([...remarks].join("\n")) : undefined;
}

/** Gives the reply to the agent, which is a refusal unless all of these commands may run. */
export async function askInHook(
  hookCall: HookCall,
  commands: readonly Unshimmed[],
  context: Context,
): Promise<object | undefined> {
  const approvals = commands.flatMap(({ approval }) => approval ?? []);
  if (new Set(approvals).size < approvals.length) {
    return hookCall.agent.refusal(
      "tollgate: the line was not run, because it repeats a command that was approved once. Run that command once.",
    );
  }
  // An earlier approval is used last, so that it is still there if another command of the line gets no yes.
  const intents = commands
    .toSorted((a, b) => Number(!!a.approval) - Number(!!b.approval))
    .map(({ label, operations }) => ({ label, operations: operations.map(withoutLookUps) }));
  return replyOfGate(hookCall, intents, context, ", so no part of the line was run");
}
