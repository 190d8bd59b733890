/** What a log entry or a request says about where it went and what harm it had, whichever release wrote it. */
import { counted } from "../os/text";
import { remoteIdentity } from "../policy/remote";
import type { OperationRecord } from "../recognise/record";

export type RecordedHarm = NonNullable<OperationRecord["harms"]>[number];

/** Records from before version 0.3.0 have no target, but those of git and gh have the URL that it comes from. */
export function targetOf({ target, url }: OperationRecord): string | null {
  return target !== undefined ? target : url === undefined ? null : remoteIdentity(url);
}

export function targetsOf(records: readonly OperationRecord[]): string[] {
  return [...new Set(records.flatMap((record) => targetOf(record) ?? []))];
}

/** Records from before version 0.3.0 have no harms, but they list the commits that were lost. */
function harmsOfRecord({ harms, lost = [] }: OperationRecord): RecordedHarm[] {
  if (harms) return harms;
  const ofOthers = new Set(lost.filter(({ yours }) => !yours).map(({ id }) => id)).size;
  return ofOthers > 0 ? [{ kind: "lost-work", text: `discards ${counted(ofOthers, "commit")} of other people` }] : [];
}

/** A push to several URLs has a record for each, and names its harm only once here. */
export function harmsOf(records: readonly OperationRecord[]): RecordedHarm[] {
  return [...new Map(records.flatMap(harmsOfRecord).map((harm) => [harm.text, harm])).values()];
}
