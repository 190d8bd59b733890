/** Each button of each question stands for a secret of its own. Only that secret, sent back, is an answer. */

import { errorText } from "../../os/errors";
import type { Ntfy } from "../../policy/config";
import { AccessFault, followTaps, type Notification, storedTaps, TemporaryFault } from "./ntfy";
import { keepTrying } from "./retry";

/** If several buttons were tapped, the first of these counts: a refusal may be meant to take an Allow back. */
const TAPS = ["deny", "once", "rest", "here"] as const;

export type Tap = (typeof TAPS)[number];

/** A question that version 0.2.0 sent has only the first two. */
export type Secrets = Record<"deny" | "once", string> & Partial<Record<Tap, string>>;

/** 122 random bits. */
export function newSecret(): string {
  return crypto.randomUUID().replaceAll("-", "");
}

export function newSecrets(): Secrets {
  return { deny: newSecret(), once: newSecret(), rest: newSecret(), here: newSecret() };
}

export function buttons({ once, deny }: Secrets): Notification["buttons"] {
  return [
    { label: "Allow", secret: once },
    { label: "Refuse", secret: deny },
  ];
}

export function answerIn(taps: readonly string[], secrets: Secrets): Tap | undefined {
  return TAPS.find((choice) => taps.some((tap) => tap === secrets[choice]));
}

/** The answer that lies on the server already, if there is one. */
export async function storedTap(ntfy: Ntfy, secrets: Secrets, signal: AbortSignal): Promise<Tap | undefined> {
  return answerIn(await storedTaps(ntfy, signal), secrets);
}

/** The server has taken the question, so a strange reply now comes from the network, such as a hotel's login page. */
function asTemporary(error: unknown): never {
  throw error instanceof AccessFault || error instanceof TemporaryFault ? error : new TemporaryFault(errorText(error));
}

/** Waits for an answer. Throws if `signal` aborts first, or if the server refuses access. */
export async function awaitTap(ntfy: Ntfy, secrets: Secrets, signal: AbortSignal): Promise<Tap> {
  const isOurs = (tap: string): boolean => answerIn([tap], secrets) !== undefined;
  const first = await keepTrying(() => followTaps(ntfy, isOurs, signal).catch(asTemporary), signal);
  // A new connection replays old taps one by one, so a refusal may stand behind this one.
  const others =
    first === secrets.deny ? [] : await keepTrying(() => storedTaps(ntfy, signal).catch(asTemporary), signal);
  return answerIn([first, ...others], secrets) ?? "deny";
}
