/** What it takes to put a logged push back. Pure. */
import type { RemoteRefs } from "../recognise/vocabulary";
import type { RefChange } from "./logged-push";

/** A ref that stands where the push left it, and whose old place is known. */
export type Restorable = RefChange & { old: string | null };

export interface UndoPlan {
  restore: Restorable[];
  /** They are where they were: the push never landed, or was undone already. */
  unchanged: RefChange[];
  /** They are neither where they were nor where the push would have left them. */
  moved: RefChange[];
  /** Nobody noted where they were. */
  unknown: RefChange[];
}

/** Without `now`, every ref is taken to stand where the push left it. The lease finds out if one does not. */
export function planUndo(changes: readonly RefChange[], now: RemoteRefs | undefined): UndoPlan {
  const kindOf = (change: RefChange): keyof UndoPlan => {
    const tip = now ? (now.tips.get(change.ref) ?? null) : change.new;
    if (tip === change.old) return "unchanged";
    if (change.old === undefined) return "unknown";
    return tip === change.new ? "restore" : "moved";
  };
  return { restore: [], unchanged: [], moved: [], unknown: [], ...Object.groupBy(changes, kindOf) } as UndoPlan;
}

/** The push that puts the refs back, and nothing else whatever the config says. */
export function undoArguments(target: string, refs: readonly Restorable[]): string[] {
  const leases = refs.map(({ ref, new: expected }) => `--force-with-lease=${ref}:${expected ?? ""}`);
  const refspecs = refs.map(({ ref, old }) => `${old ?? ""}:${ref}`);
  const noMirror = /^[\w.-]+$/.test(target) ? ["-c", `remote.${target}.mirror=false`] : [];
  return [
    ...noMirror,
    "push",
    "--no-follow-tags",
    "--recurse-submodules=no",
    "--no-force-if-includes",
    ...leases,
    "--",
    target,
    ...refspecs,
  ];
}
