/** Running git for what a push would do: in its repository, and against the clock. */
import { captureDetached } from "../os/spawn";
import type { GitContext, World } from "../recognise/vocabulary";

/** git's output, or undefined if it failed or the time is up. */
export type Git = (args: readonly string[], input?: string | Uint8Array) => string | undefined;

/** All its calls together get `ms`. */
export function gitIn(place: GitContext, world: World, ms: number): Git {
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
  GIT_NO_LAZY_FETCH: "1",
};

/** For what may use the network or give much output. */
export async function gitAside(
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

/** For `rev-list --stdin`: what `tips` reach and `known` do not. */
export function rangeOf(tips: Iterable<string>, known: Iterable<string>): string {
  return [...new Set(tips), ...[...new Set(known)].map((id) => `^${id}`), ""].join("\n");
}

/** Those of `ids` that the repository lacks. */
export function missingOf(ids: readonly string[], git: Git): Set<string> {
  const answer = ids.length > 0 ? git(["cat-file", "--batch-check=%(objecttype)"], `${ids.join("\n")}\n`) : "";
  if (answer === undefined) return new Set(ids);
  return new Set(linesOf(answer).flatMap((line) => (line.endsWith(" missing") ? line.split(" ", 1) : [])));
}
