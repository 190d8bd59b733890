import { expect } from "bun:test";
import fc from "fast-check";
import { firstTap } from "../../src/ask/phone/buttons";
import { notificationFor } from "../../src/ask/phone/notification";
import { eventsIn } from "../../src/ask/phone/ntfy";
import { Fault } from "../../src/os/errors";
import { damaged, fuzz, inPieces, oddText, sometimesRepeated } from "../support/fuzz";

const SECRETS = { once: "a".repeat(32), deny: "d".repeat(32) };
const line = (message: string) => `${JSON.stringify({ id: "x1", time: 1, event: "message", topic: "t", message })}\n`;

async function answerIn(pieces: Buffer[]) {
  async function* messages() {
    for await (const { message = "" } of eventsIn(ReadableStream.from(pieces), "server")) yield message;
  }
  return firstTap(messages(), SECRETS).catch((error) => expect(error).toBeInstanceOf(Fault));
}

fuzz("no damaged reply of a refusal, or of a guess at the secret, allows anything", 500, () => [
  fc
    .array(fc.oneof(damaged(line(SECRETS.deny)), damaged(line(`${SECRETS.once.slice(9)}é`))))
    .chain((lines) => inPieces(Buffer.concat(lines))),
  async (pieces) => expect(await answerIn(pieces)).not.toBe("once"),
]);

fuzz("a tap is found behind any other messages, however the reply is cut", 200, () => [
  fc.array(oddText).chain((others) => inPieces(Buffer.from([...others, SECRETS.once].map(line).join("")))),
  async (pieces) => expect(await answerIn(pieces)).toBe("once"),
]);

const texts = fc.array(sometimesRepeated(oddText));

fuzz("a notification is whole characters, and fits", 200, () => [
  fc.record({ id: fc.constant("a1"), binary: fc.constant("git"), args: texts, context: texts }),
  (request) => {
    const { message } = notificationFor(request, SECRETS, true);
    expect(message.isWellFormed()).toBe(true);
    expect(Buffer.byteLength(message)).toBeLessThan(2800);
  },
]);
