/**
 * Two pushes at once can each rely on a branch that the other one removes. So each says which branches it may overwrite
 * before it looks at the remote, and neither relies on a branch that the other has named.
 */
import { attempt } from "../os/errors";
import { sha256 } from "../os/text";
import { remoteIdentity } from "../policy/remote";
import { HEADS } from "../recognise/tools/git/refs";
import { ANY_REF } from "../recognise/tools/git/refspecs";
import type { Push } from "../recognise/vocabulary";
import { announce, present } from "../state/presence";

/** A push to more branches than this is announced as one to all of them. */
const MOST_NAMED = 20;

/**
 * Announces the push until this process ends. Gives a test of whether another push on this machine may be overwriting a
 * branch, or undefined if the home cannot be written.
 */
export function announceOverwrites(push: Push, url: string): ((ref: string) => boolean) | undefined {
  const keyOf = (ref: string): string => sha256(`${remoteIdentity(url)} ${ref}`).slice(0, 16);
  const branches = push.destinations?.filter((ref) => ref.startsWith(HEADS) || ref === ANY_REF) ?? [];
  const isBroad = branches.length > MOST_NAMED || branches.some((ref) => ref.includes("*"));
  const announced = push.pattern === "git-push" ? [] : isBroad ? [ANY_REF] : branches;
  return attempt(() => {
    for (const ref of announced) announce("push", keyOf(ref));
    const others = new Set(present("push").flatMap(({ id, pid }) => (pid === process.pid ? [] : [id])));
    if (others.size === 0) return () => false;
    return others.has(keyOf(ANY_REF)) ? () => true : (ref: string) => others.has(keyOf(ref));
  });
}
