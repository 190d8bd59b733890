/** Each button of each question stands for a secret of its own. Only that secret, sent back, is an answer. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Ntfy } from "../../policy/config";
import { type Notification, taps } from "./ntfy";

/** A connection that died in silence, as when a laptop changes networks, is replaced by then. No tap is lost between. */
const RECONNECT_MS = 60_000;
const FIRST_PAUSE_MS = 500;
/** Slower than the one request in 5 seconds that ntfy allows for good. */
const LONGEST_PAUSE_MS = 15_000;

export interface Secrets {
  once: string;
  deny: string;
}

/** 122 random bits. */
export function newSecret(): string {
  return crypto.randomUUID().replaceAll("-", "");
}

export function newSecrets(): Secrets {
  return { once: newSecret(), deny: newSecret() };
}

export function buttons({ once, deny }: Secrets): Notification["buttons"] {
  return [
    { label: "Allow", secret: once },
    { label: "Refuse", secret: deny },
  ];
}

export async function firstTap(sent: AsyncIterable<string>, secrets: Secrets): Promise<keyof Secrets | undefined> {
  for await (const text of sent) {
    if (text === secrets.deny) return "deny";
    if (text === secrets.once) return "once";
  }
  return undefined;
}

/** Repeats `action`, ever more slowly, until it gives something or `signal` aborts. */
export async function keepTrying<T>(action: () => Promise<T | undefined>, signal: AbortSignal): Promise<T | undefined> {
  for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    // Counted from the start, so that a connection which lasted is renewed at once.
    const paused = sleep(pause, undefined, { signal }).catch(() => undefined);
    const result = await action().catch(() => undefined);
    if (result) return result;
    await paused;
  }
  return undefined;
}

export function awaitTap(ntfy: Ntfy, secrets: Secrets, signal: AbortSignal): Promise<keyof Secrets | undefined> {
  const renewed = (): AbortSignal => AbortSignal.any([signal, AbortSignal.timeout(RECONNECT_MS)]);
  return keepTrying(() => firstTap(taps(ntfy, true, renewed()), secrets), signal);
}
