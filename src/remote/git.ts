/** Runs git in the repository of a push, under a time limit. */
import { captureDetached } from "../os/spawn";
import type { GitContext, World } from "../recognise/vocabulary";

/** Gives git's output, or undefined if it failed or the time is up. */
export type Git = (args: readonly string[], input?: string | Uint8Array) => string | undefined;

/** How long git may take to answer from local data. */
export const LOCAL_MS = 5000;
/** A person waits for `undo`, so there git may take longer. */
export const UNDO_MS = 10_000;

/** All calls of the returned function share the `ms` milliseconds. */
export function gitIn(place: GitContext, world: World, ms: number = LOCAL_MS): Git {
  const deadline = performance.now() + ms;
  return (args, input) => {
    const timeLeft = Math.floor(deadline - performance.now());
    const result = timeLeft > 0 ? world.git([...place.options, ...args], { ...place, input }, timeLeft) : undefined;
    return result?.status === 0 ? result.stdout : undefined;
  };
}

/** With no terminal and no program to ask for a password, git and ssh use a stored credential or fail. */
const NEVER_PROMPT = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "false",
  SSH_ASKPASS: "false",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
};

/**
 * Runs a git command that may use the network or print a lot, away from the terminal. In a partial clone it may fetch
 * the objects that it lacks.
 */
export async function gitDetached(
  { options, cwd, env }: GitContext,
  world: World,
  args: readonly string[],
  limits: { ms: number; bytes?: number; input?: string },
): Promise<Buffer | undefined> {
  const git = world.gitProgram();
  if (git === undefined) return undefined;
  const place = { cwd, env: { ...env, ...NEVER_PROMPT }, input: limits.input };
  return captureDetached([git, ...options, "-c", "credential.interactive=false", ...args], place, limits);
}

export function linesOf(output: string | undefined): string[] {
  return output?.split("\n").filter(Boolean) ?? [];
}

/** The input for `rev-list --stdin` that selects what `tips` reach and `known` do not. */
export function rangeOf(tips: Iterable<string>, known: Iterable<string>): string {
  return [...new Set(tips), ...[...new Set(known)].map((id) => `^${id}`), ""].join("\n");
}

/** The commits that `tips` reach and `known` do not, newest first. A name that the repository lacks is left out. */
export function commitsIn(
  tips: Iterable<string>,
  known: Iterable<string>,
  git: Git,
  limit: number,
): string[] | undefined {
  const output = git(["rev-list", `--max-count=${limit}`, "--ignore-missing", "--stdin"], rangeOf(tips, known));
  return output === undefined ? undefined : linesOf(output);
}

/** One row of `fields`, which are placeholders of `--format`, for each commit that `rev-list` lists. */
export function commitRows(
  git: Git,
  args: readonly string[],
  fields: readonly string[],
  input?: string,
): string[][] | undefined {
  const output = git(["rev-list", `--format=%x00${fields.join("%x00")}`, ...args], input);
  if (output === undefined) return undefined;
  return linesOf(output).flatMap((line) => (line.startsWith("\0") ? [line.slice(1).split("\0")] : []));
}

/** Those of `ids` that the repository lacks. */
export function missingOf(ids: readonly string[], git: Git): Set<string> {
  const input = `${[...new Set(ids)].join("\n")}\n`;
  const answer = ids.length > 0 ? git(["cat-file", "--batch-check=%(objecttype)"], input) : "";
  if (answer === undefined) return new Set(ids);
  return new Set(linesOf(answer).flatMap((line) => (line.endsWith(" missing") ? line.split(" ", 1) : [])));
}
