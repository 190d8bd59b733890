import type { RefUpdate } from "../../vocabulary";
import type { Context } from "./invocation";
import type { PushArguments } from "./push";
import { findRef, HEADS, type Ref, type Refs, readAnnotatedTags, readObjects, shortName, TAGS } from "./refs";
import { ANY_REF, type Refspec, throughGlob } from "./refspecs";

/** What a part of a push writes. */
export interface Writes {
  destinations: readonly string[];
  updates: readonly RefUpdate[];
}

const ANYTHING: Writes = { destinations: [ANY_REF], updates: [] };

/** Every ref that it writes is among its `updates`, or follows from one of its globs. */
export function isListed({ destinations, updates }: Writes): boolean {
  return updates.length > 0 || destinations.every((ref) => ref !== ANY_REF && ref.includes("*"));
}

export function writesOf(
  refspecs: readonly Refspec[],
  push: PushArguments,
  remote: string,
  refs: Refs | undefined,
  context: Context,
): Writes[] {
  if (!refs || refspecs.length === 0) return [ANYTHING];
  const local = (source: string) => findRef(source, refs) ?? (source === "HEAD" ? refs.current : undefined);
  const expressions = refspecs
    .map(({ source }) => source)
    .filter((source) => source && !source.includes("*") && !local(source));
  const objects = readObjects(expressions, context);
  if (!objects) return [ANYTHING];

  return refspecs.map((refspec): Writes => {
    const { source } = refspec;
    const force = refspec.force || !!push.force || !!push.lease;
    if (source.includes("*")) return globWrites({ ...refspec, force }, refs);
    const ref = local(source);
    const commit = ref?.object ?? objects.get(source);
    // git may know a name that is no listed ref, such as `head` on a disk that ignores case.
    if (!ref && commit && !refspec.destination) return ANYTHING;
    // A lease that expects the remote-tracking branch cannot move a tag, which has none.
    const movesTags = !ref || refspec.force || !!push.force || push.lease === "pinned";
    const destinations = qualify(refspec.destination ?? ref?.target ?? source, ref, movesTags, remote, refs);
    const destination = destinations[0] as string;
    if (!source) return { destinations, updates: [{ destination, force }] };
    return {
      destinations,
      updates: commit ? [{ source: ref ? shortName(ref.name) : source, commit, destination, force }] : [],
    };
  });
}

function globWrites({ source, destination = source, force }: Refspec, refs: Refs): Writes {
  const updates = [...refs.byName.values()].flatMap(({ name, object }) => {
    const target = throughGlob(name, source, destination);
    return target ? { source: shortName(name), commit: object, destination: target, force } : [];
  });
  return { destinations: [destination.startsWith("refs/") ? destination : ANY_REF], updates };
}

/**
 * The full names that a destination may have, the likeliest first. git takes whichever ref of that name the remote
 * has, and only otherwise makes one of the source's kind.
 */
function qualify(name: string, source: Ref | undefined, movesTags: boolean, remote: string, refs: Refs): string[] {
  if (name.startsWith("refs/")) return [name];
  const [branch, tag, other] = [HEADS + name, TAGS + name, `refs/${name}`];
  const isBranch = refs.byName.has(`refs/remotes/${remote}/${name}`);
  const isTag = source?.target.startsWith(TAGS) ? !isBranch : movesTags && refs.byName.has(tag);
  const halfQualified = /^(heads|tags|remotes|notes)\//.test(name) || refs.byName.has(other);
  return [
    ...(halfQualified ? [other] : []),
    ...(isTag ? [tag, branch] : movesTags && !isBranch ? [branch, tag] : [branch]),
  ];
}

/** Any annotated tag that the remote lacks may follow, and which it lacks is not known here. */
export function followingTags(updates: readonly RefUpdate[], context: Context): Writes {
  const tags = readAnnotatedTags(context);
  const tips = new Set(updates.map(({ commit }) => commit));
  const named = new Set(updates.map(({ destination }) => destination));
  return {
    destinations: tags?.length === 0 ? [] : [`${TAGS}*`],
    updates: (tags ?? [])
      .filter(({ name, commit }) => tips.has(commit) && !named.has(name))
      .map(({ name, object }) => ({ source: shortName(name), commit: object, destination: name, force: false })),
  };
}
