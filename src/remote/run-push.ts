/** Runs a push that the gate has allowed, tied to what was judged, and finds out how it ended. */
import { errorText, Fault } from "../os/errors";
import type { Ending } from "../os/job";
import { type TemporaryDirectory, temporaryDirectory } from "../os/temporary";
import type { World } from "../recognise/vocabulary";
import { maskText } from "../secrets/mask";
import { gitIn, missingOf } from "./git";
import { listRemote } from "./look";
import type { PushResult, SentRef } from "./results";
import { type Destination, destinationsOf, innerPushes, mustBeTied, sentTo, type TiedPush, tie } from "./tie";

export interface Running {
  world: World;
  /** Whether the remote may be asked what became of a push that git reports as failed. */
  online: boolean;
  /** Runs git with these further variables, and waits for it. */
  start(variables: Record<string, string>): Promise<Ending>;
}

interface Sent {
  url: string;
  refs: SentRef[];
  /** The refs are known to have changed. Otherwise they only may have. */
  isCertain: boolean;
}

/** git reports a failure if any one ref is refused, and also if the connection breaks after the remote has taken them. */
async function afterFailure({ push, url }: Destination, sent: SentRef[], { world, online }: Running): Promise<Sent> {
  const unforced = new Set(
    push.updates.flatMap(({ destination, commit, force }) => (commit && !force ? destination : [])),
  );
  const olds = sent.flatMap(({ ref, old }) => (old && unforced.has(ref) ? old : []));
  // git does not even send an unforced update over a commit that it has never seen.
  const unseen = missingOf(olds, gitIn(push.git, world));
  const refs = sent.filter(({ ref, old }) => !(old && unforced.has(ref) && unseen.has(old)));
  if (refs.length === 0) return { url, refs, isCertain: true };
  const remote = online ? await listRemote(push.git, url, world) : undefined;
  if (!remote) return { url, refs, isCertain: false };
  const tipOf = (ref: string): string | null => remote.tips.get(ref) ?? null;
  const changed = refs.filter(({ ref, old }) => tipOf(ref) !== old);
  return { url, refs: changed, isCertain: changed.every((each) => tipOf(each.ref) === each.new) };
}

function resultOf(ending: Ending, sent: readonly Sent[], destinations: readonly Destination[]): PushResult["result"] {
  if (ending.signal !== undefined) return "stopped";
  const changed = sent.reduce((count, { refs }) => count + refs.length, 0);
  if (ending.code === 0) return changed > 0 ? "landed" : "no-op";
  if (sent.length === 0 || sent.some(({ isCertain }) => !isCertain)) return "failed";
  const meant = destinations.flatMap(({ push }) => push.updates.filter(({ old, commit = null }) => old !== commit));
  return changed === 0 ? "rejected" : changed < meant.length ? "partly" : "landed";
}

function prepare(
  destinations: readonly Destination[],
  world: World,
): { directory: TemporaryDirectory; variables: Record<string, string> } | undefined {
  let directory: TemporaryDirectory | undefined;
  try {
    directory = temporaryDirectory();
    return { directory, variables: tie(destinations, directory.path, world) };
  } catch (error) {
    directory?.[Symbol.dispose]();
    if (!destinations.some(({ push }) => mustBeTied(push))) return undefined;
    throw new Fault(`the push cannot be limited to the commits that were checked: ${errorText(error)}`);
  }
}

/**
 * `pushes` are the operations of one git command. Gives undefined, and starts nothing, if an ordinary push cannot be
 * watched. There is no `result` if git succeeded without running the hook.
 */
export async function runPush(
  pushes: readonly TiedPush[],
  running: Running,
): Promise<{ ending: Ending; result?: PushResult } | undefined> {
  const destinations = destinationsOf(pushes);
  const prepared = destinations.length > 0 ? prepare(destinations, running.world) : undefined;
  if (!prepared) return undefined;
  using directory = prepared.directory;
  const ending = await running.start(prepared.variables);

  const reached = destinations.flatMap((destination, index): (Sent | Promise<Sent>)[] => {
    const refs = sentTo(index, directory.path);
    if (!refs) return [];
    const hasFailed = ending.signal === undefined && ending.code !== 0;
    return [hasFailed ? afterFailure(destination, refs, running) : { url: destination.url, refs, isCertain: true }];
  });
  const sent = await Promise.all(reached);
  const result = resultOf(ending, sent, destinations);
  if (sent.length === 0 && result === "no-op") return { ending };
  const masked = sent.map(({ url, refs }) => ({ url: maskText(url), refs }));
  return { ending, result: { version: 1, result, sent: masked, ...innerPushes(directory.path) } };
}
