/** Asks a remote what it has, in a way that no later git command would notice. */

import type { GitContext, RemoteRefs, World } from "../recognise/vocabulary";
import { gitDetached, gitIn, linesOf, missingOf } from "./git";

/** The time for everything that one push asks of the network. */
export const LOOK_MS = 4000;

export async function listRemote(
  place: GitContext,
  url: string,
  world: World,
  ms: number = LOOK_MS,
): Promise<RemoteRefs | undefined> {
  const output = await gitDetached(place, world, ["ls-remote", "--symref", "--", url], { ms });
  if (!output) return undefined;
  const tips = new Map<string, string>();
  let head: string | undefined;
  for (const [value = "", ref = ""] of linesOf(output.toString()).map((line) => line.split("\t"))) {
    if (!value.startsWith("ref: ")) {
      if (ref.startsWith("refs/") && !ref.endsWith("^{}")) tips.set(ref, value);
    } else if (ref === "HEAD") head = value.slice("ref: ".length);
  }
  return { tips, head };
}

/** Fetches the objects of `refs`. It writes no ref, no reflog and no FETCH_HEAD. */
export async function fetchQuietly(
  place: GitContext,
  url: string,
  refs: readonly string[],
  world: World,
  { ms, options = [] }: { ms: number; options?: readonly string[] },
): Promise<boolean> {
  const quietly = "--quiet --no-write-fetch-head --no-tags --no-prune --no-auto-gc --no-recurse-submodules --refmap=";
  const args = ["-c", "fetch.writeCommitGraph=false", "fetch", ...quietly.split(" "), ...options, "--stdin", "--", url];
  return (await gitDetached(place, world, args, { ms, input: `${refs.join("\n")}\n` })) !== undefined;
}

/** Fetches those refs whose tips are not here, and says whether there were any. */
export async function fetchMissing(
  place: GitContext,
  url: string,
  refs: readonly [ref: string, tip: string][],
  world: World,
  ms: number = LOOK_MS,
): Promise<boolean> {
  const refAt = new Map(refs.map(([ref, tip]) => [tip, ref]));
  const missing = [...missingOf([...refAt.keys()], gitIn(place, world, LOOK_MS))].flatMap(
    (tip) => refAt.get(tip) ?? [],
  );
  if (missing.length > 0) await fetchQuietly(place, url, missing, world, { ms });
  return missing.length > 0;
}
