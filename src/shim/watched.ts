/**
 * What the shim does with a command that may be watched: it finds the operations, passes the gate, and starts the real
 * tool.
 */

import { resolve } from "node:path";
import { intentOf, isWatched } from "../gate/assess";
import { gate } from "../gate/gate";
import type { Intent } from "../gate/intent";
import type { Refusal } from "../gate/refusal";
import { printRefusal, refusedByFault } from "../gate/refusal";
import { permitTransports } from "../gate/running";
import { errorText } from "../os/errors";
import { exitNow } from "../os/exec";
import { findOperations } from "../recognise/operations";
import { hasTable } from "../recognise/tools/all-tools";
import type { Call, Reading } from "../recognise/vocabulary";
import { tryConfig } from "../settings/config";
import { settingsFor, watchIn } from "../settings/settings";
import { identifyCaller } from "../state/caller";
import { gatedExecPath } from "./exec-path";
import { handOver } from "./hand-over";
import { startOfManager } from "./managers";
import { type Allowed, superviseIfPush } from "./push";
import { world } from "./real-tool";

/** `program` is set for `tollgate exec`. */
export function runWatched(call: Call, real: string, reading: Reading | undefined, program?: string): Promise<never> {
  return gateAndRun(call, real, reading, program).catch((error: unknown) =>
    refuse({ label: call, operations: [] }, refusedByFault(errorText(error))),
  );
}

function refuse(intent: Intent, refusal: Refusal): never {
  printRefusal(intent, refusal);
  return exitNow(refusal.code);
}

async function gateAndRun(call: Call, real: string, reading: Reading | undefined, program?: string): Promise<never> {
  const loaded = tryConfig();
  const gatedPath = () => gatedExecPath(real, call)?.GIT_EXEC_PATH ?? call.env.GIT_EXEC_PATH;
  const found = findOperations(call, world, watchIn(loaded), { reading, gatedPath });
  const label = { ...call, program, real: resolve(call.cwd, real), maskedArgs: found.maskedArgs };
  const intent = { ...intentOf(found, loaded), label };
  let allowed: Allowed | undefined;
  const isGated = intent.operations.some((operation) => isWatched(operation, settingsFor(operation.directory, loaded)));
  if (isGated) {
    // After a question, a tool with a table is read again. A reading that the caller made itself is kept.
    const again = { gatedPath, reading: hasTable(call.tool) ? undefined : reading };
    const read = (): Intent => ({ ...intentOf(findOperations(call, world, watchIn(loaded), again), loaded), label });
    const onAllowed = (each: Allowed): void => {
      allowed = each;
    };
    const refusal = await gate(intent, read, { world, loaded, caller: identifyCaller(), onAllowed });
    if (refusal) refuse(intent, refusal);
  }
  // A write whose own pattern is off has not been judged, so the programs that carry it still are.
  if (reading?.transports && (isGated || intent.operations.length === 0)) permitTransports(reading.transports);
  if (found.startsCommands) {
    const variables = gatedExecPath(real, call);
    if (allowed) await superviseIfPush(call, real, { ...allowed, variables, online: loaded.config.check_remote });
    return handOver(call, real, variables);
  }
  const start = startOfManager(found, loaded);
  return handOver(start.call, real, start.variables);
}
