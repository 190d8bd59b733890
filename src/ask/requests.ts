/** The queue: one file for each question. Every change happens under one lock, so the first answer wins. */

import * as v from "valibot";
import { attempt } from "../os/errors";
import { remove } from "../os/files";
import { type Release, withLock } from "../os/lock";
import { RecordSchema } from "../recognise/record";
import { inHome } from "../state/home";
import { announce, present, shortId } from "../state/presence";
import { readRecord, readRecords, writeRecord } from "../state/records";
import { type Grant, GrantSchema, grant, SessionSchema } from "../state/sessions";

const AnswerSchema = v.object({
  choice: v.picklist(["once", "session", "deny"]),
  channel: v.string(),
  reason: v.optional(v.string()),
});

const QuestionSchema = v.object({
  binary: v.string(),
  /** Masked; `masked` tells whether that changed them. */
  args: v.array(v.string()),
  masked: v.boolean(),
  pattern: v.string(),
  cwd: v.string(),
  /** The very file to run, where `binary` alone would find another. */
  program: v.optional(v.string()),
  /** Absent in a request that the first release made or answered. */
  operations: v.optional(v.array(RecordSchema)),
  /** The lines above the question, already safe to print. */
  context: v.array(v.string()),
  /** How many of its first lines tell of harm. They are coloured, and the last to be cut. */
  harmLines: v.optional(v.number()),
  /** Stands just above the question: what each key would cover, a phrase for each. */
  answers: v.optional(v.array(v.string())),
  /** A hash of tool, unmasked arguments and directory. */
  command: v.string(),
  /** A hash of what would be done, which is what an approval is good for. */
  key: v.string(),
  /** What `a` and, where it is offered, `b` would grant. The first release knows only `grantable`, and grants `pattern`. */
  grants: v.optional(v.object({ session: v.array(GrantSchema), branch: v.optional(v.array(GrantSchema)) })),
  grantable: v.boolean(),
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
  answer: v.optional(v.object({ ...AnswerSchema.entries, time: v.string(), claimed: v.boolean() })),
});

export type Answer = v.InferOutput<typeof AnswerSchema>;
/** What a person can say. `branch` is stored as `session`, since the first release reads no other. */
export type Choice = Answer["choice"] | "branch";
export type GivenAnswer = Omit<Answer, "choice"> & { choice: Choice };
export type Question = v.InferOutput<typeof QuestionSchema>;
export type Request = v.InferOutput<typeof RequestSchema>;

const HOUR_MS = 3600 * 1000;

export function requestsDirectory(): string {
  return inHome("requests");
}

function fileOf(id: string): string {
  return `${requestsDirectory()}/${id}.json`;
}

function locked<T>(action: () => T): T {
  return withLock(inHome("locks", "requests"), action);
}

/** The ids of the requests that a command is waiting for right now. */
export function awaitedIds(): Set<string> {
  return new Set(present("waiter").map((waiter) => waiter.id));
}

function hasExpired({ id, time, answer }: Request): boolean {
  const age = Date.now() - Date.parse(answer?.time ?? time);
  if (answer) return !(age < HOUR_MS);
  return !(age < 24 * HOUR_MS) && !awaitedIds().has(id);
}

function allRequests(): Request[] {
  return readRecords(RequestSchema, requestsDirectory()).map(([, request]) => request);
}

export function findRequest(id: string): Request | undefined {
  const request = /^\w+$/.test(id) ? attempt(() => readRecord(RequestSchema, fileOf(id))) : undefined;
  return request && !hasExpired(request) ? request : undefined;
}

/** Unanswered, oldest first. */
export function pendingRequests(): Request[] {
  return allRequests()
    .filter((request) => !request.answer && !hasExpired(request))
    .sort((a, b) => (a.time < b.time ? -1 : 1));
}

function isOpenApproval(request: Request): boolean {
  return request.answer?.claimed === false && request.answer.choice !== "deny" && !hasExpired(request);
}

/** The approvals that nothing has used yet. */
export function openApprovals(): Request[] {
  return allRequests().filter(isOpenApproval);
}

/** Joins the open request for this very command, or makes one. The caller counts as waiting until it calls `leave`. */
export function enqueue(question: Question): { request: Request; joined: boolean; leave: Release } {
  return locked(() => {
    const awaited = awaitedIds();
    const all = allRequests();
    const open = (old: Request): boolean => (old.answer ? isOpenApproval(old) : !hasExpired(old));
    const same = all.find((old) => old.key === question.key && open(old));
    for (const old of all) {
      const replaced = old !== same && old.command === question.command && !old.answer;
      if (replaced || (!open(old) && !awaited.has(old.id))) remove(fileOf(old.id));
    }
    const id = same?.id ?? shortId();
    const run = question.run ?? (awaited.has(id) ? same?.run : undefined);
    const request: Request = { version: 1, id, time: new Date().toISOString(), ...question, run, answer: same?.answer };
    // Announced first: whoever notices the file then finds its waiter.
    const leave = announce("waiter", id);
    writeRecord(fileOf(id), request);
    return { request, joined: awaited.has(id), leave };
  });
}

/** What the choice would allow beyond this one command. */
export function grantedBy(
  choice: Choice,
  { grants, grantable, pattern }: Pick<Question, "grants" | "grantable" | "pattern">,
): Grant[] {
  if (choice === "branch") return grants?.branch ?? [];
  return choice === "session" ? (grants?.session ?? (grantable ? [{ pattern }] : [])) : [];
}

/**
 * False if it was answered or withdrawn first. `asker` is given for an answer on a waiting command's own channel: the
 * approval then goes to that command and an `a` to its session, whoever else has joined the request.
 */
export function answerRequest(id: string, answer: GivenAnswer, asker?: Pick<Question, "session">): boolean {
  const claimed = asker !== undefined;
  return locked(() => {
    const request = findRequest(id);
    if (!request || request.answer) return false;
    const granted = grantedBy(answer.choice, request);
    const session = granted.length > 0 ? (asker ?? request).session : undefined;
    const choice = answer.choice === "deny" ? "deny" : session ? "session" : "once";
    writeRecord(fileOf(id), { ...request, answer: { ...answer, choice, time: new Date().toISOString(), claimed } });
    if (session) grant(session, granted);
    return true;
  });
}

/** Uses up an approval. Of several that try, one gets true. */
export function claimApproval(id: string): boolean {
  return locked(() => {
    const request = findRequest(id);
    if (!request || !isOpenApproval(request)) return false;
    writeRecord(fileOf(id), { ...request, answer: { ...request.answer, claimed: true } });
    return true;
  });
}

export function withdrawRequests(key: string): void {
  locked(() => {
    for (const request of allRequests()) if (request.key === key) remove(fileOf(request.id));
  });
}

/** What `pending --json` and `notify.command` get. */
export function publicView({ id, binary, args, pattern, cwd, time, agent, context, operations }: Request): object {
  return { id, binary, args, pattern, cwd, time, agent, context, operations };
}
