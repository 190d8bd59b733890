/**
 * A shallow clone hides the history below the commits that its `shallow` file lists. A push can discard that history all
 * the same, so tollgate fetches it and reads it through a list of its own. The clone stays as shallow as it was.
 */
import { readText, writeAtomically } from "../os/files";
import { isPresent } from "../os/quick-files";
import type { GitContext, World } from "../recognise/vocabulary";
import { type Git, gitIn, linesOf, missingOf } from "./git";
import { fetchQuietly } from "./look";
import type { Repository } from "./repository";

const SHALLOW_MEGABYTES = 16;

export function isShallow({ common }: Repository): boolean {
  return isPresent(`${common}/shallow`);
}

function boundariesOf({ common }: Repository): string[] {
  return linesOf(readText(`${common}/shallow`, SHALLOW_MEGABYTES));
}

/** Fetches the hidden history into the clone's objects. An empty repository in `scratch` takes git's bookkeeping. */
export async function fetchHiddenHistory(
  place: GitContext,
  repository: Repository,
  { url, refs, scratch }: { url: string; refs: readonly string[]; scratch: string },
  world: World,
  ms: number,
): Promise<boolean> {
  const boundaries = boundariesOf(repository);
  const format = boundaries[0]?.length === 64 ? "sha256" : "sha1";
  const directory = `${scratch}/repository`;
  const inScratch: GitContext = {
    cwd: place.cwd,
    env: {
      ...place.env,
      GIT_WORK_TREE: undefined,
      GIT_COMMON_DIR: undefined,
      GIT_SHALLOW_FILE: undefined,
      GIT_OBJECT_DIRECTORY: `${repository.common}/objects`,
    },
    options: [...place.options, `--git-dir=${directory}`],
  };
  gitIn(inScratch, world, ms)(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`]);
  writeAtomically(`${directory}/shallow`, `${boundaries.join("\n")}\n`);
  // The clone's own config may hold what the remote needs, such as a credential helper.
  const options = ["-c", `include.path=${repository.common}/config`, ...inScratch.options];
  return fetchQuietly({ ...inScratch, options }, url, refs, world, { ms, options: ["--unshallow"] });
}

/** The variable that lets git see past each boundary whose parents are here. Its file is written in `scratch`. */
export function pastBoundaries(repository: Repository, git: Git, scratch: string): { GIT_SHALLOW_FILE: string } {
  const boundaries = boundariesOf(repository);
  const objects = git(["cat-file", "--batch"], `${boundaries.join("\n")}\n`) ?? "";
  const headers = objects.matchAll(/^(\w+) commit \d+\ntree \w+\n((?:parent \w+\n)+)/gm);
  const parents = new Map(headers.map(([, id, lines = ""]) => [id, lines.match(/[0-9a-f]{40,}/g) ?? []]));
  const missing = missingOf([...parents.values()].flat(), git);
  const remaining = boundaries.filter((id) => parents.get(id)?.some((parent) => missing.has(parent)) ?? true);
  const file = `${scratch}/shallow`;
  writeAtomically(file, remaining.map((id) => `${id}\n`).join(""));
  return { GIT_SHALLOW_FILE: file };
}
