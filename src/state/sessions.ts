/** What holds for one shell session: a pause, and the grants that were given with `a` or `b`. */

import * as v from "valibot";
import { attempt } from "../os/errors";
import { remove } from "../os/files";
import { withLock } from "../os/lock";
import { hasEnded, pidSpace } from "../os/processes";
import { sha256 } from "../os/text";
import type { Session } from "./ancestry";
import { inHome } from "./home";
import {
  livePermissions,
  permissionsOfSession,
  type Scope,
  ScopeSchema,
  SessionSchema,
  withdrawPermission,
} from "./permissions";
import { readRecord, readRecords, writeRecord } from "./records";

const StateSchema = v.object({
  version: v.literal(1),
  session: SessionSchema,
  pids: v.string(),
  paused: v.boolean(),
  /** Version 0.1.0 kept its grants here, as bare patterns. */
  grants: v.optional(v.array(v.string())),
  /** Version 0.2.0 kept its grants here. */
  scoped: v.optional(v.array(v.object({ ...ScopeSchema.entries, remotes: v.optional(v.array(v.string())) }))),
});

type StoredState = v.InferOutput<typeof StateSchema>;

export interface SessionState {
  paused: boolean;
  grants: Scope[];
}

function fileOf(session: Session): string {
  return inHome("sessions", `${sha256(session.id).slice(0, 24)}.json`);
}

function storedStates(): [path: string, state: StoredState][] {
  return readRecords(StateSchema, inHome("sessions"));
}

function grantsOfEarlierVersions({ grants = [], scoped = [] }: Partial<StoredState>): Scope[] {
  const all: typeof scoped = [...grants.map((pattern) => ({ pattern, also: ["*"] })), ...scoped];
  return all.map(({ remotes, ...scope }) =>
    remotes ? { ...scope, targets: remotes } : { ...scope, except: ["prompt-rule", "protected-target"] },
  );
}

export function sessionState(session: Session | undefined): SessionState {
  if (!session) return { paused: false, grants: [] };
  const state = readRecord(StateSchema, fileOf(session));
  const given = permissionsOfSession(session.id).flatMap(({ scopes }) => scopes);
  const grants = [...grantsOfEarlierVersions(state ?? {}), ...given];
  const distinct = new Map(grants.map((scope) => [JSON.stringify(scope), scope]));
  return { paused: state?.paused ?? false, grants: [...distinct.values()] };
}

function dropEndedSessions(): void {
  for (const [path, { session, pids }] of storedStates()) {
    if (session.leader && hasEnded(session.leader, pids)) remove(path);
  }
}

export function pause(session: Session): void {
  withLock(inHome("locks", "sessions"), () => {
    dropEndedSessions();
    const before = readRecord(StateSchema, fileOf(session));
    writeRecord(fileOf(session), { ...before, version: 1, session, pids: pidSpace(), paused: true });
  });
}

/** Ends the pause, and drops the session's grants. */
export function resume(session: Session): void {
  remove(fileOf(session));
  permissionsOfSession(session.id).forEach(withdrawPermission);
  dropEndedSessions();
}

/** The live sessions that have a grant. */
export function sessionsWithGrants(): { session: Session; grants: Scope[] }[] {
  // `status` also works where the home is read-only.
  attempt(dropEndedSessions);
  const holders = [
    ...storedStates().map(([, state]) => state),
    ...livePermissions("session").map(({ lifetime }) => lifetime),
  ];
  const sessions = [...new Map(holders.map(({ session }) => [session.id, session])).values()];
  return sessions.map((session) => ({ session, ...sessionState(session) })).filter(({ grants }) => grants.length > 0);
}

/** Drops the grants of all sessions, and gives how many there were. Pauses stay. */
export function revokeGrants(): number {
  return withLock(inHome("locks", "sessions"), () => {
    const count = sessionsWithGrants().flatMap(({ grants }) => grants).length;
    livePermissions("session").forEach(withdrawPermission);
    for (const [path, state] of storedStates()) {
      if (state.paused) writeRecord(path, { ...state, grants: undefined, scoped: undefined });
      else remove(path);
    }
    return count;
  });
}
