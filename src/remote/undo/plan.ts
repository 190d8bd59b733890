/** What it takes to put the refs of a push back. Pure. */
import type { RemoteRefs } from "../../recognise/vocabulary";
import type { SentRef } from "../results";

export interface UndoPlan {
  /** These refs stand where the push left them. */
  restore: SentRef[];
  /** These stand where they stood before the push, which never changed them or has been undone. */
  unchanged: SentRef[];
  /** These have changed again since. */
  moved: SentRef[];
}

/** Without `now`, every ref is taken to stand where the push left it. The lease finds out if one does not. */
export function planUndo(changes: readonly SentRef[], now: RemoteRefs | undefined): UndoPlan {
  const kindOf = (change: SentRef): keyof UndoPlan => {
    const tip = now ? (now.tips.get(change.ref) ?? null) : change.new;
    if (tip === change.old) return "unchanged";
    return tip === change.new ? "restore" : "moved";
  };
  return { restore: [], unchanged: [], moved: [], ...Object.groupBy(changes, kindOf) };
}

/** The push that puts all of the refs back or none, and does nothing else whatever the config says. */
export function undoArguments(target: string, refs: readonly SentRef[]): string[] {
  const leases = refs.map(({ ref, new: expected }) => `--force-with-lease=${ref}:${expected ?? ""}`);
  const refspecs = refs.map(({ ref, old }) => `${old ?? ""}:${ref}`);
  const noMirror = /^[\w.-]+$/.test(target) ? ["-c", `remote.${target}.mirror=false`] : [];
  return [
    ...noMirror,
    "push",
    "--no-follow-tags",
    "--recurse-submodules=no",
    "--no-force-if-includes",
    ...(refs.length > 1 ? ["--atomic"] : []),
    ...leases,
    "--",
    target,
    ...refspecs,
  ];
}
