/** What is on the phone: a note for each request, apart from the request so that nothing prints its secrets. */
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
  /** The request's, so that the secrets allow nothing else under the same id. */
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

/** Inside the queue's directory, which a sandbox that may ask can write to. */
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

/** From now on the request's buttons allow nothing. False if it had none. */
export function dropNote(id: string): boolean {
  if (!isOnPhone(id)) return false;
  locked(() => remove(fileOf(id)));
  return true;
}

/** Another process tells the server, so that no answer waits for it and an exec does not cut it short. */
export function withdrawFromPhone(id: string): void {
  attempt(() => dropNote(id) && launch([process.execPath, "withdraw-from-phone", id], ""));
}
