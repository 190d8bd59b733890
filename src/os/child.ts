/** Runs a program as `exec` would, but as a child, for a caller that needs to know how it ended. */
import { attempt } from "./errors";
import { spawnExactly } from "./exec";
import { execNoteForChild } from "./exec-note";
import { type Ending, endingOf, LONGEST_TIMER_MS } from "./job";
import { onEndingSignal } from "./signals";

/** The child stays in this process's group, so the terminal stops and continues both. Undefined if it did not start. */
export async function runChild(
  path: string,
  argv: readonly string[],
  variables: Readonly<Record<string, string>>,
): Promise<Ending | undefined> {
  const { promise: ended, resolve } = Promise.withResolvers<Ending | undefined>();
  let pid: number | undefined;
  const look = (): void => {
    const state = pid === undefined ? undefined : endingOf(pid);
    if (state && state !== "stopped") resolve(state);
  };
  // The handler comes first, because the system throws the exit status away while SIGCHLD is ignored.
  process.on("SIGCHLD", look);
  // The child may have ended just before a signal comes.
  const stopForwarding = onEndingSignal((signal) => void attempt(() => pid && process.kill(pid, signal)));
  // A signal handler alone does not keep the event loop alive.
  const timer = setInterval(look, LONGEST_TIMER_MS);
  pid = spawnExactly(path, argv, { ...variables, ...execNoteForChild() });
  if (pid === undefined) resolve(undefined);
  const ending = await ended;
  clearInterval(timer);
  process.off("SIGCHLD", look);
  stopForwarding();
  return ending;
}
