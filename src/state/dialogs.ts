/** What an agent's hook and the shims of its session tell each other about the agent's own permission dialog. */
import * as v from "valibot";
import { attempt } from "../os/errors";
import { remove } from "../os/files";
import { sha256 } from "../os/text";
import type { Session } from "./ancestry";
import { inHome } from "./home";
import { readRecord, readRecords, writeRecord } from "./records";

const VALID_MS = 24 * 3600 * 1000;
/**
 * The note with this subject says that the session's agent has a dialog. Every other subject is the hash of a command.
 */
const DIALOG = "dialog";

const NoteSchema = v.object({ version: v.literal(1), time: v.number(), harms: v.array(v.string()) });

function fileOf(session: Session | undefined, subject: string): string {
  return inHome("dialogs", `${sha256(`${session?.id} ${subject}`)}.json`);
}

function isValid({ time }: v.InferOutput<typeof NoteSchema>): boolean {
  return time <= Date.now() && Date.now() - time < VALID_MS;
}

/** A shim may look at the remote and the hook may not, so the shim leaves the lines about harm for the hook. */
export function noteHarms(session: Session | undefined, subject: string, harms: readonly string[]): void {
  for (const [path, old] of readRecords(NoteSchema, inHome("dialogs"))) if (!isValid(old)) remove(path);
  writeRecord(fileOf(session, subject), { version: 1, time: Date.now(), harms });
}

export function notedHarms(session: Session | undefined, subject: string): string[] | undefined {
  const note = attempt(() => readRecord(NoteSchema, fileOf(session, subject)));
  return note && isValid(note) ? note.harms : undefined;
}

/** The hook notes whether the session's agent has a dialog, so that a shim which can ask nowhere can point to it. */
export function noteDialog(session: Session | undefined, isThere: boolean): void {
  if (session && isThere) noteHarms(session, DIALOG, []);
  else if (session) remove(fileOf(session, DIALOG));
}

export function hasDialog(session: Session | undefined): boolean {
  return session !== undefined && notedHarms(session, DIALOG) !== undefined;
}
