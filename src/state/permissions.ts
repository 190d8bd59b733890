/** A person's yes: what it covers, and how long it lasts. Each is one file in `permissions/<lifetime>/`. */

import * as v from "valibot";
import { remove } from "../os/files";
import { withLock } from "../os/lock";
import { hasEnded, type ProcessInfo, pidSpace } from "../os/processes";
import { inHome } from "./home";
import { readRecords, writeRecord } from "./records";

const texts = v.optional(v.array(v.string()));

/** What a broad yes leaves out. A `final-step` is a merge, or the publication of a package. */
const EXCEPTIONS = ["prompt-rule", "protected-target", "protected-branch", "final-step"] as const;

/** Which operations a permission covers. Each key that is present narrows it, so a key that is not known is damage. */
export const ScopeSchema = v.strictObject({
  /** A glob over pattern ids. */
  pattern: v.string(),
  /** Further patterns that the same operation may have. */
  also: texts,
  /** It covers --force-with-lease, but not a plain --force. */
  lease: v.optional(v.boolean()),
  /** An empty list stands for a target that cannot be told. */
  targets: texts,
  /** Globs over full ref names. */
  refs: texts,
  repository: v.optional(v.string()),
  /** A glob over the command's words, joined by spaces. */
  words: v.optional(v.string()),
  /** The hash of everything that one operation does. */
  effect: v.optional(v.string()),
  /** The harm that the person saw. No other harm is covered. */
  harms: texts,
  except: v.optional(v.array(v.picklist(EXCEPTIONS))),
  /** The protected targets and branches that the person saw. `except` does not leave these out. */
  shown: texts,
  /** The operation is part of a command that has been judged and logged already, so it is neither again. */
  judged: v.optional(v.boolean()),
});

export const SessionSchema = v.object({
  id: v.string(),
  leader: v.optional(v.object({ pid: v.number(), started: v.string() })),
});

const LifetimeSchema = v.variant("kind", [
  v.object({
    kind: v.literal("once"),
    /** The request that was approved. Any run of the same command can use the permission up. */
    request: v.optional(v.string()),
    /** The hash of a secret that only one call of an agent carries. Only that call can use the permission up. */
    proof: v.optional(v.string()),
  }),
  // The commands below this process find the permission by their ancestry, so no variable can forge it.
  v.object({
    kind: v.literal("command"),
    pid: v.number(),
    started: v.string(),
    /** The patterns of what the command does itself, and not through a script or another program. */
    own: texts,
    /** The id of its log entry. */
    entry: v.optional(v.string()),
  }),
  v.object({ kind: v.literal("session"), session: SessionSchema }),
]);

const PermissionSchema = v.object({
  version: v.literal(1),
  id: v.pipe(v.string(), v.uuid()),
  time: v.pipe(v.string(), v.isoTimestamp()),
  /** The pid namespace in which the lifetime's process can be looked up. */
  pids: v.string(),
  lifetime: LifetimeSchema,
  scopes: v.array(ScopeSchema),
});

export type Scope = v.InferOutput<typeof ScopeSchema>;
export type Lifetime = v.InferOutput<typeof LifetimeSchema>;
type Kind = Lifetime["kind"];
export type Permission<K extends Kind = Kind> = v.InferOutput<typeof PermissionSchema> & { lifetime: { kind: K } };

export const HOUR_MS = 3600 * 1000;
/** An approval is for a retry that comes soon, while an agent's dialog may stay open overnight. */
const ONCE_MS = { approval: HOUR_MS, dialog: 24 * HOUR_MS };
/** Nothing tells when an agent without a terminal has ended. */
const AGENT_SESSION_MS = 30 * 24 * HOUR_MS;
/** A clock may be set back by so much without voiding what was just written. */
export const CLOCK_SLACK_MS = 10_000;

function fileOf({ id, lifetime }: Pick<Permission, "id" | "lifetime">): string {
  return inHome("permissions", lifetime.kind, `${id}.json`);
}

/** A damaged file is left out, which only costs another question. */
function stored<K extends Kind>(kind: K): Permission<K>[] {
  const all = readRecords(PermissionSchema, inHome("permissions", kind)).map(([, permission]) => permission);
  return all.filter((permission): permission is Permission<K> => permission.lifetime.kind === kind);
}

function hasExpired({ lifetime, time, pids }: Permission): boolean {
  const age = Date.now() - Date.parse(time);
  if (lifetime.kind === "once") return age < -CLOCK_SLACK_MS || age >= ONCE_MS[lifetime.proof ? "dialog" : "approval"];
  if (lifetime.kind === "command") return hasEnded(lifetime, pids);
  const { id, leader } = lifetime.session;
  return leader ? hasEnded(leader, pids) : id.startsWith("agent:") && age > AGENT_SESSION_MS;
}

/** Those of one lifetime that still hold. */
export function livePermissions<K extends Kind>(kind: K): Permission<K>[] {
  return stored(kind).filter((permission) => !hasExpired(permission));
}

/** Those of this process and of its ancestors, nearest first. */
export function permissionsAbove(lineage: readonly ProcessInfo[]): Permission<"command">[] {
  const all = stored("command");
  return lineage.flatMap(({ pid, started }) =>
    all.filter(({ lifetime }) => lifetime.pid === pid && lifetime.started === started),
  );
}

export function permissionsOfSession(id: string): Permission<"session">[] {
  return stored("session").filter(({ lifetime }) => lifetime.session.id === id);
}

export function withdrawPermission(permission: Permission): void {
  remove(fileOf(permission));
}

export function givePermission(lifetime: Lifetime, scopes: readonly Scope[]): void {
  stored(lifetime.kind).filter(hasExpired).forEach(withdrawPermission);
  const id = crypto.randomUUID();
  const time = new Date().toISOString();
  writeRecord(fileOf({ id, lifetime }), { version: 1, id, time, pids: pidSpace(), lifetime, scopes });
}

/** Uses up the permission that `isWanted` picks. Of several processes that try, only one gets it. */
export function useOnce(isWanted: (permission: Permission<"once">) => boolean): Permission<"once"> | undefined {
  return withLock(inHome("locks", "permissions"), () => {
    const permission = livePermissions("once").find(isWanted);
    if (permission) withdrawPermission(permission);
    return permission;
  });
}

/** The ids of the log entries whose commands are still running. */
export function runningEntries(): Set<string | undefined> {
  return new Set(livePermissions("command").map(({ lifetime }) => lifetime.entry));
}
