import { expect } from "bun:test";
import fc from "fast-check";
import { answerIn } from "../../src/ask/phone/buttons";
import { notificationFor } from "../../src/ask/phone/notification";
import { eventsIn } from "../../src/ask/phone/ntfy";
import { Fault } from "../../src/os/errors";
import { damaged, fuzz, inPieces, oddText, sometimesRepeated } from "../support/fuzz";

const SECRETS = { once: "a".repeat(32), deny: "d".repeat(32), here: "b".repeat(32) };
const line = (message: string) => `${JSON.stringify({ id: "x1", time: 1, event: "message", topic: "t", message })}\n`;

async function answerInReply(pieces: Buffer[]) {
  const taps: string[] = [];
  try {
    for await (const { message = "" } of eventsIn(ReadableStream.from(pieces), "server")) taps.push(message);
  } catch (error) {
    expect(error).toBeInstanceOf(Fault);
  }
  return answerIn(taps, SECRETS);
}

fuzz("no damaged reply of a refusal, or of a guess at the secret, allows anything", 500, () => [
  fc
    .array(fc.oneof(damaged(line(SECRETS.deny)), damaged(line(`${SECRETS.once.slice(9)}é`))))
    .chain((lines) => inPieces(Buffer.concat(lines))),
  async (pieces) => expect(await answerInReply(pieces)).not.toBe("once"),
]);

fuzz("a tap is found behind any other messages, however the reply is cut", 200, () => [
  fc.array(oddText).chain((others) => inPieces(Buffer.from([...others, SECRETS.once].map(line).join("")))),
  async (pieces) => expect(await answerInReply(pieces)).toBe("once"),
]);

const texts = fc.array(sometimesRepeated(oddText));

const NTFY = {
  server: "https://ntfy.test",
  topic: `tollgate-${"0".repeat(32)}`,
  token: "t".repeat(32),
  subjects: true,
};

/** The size of what ntfy's server_firebase.go hands to Google for a message, as Go writes it. */
function sizeOfPush({ id, title, message, buttons }) {
  const goJson = (value: unknown) => JSON.stringify(value).replace(/[<>&]/g, "\\u0000");
  const { server, topic, token } = NTFY;
  const request = { url: `${server}/${topic}-taps`, method: "POST", headers: { Authorization: `Bearer ${token}` } };
  const actions = buttons.map(({ label, secret }) => ({
    ...{ id: "x".repeat(10), action: "http", label, clear: true, body: secret },
    ...request,
  }));
  const data = {
    ...{ id: "x".repeat(12), time: "1".repeat(10), event: "message", topic, sequence_id: id, priority: "4" },
    ...{ tags: "", click: "", icon: "", title, message, content_type: "", encoding: "", actions: goJson(actions) },
  };
  const aps = { "mutable-content": 1, alert: { title, body: Buffer.from(message).subarray(0, 100).toString() } };
  return Buffer.byteLength(goJson({ topic, data, android: { priority: "high" }, apns: { payload: { ...data, aps } } }));
}

fuzz("a notification is whole characters, and the server need not cut it", 200, () => [
  fc.record({ id: fc.constant("c41d07"), binary: fc.constant("git"), args: texts, context: texts }),
  (request) => {
    const offered = { offers: [{ choice: "here", covers: request.args.join() }], gives: {} };
    const notification = notificationFor({ ...request, ...offered }, SECRETS, NTFY);
    expect(notification.message.isWellFormed()).toBe(true);
    expect(Buffer.byteLength(notification.message)).toBeLessThanOrEqual(1050);
    expect(sizeOfPush(notification)).toBeLessThanOrEqual(4000);
  },
]);
