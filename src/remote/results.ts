/** How a push ended, as the shim saw it. The log entry is written before git starts, so this is a file of its own. */
import * as v from "valibot";
import { attempt } from "../os/errors";
import { readText } from "../os/files";
import { warnOnFailure } from "../os/output";
import { inHome } from "../state/home";
import { writeRecord } from "../state/records";
import { sweep } from "./keep";

/** A mirror of 100,000 refs takes 13 MB. */
const RESULT_MEGABYTES = 200;
/** Sweeping the store after every push would be slow. */
const SWEEP_CHANCE = 0.05;

const ObjectId = v.nullable(v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/)));
const SentRefSchema = v.object({ ref: v.string(), old: ObjectId, new: ObjectId });

const PushResultSchema = v.object({
  version: v.literal(1),
  /**
   * `no-op`: the remote was up to date. `partly`: it took some refs and not others. `failed`: git reported an error, and
   * the remote could not be asked what became of the refs. `stopped`: a signal ended git.
   */
  result: v.picklist(["landed", "no-op", "partly", "rejected", "failed", "stopped"]),
  /** For each masked URL that git reached, the refs that changed or may have, with the tips that they really had. */
  sent: v.array(v.object({ url: v.string(), refs: v.array(SentRefSchema) })),
  /** The log entries of the pushes that git started for this one, as for submodules. */
  inner: v.array(v.string()),
  hasUnloggedInner: v.boolean(),
  /** The entry of the undo that put this push back. */
  undoneBy: v.optional(v.string()),
});

export type SentRef = v.InferOutput<typeof SentRefSchema>;
export type PushResult = v.InferOutput<typeof PushResultSchema>;

function pathOf(entry: string): string {
  return inHome("undo", `${entry}.json`);
}

/** Undefined if the push is still running, is too old, or ran where tollgate could not watch it or write a file. */
export function readResult(entry: string | undefined): PushResult | undefined {
  if (entry === undefined || !/^\w+$/.test(entry)) return undefined;
  const text = readText(pathOf(entry), RESULT_MEGABYTES);
  return text === undefined ? undefined : attempt(() => v.parse(PushResultSchema, JSON.parse(text)));
}

/** git has run by now, so a failure to write is only a warning. */
export function recordResult(entry: string | undefined, result: PushResult): void {
  warnOnFailure("the result of this push is missing from the log, and undo may not work for it", () => {
    if (entry !== undefined) writeRecord(pathOf(entry), result);
    if (Math.random() < SWEEP_CHANCE) sweep();
  });
}
