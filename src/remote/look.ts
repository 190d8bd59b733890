/** Asking a remote what it has, in a way that no later git command would notice. */

import type { GitContext, RemoteRefs, World } from "../recognise/vocabulary";
import { gitAside, gitIn, linesOf, missingOf } from "./git";

/** For all that one push asks of the network. */
export const LOOK_MS = 4000;

export async function listRemote(
  place: GitContext,
  url: string,
  world: World,
  ms: number = LOOK_MS,
): Promise<RemoteRefs | undefined> {
  const output = await gitAside(place, world, ["ls-remote", "--symref", "--", url], { ms });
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

/** Gets the objects of those refs whose tips are not here, and says whether there were any. It writes no ref, no reflog and no FETCH_HEAD. */
export async function fetchObjects(
  place: GitContext,
  url: string,
  refs: readonly [ref: string, tip: string][],
  world: World,
  ms: number = LOOK_MS,
): Promise<boolean> {
  const missing = missingOf(
    refs.map(([, tip]) => tip),
    gitIn(place, world, LOOK_MS),
  );
  const input = refs.flatMap(([ref, tip]) => (missing.has(tip) ? [`${ref}\n`] : [])).join("");
  const quietly = "--quiet --no-write-fetch-head --no-tags --no-prune --no-auto-gc --no-recurse-submodules --refmap=";
  const args = ["-c", "fetch.writeCommitGraph=false", "fetch", ...quietly.split(" "), "--stdin", "--", url];
  if (input) await gitAside(place, world, args, { ms, input });
  return input !== "";
}
