/** The part of ntfy's HTTP API that the phone needs. No error repeats a topic, a token or what the server said. */
import * as v from "valibot";
import { attempt, errorCode, Fault } from "../../os/errors";
import type { Ntfy } from "../../policy/config";

/** How long a server gets for anything that is not a wait for the person. */
const PATIENCE_MS = 5000;
/** A connection that died in silence, as when a laptop changes networks, is replaced by then. No tap is lost between. */
const RECONNECT_MS = 60_000;
/** Once a client has used up its allowance, ntfy gives it one more request in this time. */
const RATE_LIMIT_MS = 5000;
/** ntfy cuts what it hands to Google's push service at this size. */
const PUSH_BYTES = 4000;
/** What the server adds to a push, rounded up: its own fields, and for iOS the start of the message once more. */
const ENVELOPE_BYTES = 900;
/** The id that the server gives to each button. */
const BUTTON_ID_BYTES = 24;
const LONGEST_MESSAGE_BYTES = 1050;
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

/** The server is down, slow or busy, so the same call may work later. */
export class TemporaryFault extends Fault {
  retryAfterMs = 0;
}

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

function refusal({ server, token }: Ntfy, { status, headers }: Response): Fault {
  if (status === 429) {
    const fault = new TemporaryFault(`${server} is limiting requests (429)`);
    // ntfy itself sends no such header, but a proxy in front of it may.
    fault.retryAfterMs = Math.max(Number(headers.get("retry-after")) * 1000 || 0, RATE_LIMIT_MS);
    return fault;
  }
  if (status >= 500 || status === 408) return new TemporaryFault(`${server} is not working just now (${status})`);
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
  if (unfinished)
    throw unfinished.startsWith("{") ? new TemporaryFault(`${server} broke off its reply`) : notNtfy(server);
}

async function* call(
  ntfy: Ntfy,
  url: string,
  request: RequestInit,
  limitMs: number = PATIENCE_MS,
): AsyncGenerator<Event> {
  const signal = AbortSignal.any([AbortSignal.timeout(limitMs), ...(request.signal ? [request.signal] : [])]);
  try {
    const response = await fetch(url, { ...request, ...DISCREET, signal, headers: authorization(ntfy) });
    if (!response.ok || !response.body) throw refusal(ntfy, response);
    yield* eventsIn(response.body, ntfy.server);
  } catch (error) {
    if (error instanceof Fault) throw error;
    const cause = signal.aborted ? "no answer in time" : (errorCode(error) ?? "no connection");
    const problem = `${ntfy.server} cannot be reached (${cause})`;
    if (!/CERT|SIGNATURE/.test(cause)) throw new TemporaryFault(`${problem}: check the address and the network`);
    throw new Fault(`${problem}: renew its certificate, or name your own authority's file in NODE_EXTRA_CA_CERTS`);
  }
}

function actionsFor(ntfy: Ntfy, buttons: Notification["buttons"]): object[] {
  // The app does not add its own login to a button's request.
  const button = { action: "http", url: tapsUrl(ntfy), method: "POST", headers: authorization(ntfy), clear: true };
  return buttons.map(({ label, secret }) => ({ ...button, label, body: secret }));
}

/** The size of `text` in a push. The server writes JSON with Go, which spends six bytes on each of `<`, `>` and `&`. */
export function pushedBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(text).replace(/[<>&]/g, "\\u0000")) - 2;
}

/** How long a message may be and still reach a phone whole. A push holds everything twice, for Android and for iOS. */
export function roomForMessage(ntfy: Ntfy, { title, buttons }: Omit<Notification, "message">): number {
  const actions = pushedBytes(JSON.stringify(actionsFor(ntfy, buttons))) + buttons.length * BUTTON_ID_BYTES;
  const others = actions + pushedBytes(title + ntfy.topic);
  return Math.min((PUSH_BYTES - ENVELOPE_BYTES) / 2 - others, LONGEST_MESSAGE_BYTES);
}

export async function publish(ntfy: Ntfy, notification: Notification, signal?: AbortSignal): Promise<void> {
  const { id, title, message, buttons } = notification;
  const actions = actionsFor(ntfy, buttons);
  const body = JSON.stringify({ topic: ntfy.topic, sequence_id: id, title, message, priority: 4, actions });
  const [echo] = await Array.fromAsync(call(ntfy, urlOf(ntfy.server), { method: "POST", body, signal }));
  if (echo?.event !== "message") throw notNtfy(ntfy.server);
}

export async function unpublish(ntfy: Ntfy, id: string): Promise<void> {
  await Array.fromAsync(call(ntfy, urlOf(ntfy.server, `${ntfy.topic}/${id}`), { method: "DELETE" }));
}

/** What buttons have sent back lately. This rings no phone, so it also serves to check the server. */
export async function storedTaps(ntfy: Ntfy, signal?: AbortSignal): Promise<string[]> {
  const events = await Array.fromAsync(call(ntfy, `${tapsUrl(ntfy)}/json?since=${TAP_LIFETIME}&poll=1`, { signal }));
  return events.flatMap(({ event, message }) => (event === "message" && message ? [message] : []));
}

/** The first wanted tap among the stored ones and those still to come. A `TemporaryFault` if the connection ends first. */
export async function followTaps(ntfy: Ntfy, isWanted: (tap: string) => boolean, signal: AbortSignal): Promise<string> {
  const url = `${tapsUrl(ntfy)}/json?since=${TAP_LIFETIME}`;
  for await (const { event, message } of call(ntfy, url, { signal }, RECONNECT_MS)) {
    if (event === "message" && message && isWanted(message)) return message;
  }
  throw new TemporaryFault(`${ntfy.server} closed the connection`);
}
