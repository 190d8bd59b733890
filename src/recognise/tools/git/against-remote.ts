/** What a push changes, once the remote has said what it has. */

import type { Push, RefUpdate, RemoteRefs } from "../../vocabulary";
import { placeOf } from "./config";
import type { Writes } from "./destinations";
import type { Context } from "./invocation";
import { readAnnotatedTags, shortName } from "./refs";
import { ANY_REF, type Refspec, throughGlob } from "./refspecs";

interface Plan {
  /** `writes` has one element for each of these. */
  refspecs: readonly Refspec[];
  writes: readonly Writes[];
  /** A matching refspec takes every branch, as with `--all`. */
  everyBranch: boolean;
  prunes: boolean;
  /** It deletes every ref that it does not send, whatever the refspecs say. */
  mirror: boolean;
  followsTags: boolean;
}

/** Of the names that a short destination may have, git takes the one that the remote has. */
function resolved({ destinations, updates }: Writes, { tips }: RemoteRefs): RefUpdate[] {
  const existing = destinations.find((ref) => tips.has(ref));
  return updates.map((update) => ({ ...update, destination: existing ?? update.destination }));
}

function pruned(globs: readonly string[], sent: readonly RefUpdate[], { tips }: RemoteRefs): RefUpdate[] {
  const kept = new Set(sent.map(({ destination }) => destination));
  return [...tips.keys()]
    .filter((ref) => !kept.has(ref) && globs.some((glob) => throughGlob(ref, glob, glob)))
    .map((destination) => ({ destination, force: true }));
}

/** The annotated tags that the remote lacks, on commits that it has or gets. */
function followingTags(sent: readonly RefUpdate[], { tips }: RemoteRefs, context: Context): RefUpdate[] {
  const named = new Set(sent.map(({ destination }) => destination));
  const missing = readAnnotatedTags(context)?.filter(({ name }) => !tips.has(name) && !named.has(name)) ?? [];
  if (missing.length === 0) return [];
  const present = [...tips.values(), ...sent.flatMap(({ commit }) => commit ?? [])];
  const input = [...missing.map(({ commit }) => commit), ...present.map((id) => `^${id}`)].join("\n");
  const place = { ...placeOf(context), input };
  const beyond = context.world.git([...place.options, "rev-list", "--ignore-missing", "--stdin"], place)?.stdout ?? "";
  const unreached = new Set(beyond.split("\n"));
  return missing
    .filter(({ commit }) => !unreached.has(commit))
    .map(({ name, object }) => ({ source: shortName(name), commit: object, destination: name, force: false }));
}

export function againstRemote(
  plan: Plan,
  remote: RemoteRefs,
  context: Context,
): Pick<Push, "destinations" | "updates"> {
  const globs: string[] = [];
  const named = plan.refspecs.flatMap(({ source, matching }, index) => {
    const writes = plan.writes[index] as Writes;
    if (!source.includes("*")) return resolved(writes, remote);
    globs.push(...writes.destinations);
    return writes.updates.filter(({ destination }) => !matching || plan.everyBranch || remote.tips.has(destination));
  });
  const all = [
    ...named,
    ...(plan.prunes || plan.mirror ? pruned(plan.mirror ? [ANY_REF] : globs, named, remote) : []),
    ...(plan.followsTags ? followingTags(named, remote, context) : []),
  ];
  return {
    // A glob stays, so that a rule means the same with and without a look at the remote.
    destinations: [...new Set([...globs, ...all.map(({ destination }) => destination)])],
    updates: all
      .map((update) => ({ ...update, old: remote.tips.get(update.destination) ?? null }))
      .filter(({ old, commit = null }) => old !== commit),
  };
}
