/** What holds for one shell session: a pause, and the patterns that were answered with `a`. */
import * as v from "valibot";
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

const StateSchema = v.object({
  version: v.literal(1),
  session: SessionSchema,
  pids: v.string(),
  changed: v.number(),
  paused: v.boolean(),
  grants: v.array(v.string()),
});

export type SessionState = Pick<v.InferOutput<typeof StateSchema>, "paused" | "grants">;

/** Nothing tells when an agent without a terminal has ended. */
const AGENT_SESSION_MS = 30 * 24 * 3600 * 1000;

function fileOf(session: Session): string {
  return inHome("sessions", `${sha256(session.id).slice(0, 24)}.json`);
}

export function sessionState(session: Session | undefined): SessionState {
  return (session && readRecord(StateSchema, fileOf(session))) ?? { paused: false, grants: [] };
}

export function dropEndedSessions(): void {
  for (const [path, { session, pids, changed, paused }] of readRecords(StateSchema, inHome("sessions"))) {
    const abandoned = session.id.startsWith("agent:") && !paused && Date.now() - changed > AGENT_SESSION_MS;
    if (abandoned || (session.leader && hasEnded(session.leader, pids))) remove(path);
  }
}

function update(session: Session, change: (state: SessionState) => Partial<SessionState>): void {
  withLock(inHome("locks", "sessions"), () => {
    dropEndedSessions();
    const state = sessionState(session);
    writeRecord(fileOf(session), {
      ...state,
      version: 1,
      session,
      pids: pidSpace(),
      changed: Date.now(),
      ...change(state),
    });
  });
}

export function pause(session: Session): void {
  update(session, () => ({ paused: true }));
}

export function grant(session: Session, pattern: string): void {
  update(session, ({ grants }) => ({ grants: [...new Set([...grants, pattern])] }));
}

export function resume(session: Session): void {
  remove(fileOf(session));
  dropEndedSessions();
}
