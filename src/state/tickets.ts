/**
 * What an agent's own dialog was made to ask. The secret goes into the line that runs after a yes and nowhere else, so a
 * shim that has it knows that this very call was allowed. Only its hash is kept.
 */
import * as v from "valibot";
import { attempt } from "../os/errors";
import { remove } from "../os/files";
import { withLock } from "../os/lock";
import { isPresent } from "../os/quick-files";
import { sha256 } from "../os/text";
import type { Session } from "./ancestry";
import { inHome } from "./home";
import { readRecord, readRecords, writeRecord } from "./records";

export const TICKET_VARIABLE = "TOLLGATE_ASKED";

/** A dialog may stay open overnight. */
const VALID_MS = 24 * 3600 * 1000;

const TicketSchema = v.object({
  version: v.literal(1),
  time: v.number(),
  /** The lines about harm that the dialog showed. */
  harms: v.array(v.string()),
});

type Ticket = v.InferOutput<typeof TicketSchema>;

function fileOf(...parts: unknown[]): string {
  return inHome("tickets", `${sha256(JSON.stringify(parts))}.json`);
}

function isValid({ time }: Ticket): boolean {
  return time <= Date.now() && Date.now() - time < VALID_MS;
}

function write(file: string, harms: readonly string[]): void {
  for (const [path, old] of readRecords(TicketSchema, inHome("tickets"))) if (!isValid(old)) remove(path);
  writeRecord(file, { version: 1, time: Date.now(), harms });
}

function harmsIn(file: string): string[] | undefined {
  const ticket = attempt(() => readRecord(TicketSchema, file));
  return ticket && isValid(ticket) ? ticket.harms : undefined;
}

/** `key` says what would be done. */
export function issueTicket(secret: string, key: string, harms: readonly string[]): void {
  write(fileOf(secret, key), harms);
}

/** Uses the ticket up, and gives the harms that were shown with it. Undefined if there is none. */
export function takeTicket(secret: string | undefined, key: string): string[] | undefined {
  const file = fileOf(secret, key);
  if (!secret || !isPresent(file)) return undefined;
  return withLock(inHome("locks", "tickets"), () => {
    const harms = harmsIn(file);
    remove(file);
    return harms;
  });
}

/** The hook notes whether this session's agent has a dialog, for the advice of a shim that can ask nowhere. */
export function noteDialog(session: Session | undefined, isThere: boolean): void {
  if (session && isThere) write(fileOf("dialog", session.id, ""), []);
  else if (session) remove(fileOf("dialog", session.id, ""));
}

export function hasDialog(session: Session | undefined): boolean {
  return session !== undefined && isPresent(fileOf("dialog", session.id, ""));
}

/** A shim, which may look at the remote, leaves what it found for the hook, which may not. */
export function noteHarms(session: Session | undefined, key: string, harms: readonly string[]): void {
  write(fileOf("harms", session?.id, key), harms);
}

export function notedHarms(session: Session | undefined, key: string): string[] | undefined {
  return harmsIn(fileOf("harms", session?.id, key));
}
