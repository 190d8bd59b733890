/** What a running command was let through for. The shims below it find this by ancestry, so no variable can forge it. */
import * as v from "valibot";
import { attempt } from "../os/errors";
import { remove } from "../os/files";
import { hasEnded, type ProcessInfo, pidSpace } from "../os/processes";
import { inHome } from "./home";
import { readRecord, readRecords, writeRecord } from "./records";

const PassSchema = v.object({
  version: v.literal(1),
  pid: v.number(),
  started: v.string(),
  pids: v.string(),
  pattern: v.string(),
  /** A hash of what the command does; equal for the same operation seen again one level down. */
  effect: v.string(),
  /** Empty unless a person approved it. */
  includes: v.array(v.string()),
  /** The id of its log entry. */
  entry: v.optional(v.string()),
});

export type Pass = v.InferOutput<typeof PassSchema>;

/** A pass that cannot be written only costs a second question. */
export function leavePass(self: ProcessInfo, pass: Pick<Pass, "pattern" | "effect" | "includes" | "entry">): void {
  attempt(() => {
    for (const [path, old] of readRecords(PassSchema, inHome("passes"))) if (hasEnded(old, old.pids)) remove(path);
    const record: Pass = { version: 1, pid: self.pid, started: self.started, pids: pidSpace(), ...pass };
    writeRecord(inHome("passes", `${self.pid}.json`), record);
  });
}

/** The log entries whose commands are still running. */
export function runningEntries(): Set<string | undefined> {
  const passes = readRecords(PassSchema, inHome("passes")).map(([, pass]) => pass);
  return new Set(passes.filter((pass) => !hasEnded(pass, pass.pids)).map(({ entry }) => entry));
}

/** Nearest first. */
export function passesOf(lineage: readonly ProcessInfo[]): Pass[] {
  return lineage.flatMap(({ pid, started }) => {
    const pass = attempt(() => readRecord(PassSchema, inHome("passes", `${pid}.json`)));
    return pass?.started === started ? [pass] : [];
  });
}
