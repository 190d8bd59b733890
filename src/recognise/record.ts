/** Operations as the log, a request and `--json` keep them. */

import * as v from "valibot";
import { maskText } from "../secrets/mask";
import { shortName } from "./tools/git/refs";
import { type Findings, HARM_KINDS, isPush, type Operation } from "./vocabulary";

const MOST_REFS = 1000;

/** Null for a ref that does not exist, and absent if unknown. */
const ObjectId = v.nullish(v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/)));

export const RecordSchema = v.object({
  pattern: v.string(),
  /** Null if it could not be told. Entries from before version 0.3.0 have neither this nor `harms`. */
  target: v.nullish(v.string()),
  harms: v.optional(v.array(v.object({ kind: v.picklist(HARM_KINDS), text: v.string() }))),
  /** These six are what `tollgate allow` needs to write the narrowest rule. */
  also: v.optional(v.array(v.string())),
  lease: v.optional(v.boolean()),
  implicit_target: v.optional(v.boolean()),
  agent_only: v.optional(v.boolean()),
  default_branch: v.optional(v.string()),
  unusual: v.optional(v.string()),
  remote: v.optional(v.string()),
  url: v.optional(v.string()),
  refs: v.optional(v.array(v.object({ ref: v.string(), old: ObjectId, new: ObjectId }))),
  /** How many further refs there are, beyond the first 1,000. */
  more_refs: v.optional(v.number()),
  subject: v.optional(v.string()),
  repository: v.optional(v.string()),
  worktree: v.optional(v.string()),
  git_directory: v.optional(v.string()),
  /** Where `old` comes from. */
  as_of: v.optional(v.picklist(["remote", "last-fetch"])),
  lost: v.optional(
    v.array(v.object({ ref: v.string(), id: v.string(), author: v.string(), subject: v.string(), yours: v.boolean() })),
  ),
  /** The file in the home's `undo/` that has the old commits. */
  kept: v.optional(v.pipe(v.string(), v.regex(/^\w+\.pack$/))),
});

export type OperationRecord = v.InferOutput<typeof RecordSchema>;

function refsOf(operation: Operation): OperationRecord["refs"] {
  const areKnown = isPush(operation) && (operation.updates.length > 0 || operation.findings?.source === "remote");
  if (!areKnown) return operation.destinations?.map((ref) => ({ ref }));
  return operation.updates.map(({ destination, old, commit }) => ({ ref: destination, old, new: commit ?? null }));
}

/** A mirror may have so many refs that its record would crowd everything else out of the log. */
function someRefsOf(operation: Operation): Pick<OperationRecord, "refs" | "more_refs"> {
  const refs = refsOf(operation);
  if (!refs || refs.length <= MOST_REFS) return { refs };
  // What is overwritten or deleted comes first.
  const sorted = refs.toSorted((a, b) => Number(!a.old) - Number(!b.old));
  return { refs: sorted.slice(0, MOST_REFS), more_refs: refs.length - MOST_REFS };
}

function findingsOf({ source, lost, kept, gitDirectory, worktree }: Findings): Partial<OperationRecord> {
  return {
    worktree,
    git_directory: gitDirectory,
    as_of: source === "remote" ? source : "last-fetch",
    lost:
      lost.length > 0
        ? lost.map(({ isTag, ...commit }) => ({ ...commit, subject: maskText(commit.subject) }))
        : undefined,
    kept: kept && "file" in kept ? kept.file : undefined,
  };
}

/** One record for each URL that an operation writes to, with credentials masked. */
export function recordsOf(operations: readonly Operation[]): OperationRecord[] {
  const masked = (text: string | undefined): string | undefined => text && maskText(text);
  return operations.flatMap((operation) => {
    const { pattern, remote, target, harms = [], subject, repository } = operation;
    return (remote?.urls.length ? remote.urls : [undefined]).map((url) => ({
      pattern,
      target: masked(target?.name ?? undefined) ?? null,
      harms: harms.map(({ kind, text }) => ({ kind, text: maskText(text) })),
      also: operation.also?.length ? [...operation.also] : undefined,
      lease: (isPush(operation) && operation.lease) || undefined,
      implicit_target: target?.implicit || undefined,
      agent_only: operation.agentOnly || undefined,
      default_branch: remote?.head ? shortName(remote.head) : remote?.defaultBranch,
      unusual: masked(operation.unusual),
      remote: masked(remote?.name),
      url: masked(url),
      ...someRefsOf(operation),
      subject: masked(subject),
      repository,
      ...(isPush(operation) && operation.findings && findingsOf(operation.findings)),
    }));
  });
}
