/** Runs an operation's own search for harm, such as listing the files of a tarball. */
import { errorText } from "../os/errors";
import type { Inspection, Operation, World } from "../recognise/vocabulary";
import { tookTooLong, withTimeLimit } from "./time-limit";

const INSPECTION_SECONDS = 15;

/** What could not be inspected may be harmful, so a failure is itself reported as harm. */
function failed(cause: string): Inspection {
  return { harms: [{ kind: "unchecked", text: `could not be checked for harm: ${cause}` }] };
}

async function inspectInTime(operation: Operation, world: World, seconds: number): Promise<Inspection | undefined> {
  let timer: Timer | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, seconds * 1000, tookTooLong(seconds));
  });
  try {
    const limited = withTimeLimit(world, seconds);
    const inspection = await Promise.race([operation.inspect?.(limited), timeout]);
    // Code that takes a file it cannot read for a missing one may have caught the error, and so have seen only a part.
    limited.checkTime?.();
    return inspection;
  } catch (error) {
    return failed(errorText(error));
  } finally {
    clearTimeout(timer);
  }
}

/** Gives the operation with the harms that were found, and with the further lines in its preview. */
export async function inspected(
  operation: Operation,
  world: World,
  seconds: number = INSPECTION_SECONDS,
): Promise<Operation> {
  if (!operation.inspect) return operation;
  const { harms = [], lines = [], covers = operation.covers } = (await inspectInTime(operation, world, seconds)) ?? {};
  return {
    ...operation,
    covers,
    harms: [...(operation.harms ?? []), ...harms],
    describe(...args) {
      const own = operation.describe?.(...args);
      return { ...own, lines: [...(own?.lines ?? []), ...lines] };
    },
  };
}
