/** The part of ntfy's HTTP API that the phone needs. No error repeats a topic, a token or what the server said. */
import * as v from "valibot";
import { attempt, errorCode, Fault } from "../../os/errors";
import type { Ntfy } from "../../policy/config";

/** How long a server gets for anything that is not a wait for the person. */
export const PATIENCE_MS = 5000;
/** As long as an approval lasts. The server applies it, so the two clocks need not agree. */
const TAP_LIFETIME = "1h";
const LONGEST_REPLY_BYTES = 1_000_000;
/** A redirect could lead to a server that the user never named, and BUN_CONFIG_VERBOSE_FETCH would print the secrets. */
const DISCREET = { redirect: "manual", verbose: false } as const;

const EventSchema = v.object({ id: v.string(), event: v.string(), message: v.optional(v.string()) });

type Event = v.InferOutput<typeof EventSchema>;

export interface Notification {
  /** A later notification with the same id replaces it. */
  id: string;
  title: string;
  message: string;
  /** A tap sends the button's secret back. */
  buttons: readonly { label: string; secret: string }[];
}

/** The server wants a token, or another one. */
export class AccessFault extends Fault {}

function urlOf(server: string, path = ""): string {
  return `${server.replace(/\/+$/, "")}/${path}`;
}

/** Taps go to a topic of their own, or each would ring the phone again. */
function tapsUrl({ server, topic }: Ntfy): string {
  return urlOf(server, `${topic}-taps`);
}

function authorization({ token }: Ntfy): Record<string, string> {
  return token ? { Authorization: `Bearer ${token}` } : {};
}

function refusal({ server, token }: Ntfy, status: number): Fault {
  if (status === 429) return new Fault(`${server} is limiting requests (429): try again later`);
  if (status !== 401 && status !== 403) return new Fault(`${server} answered ${status}: check the address`);
  return new AccessFault(`${server} ${token ? "refuses the token" : "wants a token"} (${status})`);
}

function notNtfy(server: string): Fault {
  return new Fault(`${server} does not answer as ntfy does: check the address`);
}

/** Every reply is lines of JSON. */
export async function* eventsIn(body: AsyncIterable<Uint8Array>, server: string): AsyncGenerator<Event> {
  const decoder = new TextDecoder();
  let [bytes, unfinished] = [0, ""];
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > LONGEST_REPLY_BYTES) throw notNtfy(server);
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const event = attempt(() => v.parse(EventSchema, JSON.parse(line)));
      if (!event) throw notNtfy(server);
      yield event;
    }
  }
  if (unfinished) throw notNtfy(server);
}

async function* call(ntfy: Ntfy, url: string, request: RequestInit & { signal: AbortSignal }): AsyncGenerator<Event> {
  try {
    const response = await fetch(url, { ...request, ...DISCREET, headers: authorization(ntfy) });
    if (!response.ok || !response.body) throw refusal(ntfy, response.status);
    yield* eventsIn(response.body, ntfy.server);
  } catch (error) {
    if (error instanceof Fault) throw error;
    const cause = request.signal.aborted ? "no answer in time" : (errorCode(error) ?? "no connection");
    const fix = /CERT|SIGNATURE/.test(cause)
      ? "renew its certificate, or name your own authority's file in NODE_EXTRA_CA_CERTS"
      : "check the address and the network";
    throw new Fault(`${ntfy.server} cannot be reached (${cause}): ${fix}`);
  }
}

export async function publish(ntfy: Ntfy, notification: Notification, signal: AbortSignal): Promise<void> {
  const { id, title, message, buttons } = notification;
  // The app does not add its own login to a button's request.
  const button = { action: "http", url: tapsUrl(ntfy), method: "POST", headers: authorization(ntfy), clear: true };
  const actions = buttons.map(({ label, secret }) => ({ ...button, label, body: secret }));
  const body = JSON.stringify({ topic: ntfy.topic, sequence_id: id, title, message, priority: 4, actions });
  const [echo] = await Array.fromAsync(call(ntfy, urlOf(ntfy.server), { method: "POST", body, signal }));
  if (echo?.event !== "message") throw notNtfy(ntfy.server);
}

export async function unpublish(ntfy: Ntfy, id: string): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  await Array.fromAsync(call(ntfy, urlOf(ntfy.server, `${ntfy.topic}/${id}`), { method: "DELETE", signal }));
}

/** What buttons have sent back lately, oldest first; with `follow`, also what they send from now on. */
export async function* taps(ntfy: Ntfy, follow: boolean, signal: AbortSignal): AsyncGenerator<string> {
  const url = `${tapsUrl(ntfy)}/json?since=${TAP_LIFETIME}${follow ? "" : "&poll=1"}`;
  for await (const { event, message } of call(ntfy, url, { signal })) if (event === "message" && message) yield message;
}

/** A fault unless the server would hand over a tap. It rings no phone. */
export async function checkServer(ntfy: Ntfy): Promise<void> {
  await Array.fromAsync(taps(ntfy, false, AbortSignal.timeout(PATIENCE_MS)));
}
