/**
 * Keeps a note for each question that is on the phone. The note holds the buttons' secrets, so it is stored apart from
 * the request, which commands print.
 */
import * as v from "valibot";
import { attempt } from "../../os/errors";
import { list, remove } from "../../os/files";
import { withLock } from "../../os/lock";
import { isPresent } from "../../os/quick-files";
import { launch } from "../../os/spawn";
import { inHome } from "../../state/home";
import { readRecord, writeRecord } from "../../state/records";
import { newSecrets } from "./buttons";

const SecretSchema = v.pipe(v.string(), v.length(32));

const NoteSchema = v.object({
  version: v.literal(1),
  /** The key of the request. A later request with the same id has another key, so these secrets cannot approve it. */
  key: v.string(),
  secrets: v.object({
    once: SecretSchema,
    deny: SecretSchema,
    rest: v.optional(SecretSchema),
    here: v.optional(SecretSchema),
  }),
  /** When the server last took the notification. */
  sent: v.optional(v.number()),
});

type Note = v.InferOutput<typeof NoteSchema>;

/** The notes lie inside the queue's directory, because a sandbox that lets tollgate ask lets it write there. */
function directory(): string {
  return inHome("requests", "phone");
}

function fileOf(id: string): string {
  return `${directory()}/${id}.json`;
}

function locked<T>(action: () => T): T {
  return withLock(inHome("locks", "phone"), action);
}

export function isOnPhone(id: string): boolean {
  return isPresent(fileOf(id));
}

export function idsOnPhone(): string[] {
  return list(directory()).flatMap((name) => name.match(/^\w+(?=\.json$)/) ?? []);
}

/** Every command that waits for one request gets the same note. */
export function noteFor({ id, key }: { id: string; key: string }): Note {
  return locked(() => {
    const old = attempt(() => readRecord(NoteSchema, fileOf(id)));
    if (old?.key === key) return old;
    const note: Note = { version: 1, key, secrets: newSecrets() };
    writeRecord(fileOf(id), note);
    return note;
  });
}

export function markSent(id: string, note: Note): void {
  locked(() => isOnPhone(id) && writeRecord(fileOf(id), { ...note, sent: Date.now() }));
}

/** Deletes the note, so that the request's buttons no longer work. Gives false if there was none. */
export function dropNote(id: string): boolean {
  if (!isOnPhone(id)) return false;
  locked(() => remove(fileOf(id)));
  return true;
}

/**
 * A second process takes the notification back, so that no answer waits for the network and an exec cannot interrupt
 * it.
 */
export function withdrawFromPhone(id: string): void {
  attempt(() => dropNote(id) && launch([process.execPath, "withdraw-from-phone", id], ""));
}
