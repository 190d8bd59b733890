/** The queue: one file for each question. Every change happens under one lock, so the first answer wins. */

import * as v from "valibot";
import { record } from "../audit/write";
import { attempt, errorText } from "../os/errors";
import { remove } from "../os/files";
import { type Release, withLock } from "../os/lock";
import { isPresent } from "../os/quick-files";
import { RecordSchema } from "../recognise/record";
import { tryConfig } from "../settings/config";
import { inHome } from "../state/home";
import { announce, present, roughCount, shortId } from "../state/presence";
import { readRecord, readRecords, writeRecord } from "../state/records";
import { type Grant, GrantSchema, grant, SessionSchema } from "../state/sessions";
import { idsOnPhone, withdrawFromPhone } from "./phone/notes";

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
  /** What `tollgate exec` was given, if the command came that way. */
  program: v.optional(v.string()),
  /** The very file that would have run. */
  real: v.optional(v.string()),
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
/** A clock may be set back by so much without voiding what was just written. */
const SLACK_MS = 10_000;

export function requestsDirectory(): string {
  return inHome("requests");
}

function fileOf(id: string): string {
  return `${requestsDirectory()}/${id}.json`;
}

function drop(id: string): void {
  remove(fileOf(id));
  withdrawFromPhone(id);
}

function locked<T>(action: () => T): T {
  return withLock(inHome("locks", "requests"), action);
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

function hasExpired({ id, time, answer }: Request): boolean {
  const age = Date.now() - Date.parse(answer?.time ?? time);
  const isFresh = age > -SLACK_MS && age < (answer ? HOUR_MS : 24 * HOUR_MS);
  return !isFresh && (answer !== undefined || !isAwaited(id));
}

function allRequests(mayMatter?: (text: string) => boolean): Request[] {
  return readRecords(RequestSchema, requestsDirectory(), mayMatter).map(([, request]) => request);
}

function mayBeAnswered(text: string): boolean {
  return text.includes('"answer"');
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
  return allRequests(mayBeAnswered).filter(isOpenApproval);
}

/** For `revoke`. Gives those that it dropped. */
export function dropApprovals(): Request[] {
  return locked(() => {
    const dropped = openApprovals();
    for (const { id } of dropped) drop(id);
    // A tap that lies on the server is an approval too.
    for (const id of idsOnPhone()) if (!isAwaited(id)) withdrawFromPhone(id);
    return dropped;
  });
}

interface Place {
  request: Request;
  /** Another command already waits for it. */
  joined: boolean;
  /** About how many commands were waiting before this one. */
  ahead: number;
  /** Ends the waiting, and gives the request as it then stood. */
  leave(): Request | undefined;
}

/** Joins the open request for this very command, or makes one. */
export function enqueue(question: Question): Place {
  const { key, command } = question;
  return locked(() => {
    const time = new Date().toISOString();
    // Today's open requests for other commands can be neither joined nor swept.
    const today = `"time":"${time.slice(0, 10)}`;
    const all = allRequests(
      (text) => text.includes(key) || text.includes(command) || mayBeAnswered(text) || !text.includes(today),
    );
    const open = (old: Request): boolean => (old.answer ? isOpenApproval(old) : !hasExpired(old));
    const same = all.find((old) => old.key === key && open(old));
    for (const old of all) {
      const replaced = old !== same && old.command === command && !old.answer;
      if (replaced || (!open(old) && !isAwaited(old.id))) drop(old.id);
    }
    const id = same?.id ?? shortId();
    const joined = same !== undefined && isAwaited(id);
    const run = question.run ?? (joined ? same.run : undefined);
    const request: Request = { version: 1, id, time, ...question, run, answer: same?.answer };
    // Announced first: whoever notices the file then finds its waiter.
    let release: Release | undefined = announce("waiter", id);
    const leave = (): Request | undefined => {
      release?.();
      release = undefined;
      return findRequest(id);
    };
    writeRecord(fileOf(id), request);
    return { request, joined, ahead: roughCount("waiter") - 1, leave };
  });
}

/** Why a request that a command waits for can no longer let it run. */
export function whyGone({ id, key, command }: Request): string {
  if (!isPresent(requestsDirectory())) return `${requestsDirectory()} was deleted while the question waited`;
  try {
    const own = readRecord(RequestSchema, fileOf(id));
    if (own && hasExpired(own)) return "its answer is over an hour old, or dated in the future";
    const isTaken = allRequests().some((other) => other.command === command || other.key === key);
    return isTaken
      ? "another run of the same command took over its request"
      : `its request ${fileOf(id)} was withdrawn or deleted while the question waited`;
  } catch (error) {
    return errorText(error);
  }
}

/** A command that waits logs its own refusal. */
function logLateRefusal(
  { binary, args, pattern, cwd, operations = [], session, agent }: Request,
  { channel, reason }: GivenAnswer,
): void {
  const { fault, config } = tryConfig();
  const who = { channel, session: session?.id, agent };
  record(
    { binary, args, pattern, decision: "denied", cwd, operations, ...who, reason },
    fault ? undefined : config.audit,
  );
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
    // An `a` that a rule keeps from granting is still logged as what it was.
    const isLasting = granted.length > 0 || (answer.choice !== "once" && request.grants !== undefined);
    const session = isLasting ? (asker ?? request).session : undefined;
    const choice = answer.choice === "deny" ? "deny" : session ? "session" : "once";
    writeRecord(fileOf(id), { ...request, answer: { ...answer, choice, time: new Date().toISOString(), claimed } });
    if (session && granted.length > 0) grant(session, granted);
    withdrawFromPhone(id);
    if (choice === "deny" && !isAwaited(id)) logLateRefusal(request, answer);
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
    for (const request of allRequests((text) => text.includes(key))) if (request.key === key) drop(request.id);
  });
}

/** What `pending --json` and `notify.command` get. */
export function publicView({ id, binary, args, pattern, cwd, time, agent, context, operations }: Request): object {
  return { id, binary, args, pattern, cwd, time, agent, context, operations };
}
