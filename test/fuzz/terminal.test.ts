import { expect } from "bun:test";
import fc from "fast-check";
import { decode } from "../../src/ask/panel/keys";
import { newTyping, readInput } from "../../src/ask/panel/typing";
import { printable } from "../../src/os/text";
import { cover, follow, newScreen, uncover } from "../../src/run/screen";
import { fuzz, inPieces, oddText, sometimesRepeated } from "../support/fuzz";

const PARTS = String.raw`\e \e[ \e[? \e[> \e[< \e] \eP \e_ \eO \e\ \e[M \e[200~ \e[201~ \e[?1049h \e[?1049l \e[?25l \e[6n
  \e]52;c; \e]8;; \e[3J \e7 \e8 \ec 0 1 2 13 27 2004 99999999999 ; : ~ u h l m r R n x`;
const part = fc.oneof(
  { arbitrary: fc.constantFrom(...PARTS.replaceAll("\\e", "\x1b").split(/\s+/)), weight: 5 },
  { arbitrary: fc.constantFrom(..."\r\n\x07\x18\x7f\x03 \xc3\xa9\xf0\x9f"), weight: 2 },
  fc.nat(255).map((byte) => String.fromCharCode(byte)),
);
const bytes = fc.array(sometimesRepeated(part), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
const pieces = bytes.chain((text) => inPieces(Buffer.from(text, "latin1")));

fuzz("taking input apart loses and adds no byte", 500, () => [
  bytes,
  (text) => {
    const { inputs, rest } = decode(text);
    expect(inputs.map((input) => input.bytes).join("") + rest).toBe(text);
  },
]);

fuzz("nothing that is pasted answers a question", 500, () => [
  bytes
    .filter((text) => !text.includes("\x1b[201~"))
    .chain((text) => inPieces(Buffer.from(`\x1b[200~${text}\ry\r\x1b[201~`, "latin1"))),
  (parts) => {
    const typing = newTyping();
    for (const piece of parts) expect(readInput(typing, piece.toString("latin1"), 1000).answer).toBeUndefined();
  },
]);

fuzz("a program's output leaves the same modes however it is cut", 300, () => [
  // Of a sequence over 64 KB only the start is kept.
  pieces.filter((parts) => Buffer.concat(parts).length < 64_000),
  (parts) => {
    const [whole, cut] = [newScreen(), newScreen()];
    follow(whole, Buffer.concat(parts));
    for (const piece of parts) follow(cut, piece);
    expect(cut.modes).toEqual(whole.modes);
  },
]);

fuzz("drawing a screen again repeats no query and no write to the clipboard", 300, () => [
  pieces,
  (parts) => {
    const screen = newScreen();
    for (const piece of parts) follow(screen, piece);
    const drawn = Buffer.concat([cover(screen), uncover(screen)]).toString("latin1");
    const repeated = drawn.slice(0, drawn.length - screen.open.length);
    for (const sequence of ["\x1b[6n", "\x1b]52;", "\x1b[3J"]) expect(repeated).not.toContain(sequence);
  },
]);

fuzz("foreign text cannot act on a terminal", 500, () => [
  fc.oneof(bytes, oddText),
  (text) => expect(printable(text)).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u),
]);
