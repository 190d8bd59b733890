/** What holds for one shell session: a pause, and what was answered with `a` or `b`. */

import * as v from "valibot";
import { attempt } from "../os/errors";
import { remove } from "../os/files";
import { withLock } from "../os/lock";
import { hasEnded, pidSpace } from "../os/processes";
import { sha256 } from "../os/text";
import type { Session } from "./ancestry";
import { inHome } from "./home";
import { readRecord, readRecords, writeRecord } from "./records";

export const SessionSchema = v.object({
  id: v.string(),
  leader: v.optional(v.object({ pid: v.number(), started: v.string() })),
});

/** Leave for a pattern, which holds only within the limits that it has. */
export const GrantSchema = v.object({
  pattern: v.string(),
  /** Further patterns that the same command may have. */
  also: v.optional(v.array(v.string())),
  lease: v.optional(v.boolean()),
  refs: v.optional(v.array(v.string())),
  /** As `remoteIdentity` writes them. */
  remotes: v.optional(v.array(v.string())),
  repository: v.optional(v.string()),
});

export type Grant = v.InferOutput<typeof GrantSchema>;

const StateSchema = v.object({
  version: v.literal(1),
  session: SessionSchema,
  pids: v.string(),
  changed: v.number(),
  paused: v.boolean(),
  /** Bare patterns, which is all that the first release writes or can read here. */
  grants: v.array(v.string()),
  scoped: v.optional(v.array(GrantSchema), []),
});

export interface SessionState {
  paused: boolean;
  grants: Grant[];
}

/** Nothing tells when an agent without a terminal has ended. */
const AGENT_SESSION_MS = 30 * 24 * 3600 * 1000;

function fileOf(session: Session): string {
  return inHome("sessions", `${sha256(session.id).slice(0, 24)}.json`);
}

export function sessionState(session: Session | undefined): SessionState {
  const { paused = false, grants = [], scoped = [] } = (session && readRecord(StateSchema, fileOf(session))) ?? {};
  return { paused, grants: [...grants.map((pattern) => ({ pattern, also: ["*"] })), ...scoped] };
}

function dropEndedSessions(): void {
  for (const [path, { session, pids, changed, paused }] of readRecords(StateSchema, inHome("sessions"))) {
    const abandoned = session.id.startsWith("agent:") && !paused && Date.now() - changed > AGENT_SESSION_MS;
    if (abandoned || (session.leader && hasEnded(session.leader, pids))) remove(path);
  }
}

function update(session: Session, change: (state: SessionState) => Partial<SessionState>): void {
  withLock(inHome("locks", "sessions"), () => {
    dropEndedSessions();
    const before = sessionState(session);
    const { paused, grants: scoped } = { ...before, ...change(before) };
    const record = { version: 1, session, pids: pidSpace(), changed: Date.now(), paused, grants: [], scoped };
    writeRecord(fileOf(session), record);
  });
}

export function pause(session: Session): void {
  update(session, () => ({ paused: true }));
}

export function grant(session: Session, added: readonly Grant[]): void {
  const unique = (all: Grant[]): Grant[] => [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
  update(session, ({ grants }) => ({ grants: unique([...grants, ...added]) }));
}

export function resume(session: Session): void {
  remove(fileOf(session));
  dropEndedSessions();
}

/** The live sessions that have a grant. */
export function sessionsWithGrants(): { session: Session; grants: Grant[] }[] {
  attempt(dropEndedSessions);
  const all = readRecords(StateSchema, inHome("sessions")).map(([, { session }]) => ({
    session,
    ...sessionState(session),
  }));
  return all.filter(({ grants }) => grants.length > 0);
}

/** Pauses stay. Gives how many there were. */
export function revokeGrants(): number {
  return withLock(inHome("locks", "sessions"), () => {
    dropEndedSessions();
    return readRecords(StateSchema, inHome("sessions")).reduce((count, [path, record]) => {
      if (record.paused) writeRecord(path, { ...record, grants: [], scoped: [] });
      else remove(path);
      return count + record.grants.length + record.scoped.length;
    }, 0);
  });
}
