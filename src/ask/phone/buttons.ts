/** Each button of each question stands for a secret of its own. Only that secret, sent back, is an answer. */

import { errorText } from "../../os/errors";
import type { Ntfy } from "../../policy/config";
import { AccessFault, followTaps, type Notification, storedTaps, TemporaryFault } from "./ntfy";
import { keepTrying } from "./retry";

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

/** What the taps amount to. A refusal counts whenever it came: it may be meant to take an Allow back. */
export function answerIn(taps: readonly string[], secrets: Secrets): keyof Secrets | undefined {
  return (["deny", "once"] as const).find((choice) => taps.includes(secrets[choice]));
}

/** The answer that lies on the server already, if there is one. */
export async function storedTap(ntfy: Ntfy, secrets: Secrets, signal: AbortSignal): Promise<keyof Secrets | undefined> {
  return answerIn(await storedTaps(ntfy, signal), secrets);
}

/** The server has taken the question, so a strange reply now comes from the network, such as a hotel's login page. */
function asTemporary(error: unknown): never {
  throw error instanceof AccessFault || error instanceof TemporaryFault ? error : new TemporaryFault(errorText(error));
}

/** Waits for an answer. Throws if `signal` aborts first, or if the server refuses access. */
export async function awaitTap(ntfy: Ntfy, secrets: Secrets, signal: AbortSignal): Promise<keyof Secrets> {
  const isOurs = (tap: string): boolean => answerIn([tap], secrets) !== undefined;
  const first = await keepTrying(() => followTaps(ntfy, isOurs, signal).catch(asTemporary), signal);
  // A new connection replays old taps one by one, so a refusal may stand behind this one.
  const others =
    first === secrets.deny ? [] : await keepTrying(() => storedTaps(ntfy, signal).catch(asTemporary), signal);
  return answerIn([first, ...others], secrets) ?? "deny";
}
