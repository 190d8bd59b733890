/** Operations as the log, a request and `--json` keep them. */
import * as v from "valibot";
import { maskText } from "./mask";
import type { Operation } from "./vocabulary";

/** Null for a ref that does not exist, and absent if unknown. */
const ObjectId = v.nullish(v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/)));

export const RecordSchema = v.object({
  pattern: v.string(),
  remote: v.optional(v.string()),
  url: v.optional(v.string()),
  refs: v.optional(v.array(v.object({ ref: v.string(), old: ObjectId, new: ObjectId }))),
  subject: v.optional(v.string()),
  repository: v.optional(v.string()),
});

export type OperationRecord = v.InferOutput<typeof RecordSchema>;

function refsOf({ updates = [], destinations }: Operation): OperationRecord["refs"] {
  if (updates.length === 0) return destinations?.map((ref) => ({ ref }));
  return updates.map(({ destination, old, commit }) => ({ ref: destination, old, new: commit ?? null }));
}

/** One record for each URL that an operation writes to, with credentials masked. */
export function recordsOf(operations: readonly Operation[]): OperationRecord[] {
  const masked = (text: string | undefined): string | undefined => text && maskText(text);
  return operations.flatMap((operation) => {
    const { pattern, remote, subject, repository } = operation;
    return (remote?.urls.length ? remote.urls : [undefined]).map((url) => ({
      pattern,
      remote: masked(remote?.name),
      url: masked(url),
      refs: refsOf(operation),
      subject: masked(subject),
      repository,
    }));
  });
}
