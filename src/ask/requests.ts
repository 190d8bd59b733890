/** A question as it is stored: one file for each request. Every change happens under one lock. */

import * as v from "valibot";
import { attempt } from "../os/errors";
import { remove } from "../os/files";
import { withLock } from "../os/lock";
import { RecordSchema } from "../recognise/record";
import { inHome } from "../state/home";
import { CLOCK_SLACK_MS, HOUR_MS, SessionSchema } from "../state/permissions";
import { present } from "../state/presence";
import { readRecord, readRecords, writeRecord } from "../state/records";
import { AnswerSchema, GivesSchema, NO, OfferSchema, YES } from "./answers";
import { withdrawFromPhone } from "./phone/notes";

const QuestionSchema = v.object({
  binary: v.string(),
  /** The arguments with their secrets masked. `masked` tells whether there were any. */
  args: v.array(v.string()),
  masked: v.boolean(),
  /** The command takes what it sends from its standard input, so nobody else can run it again. */
  needsInput: v.optional(v.boolean()),
  pattern: v.string(),
  cwd: v.string(),
  /** What `tollgate exec` was given, if the command came that way. */
  program: v.optional(v.string()),
  /** The full path of the real program that would have run. */
  real: v.optional(v.string()),
  /** Absent in a request that version 0.1.0 wrote. */
  operations: v.optional(v.array(RecordSchema)),
  /** The lines above the question, already safe to print. */
  context: v.array(v.string()),
  /** How many of those lines, from the first, tell of harm. They are coloured, and the last to be cut. */
  harmLines: v.optional(v.number()),
  /** A request from before version 0.3.0 has neither of these two, so a yes to it stores nothing. */
  offers: v.optional(v.array(OfferSchema), [YES, NO]),
  gives: v.optional(GivesSchema, { once: [] }),
  /** A hash of the command as it was typed. A newer request for the same command replaces an older one. */
  command: v.string(),
  /** A hash of what would be done. Commands with the same key wait for the same answer. */
  key: v.string(),
  session: v.optional(SessionSchema),
  agent: v.optional(v.string()),
  /** The id of the `tollgate run` that shows it. */
  run: v.optional(v.string()),
});

const RequestSchema = v.object({
  version: v.literal(1),
  id: v.string(),
  time: v.string(),
  ...QuestionSchema.entries,
  /** `notes` say what became of a rule that the answer was to add. */
  answer: v.optional(v.object({ ...AnswerSchema.entries, time: v.string(), notes: v.optional(v.array(v.string())) })),
});

export type Question = v.InferOutput<typeof QuestionSchema>;
export type Request = v.InferOutput<typeof RequestSchema>;

export function requestsDirectory(): string {
  return inHome("requests");
}

export function requestFile(id: string): string {
  return `${requestsDirectory()}/${id}.json`;
}

export function withRequestsLocked<T>(action: () => T): T {
  return withLock(inHome("locks", "requests"), action);
}

export function writeRequest(request: Request): void {
  writeRecord(requestFile(request.id), request);
}

export function dropRequest(id: string): void {
  remove(requestFile(id));
  withdrawFromPhone(id);
}

/** The ids of the requests that a command is waiting for right now. */
export function awaitedIds(): Set<string> {
  return new Set(present("waiter").map((waiter) => waiter.id));
}

export function isAwaited(id: string): boolean {
  return present("waiter", id).length > 0;
}

/** How many questions besides this one hold up a command. */
export function othersWaiting(id: string): number {
  return [...awaitedIds()].filter((each) => each !== id).length;
}

/** A request lasts a day, or for as long as a command waits for it. An answer lasts an hour. */
export function hasExpired({ id, time, answer }: Request): boolean {
  const age = Date.now() - Date.parse(answer?.time ?? time);
  const isFresh = age > -CLOCK_SLACK_MS && age < (answer ? HOUR_MS : 24 * HOUR_MS);
  return !isFresh && (answer !== undefined || !isAwaited(id));
}

/** Gives every request, including expired ones. A file whose text `mayMatter` rejects is not parsed. */
export function allRequests(mayMatter?: (text: string) => boolean): Request[] {
  return readRecords(RequestSchema, requestsDirectory(), mayMatter).map(([, request]) => request);
}

/** Throws if its file is damaged. */
export function readRequest(id: string): Request | undefined {
  return /^\w+$/.test(id) ? readRecord(RequestSchema, requestFile(id)) : undefined;
}

export function findRequest(id: string): Request | undefined {
  const request = attempt(() => readRequest(id));
  return request && !hasExpired(request) ? request : undefined;
}

/** The unanswered requests, oldest first. */
export function pendingRequests(): Request[] {
  return allRequests()
    .filter((request) => !request.answer && !hasExpired(request))
    .sort((a, b) => (a.time < b.time ? -1 : 1));
}

/** What `pending --json` and `notify.command` get. */
export function publicView({ id, binary, args, pattern, cwd, time, agent, context, operations }: Request): object {
  return { id, binary, args, pattern, cwd, time, agent, context, operations };
}
