/** What the remote-tracking branches say about a remote. */
import { HEADS } from "../recognise/tools/git/refs";
import type { Push, RemoteRefs } from "../recognise/vocabulary";
import { type Git, linesOf } from "./git";

/** The remote's branches as of the last fetch. */
export function lastFetch({ remote }: Push, git: Git): RemoteRefs {
  const prefix = `refs/remotes/${remote?.name}/`;
  const lines = remote?.name
    ? linesOf(git(["for-each-ref", "--format=%(refname) %(objectname) %(symref)", prefix]))
    : [];
  const rows = lines.map((line) => line.replace(prefix, HEADS).split(" ")).filter(([, , symref]) => !symref);
  const head = remote?.defaultBranch && HEADS + remote.defaultBranch;
  return { tips: new Map(rows.map(([ref = "", id = ""]) => [ref, id])), head };
}

/** The names that the default branch may have, without `refs/heads/`. */
export function defaultBranches({ remote }: Push): string[] {
  const known = remote?.head?.replace(HEADS, "") ?? remote?.defaultBranch;
  return known ? [known] : ["main", "master"];
}

/** The remote-tracking refs of the default branch, for a range about `ref`. There are none if `ref` is that branch. */
export function defaultBranchBeside(ref: string, push: Push): string[] {
  const names = defaultBranches(push);
  if (names.some((name) => HEADS + name === ref)) return [];
  return names.map((name) => `refs/remotes/${push.remote?.name ?? "origin"}/${name}`);
}

/** Where a ref has stood, newest first, and whether a push from here put it there. Undefined if there is no such ref. */
export function reflogOf(ref: string, git: Git): { id: string; byPush: boolean }[] | undefined {
  const output = git(["reflog", "show", "--no-show-signature", "--format=%H %gs", ref, "--"]);
  if (output === undefined) return undefined;
  return linesOf(output).map((line) => ({ id: line.replace(/ .*/, ""), byPush: line.endsWith(" update by push") }));
}
