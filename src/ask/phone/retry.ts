/** Repeats a call to the ntfy server without using up what the server allows. */
import { setTimeout as sleep } from "node:timers/promises";
import { TemporaryFault } from "./ntfy";

const FIRST_PAUSE_MS = 500;
/** ntfy allows 60 requests at once and then one in 5 seconds, which all waiting commands share. */
const LONGEST_PAUSE_MS = 15_000;

/**
 * Repeats `action`, ever more slowly, for as long as it fails in a way that may pass. Any other error is thrown, and
 * so is the reason of `signal` once that aborts.
 */
export async function keepTrying<T>(
  action: () => Promise<T>,
  signal: AbortSignal,
  onFailure?: (error: TemporaryFault) => void,
): Promise<T> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const started = performance.now();
    try {
      return await action();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof TemporaryFault)) throw error;
      onFailure?.(error);
      // The pause counts from the start of the attempt, so a connection that lasted is renewed at once.
      const rest = Math.max(pause - (performance.now() - started), error.retryAfterMs);
      // The random part keeps commands that failed together from trying again together.
      await sleep(rest * (1 + Math.random() / 4), undefined, { signal });
    }
  }
}
