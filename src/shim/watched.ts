/** The shim's way for a command that may be watched. */

import { intentOf } from "../gate/assess";
import { gate } from "../gate/gate";
import type { Intent, Label } from "../gate/intent";
import { type Refusal, refusalText, refusedByFault } from "../gate/refusal";
import { errorText } from "../os/errors";
import { findOperations } from "../recognise/operations";
import { grammarFor } from "../recognise/tools/all-tools";
import type { Call, Reading } from "../recognise/vocabulary";
import { tryConfig } from "../settings/settings";
import { identifyCaller } from "../state/caller";
import { gatedExecPath } from "./exec-path";
import { handOver, quit } from "./hand-over";
import { world } from "./world";

function refuse(label: Label, refusal: Refusal): never {
  return quit(refusal.code, refusalText(label, refusal));
}

export function refuseAfterFault(call: Call, error: unknown): never {
  return refuse(call, refusedByFault(errorText(error)));
}

export async function runWatched(call: Call, real: string, reading: Reading | undefined): Promise<never> {
  const loaded = tryConfig();
  const gatedPath = () => gatedExecPath(real, call)?.GIT_EXEC_PATH ?? call.env.GIT_EXEC_PATH;
  const found = findOperations(call, world, loaded.config.watch, { reading, gatedPath });
  const intent = intentOf(found, loaded);
  if (intent.operations.length > 0) {
    // A grammar reads afresh. Any other reading is the caller's own.
    const again = { gatedPath, reading: grammarFor(call.tool) ? undefined : reading };
    const read = (): Intent => intentOf(findOperations(call, world, loaded.config.watch, again), loaded);
    const refusal = await gate(intent, read, { world, loaded, caller: identifyCaller() });
    if (refusal) refuse(call, refusal);
  }
  return handOver(call, real, found.startsCommands ? gatedExecPath(real, call) : undefined);
}
