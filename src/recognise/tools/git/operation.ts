import type { Operation, Push, RefUpdate } from "../../vocabulary";
import { againstRemote } from "./against-remote";
import { type Config, isEnabled, placeOf, values } from "./config";
import { followingTags, isListed, writesOf } from "./destinations";
import { hookedCommand } from "./hooked";
import { type Context, directoryOf } from "./invocation";
import type { PushArguments } from "./push";
import { HEADS, type Refs, readRefs } from "./refs";
import type { Refspec } from "./refspecs";
import { ANY_REF, isMirror, refspecsOf, trackingRef } from "./refspecs";
import { isRefusedByGit } from "./refused";
import { absolute, describeRemote, isOwnRemote, pushTargets, pushUrls } from "./remote";

const SETS_CONFIG: readonly string[] = ["-c", "--config-env", "--namespace"];

/** What might be a push of any kind, to anywhere. */
export function unknownPush(directory: string): Operation {
  return {
    pattern: "git-push-force",
    also: ["git-push-delete"],
    directory,
    remote: { urls: [] },
    destinations: [ANY_REF],
  };
}

/** One operation for each remote. `config` is undefined if git did not give it. */
export function operationsOf(push: PushArguments, context: Context, config: Config | undefined): Operation[] {
  const refs = readRefs(context);
  if (push.plumbing) return [operationOf(push, push.repository ?? "", [], refs, context)];
  const targets = pushTargets(push.repository, config ?? [], refs);
  // git passes the refspecs on to each member of a group without the `--` before them, so they may turn into options.
  if (targets.some((target) => target !== push.repository) && push.refspecs.some((text) => text.startsWith("-"))) {
    return [unknownPush(directoryOf(context.invocation, context.call))];
  }
  return targets.map((target) => operationOf(push, target, config, refs, context));
}

function operationOf(
  push: PushArguments,
  target: string,
  known: Config | undefined,
  refs: Refs | undefined,
  context: Context,
): Push {
  const config = known ?? [];
  const remote = push.plumbing
    ? { urls: absolute([target], context) }
    : known && describeRemote(target, config, refs, context);
  const refspecs = refspecsOf(push, target, config, refs);
  const mirror = isMirror(push, target, config);
  const writes = writesOf(refspecs, mirror ? { ...push, force: true } : push, target, refs, context);
  const followsTags = push.followTags ?? isEnabled(config, "push.followtags");
  const named = writes.flatMap(({ updates }) => updates);
  if (followsTags) writes.push(followingTags(named, context));

  // Settings that cannot be read may mirror or delete where no ref is named, and force where no destination is.
  const mayMirror = mirror || (!remote && push.refspecs.length === 0);
  const mayMap = !remote && push.refspecs.some((refspec) => !refspec.includes(":"));
  const forced = mayMirror || mayMap || push.force || refspecs.some(({ force }) => force);
  const deletes = mayMirror || push.prune || refspecs.some(({ source }) => !source);
  const [pattern = "git-push", ...also] = [
    ...(forced || push.lease ? ["git-push-force"] : []),
    ...(deletes ? ["git-push-delete"] : []),
    // A permission to delete must not also cover the other refs of the same push.
    ...(!forced && !push.lease && refspecs.some(({ source }) => source) ? ["git-push"] : []),
  ];
  const destinations = new Set(writes.flatMap((part) => part.destinations));
  const fetched = values(config, `remote.${target}.fetch`);
  const asLastFetched = (update: RefUpdate): RefUpdate => {
    const tracking = trackingRef(update.destination, fetched);
    return tracking ? { ...update, old: refs?.byName.get(tracking)?.object ?? null } : update;
  };
  const settings = context.invocation.options.flatMap(({ name, words }) => (SETS_CONFIG.includes(name) ? words : []));
  const isKnown = remote && refspecs.length > 0 && writes.every(isListed);
  const plan = { refspecs, writes, everyBranch: !!push.all || mirror, prunes: !!push.prune, mirror, followsTags };
  const isOneBranch = ({ source }: Refspec, index: number): boolean =>
    !source.includes("*") && !!writes[index]?.updates.every(({ destination }) => destination.startsWith(HEADS));
  const updates = writes.flatMap((part) => part.updates).map(asLastFetched);
  const isForeign = remote?.name !== undefined && !isOwnRemote(remote.name, updates, config, refs);
  const { skipsHooks } = push;
  // A mirror with refspecs of its own also deletes refs outside of them, which no hook gets to see.
  const runsHook = skipsHooks !== undefined && !(mirror && values(config, `remote.${target}.push`).length > 0);
  const addresses = new Map(pushUrls(target, config).map((url, index) => [remote?.urls[index] ?? url, url]));
  return {
    pattern,
    also,
    directory: directoryOf(context.invocation, context.call),
    remote: remote ?? { urls: [] },
    destinations: mirror || !remote || destinations.has(ANY_REF) ? [ANY_REF] : [...destinations],
    updates,
    git: placeOf(context),
    options: push.options && isKnown ? [...settings, ...push.options] : undefined,
    against: isKnown ? (tips) => againstRemote(plan, tips, context) : undefined,
    needsRemote: forced || deletes || push.lease === "pinned" || !refspecs.every(isOneBranch),
    lease: !!push.lease && !forced,
    includes: push.wrapper ? [pattern] : undefined,
    unusual: isForeign ? `${target} is not your own remote` : undefined,
    command: runsHook ? hookedCommand(context, config, { skipsHooks, addresses, mirror }) : undefined,
    isRefusedByGit: !!remote && !!refs && isRefusedByGit(push, target, config, refs, context),
  };
}
