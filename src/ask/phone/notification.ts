/** A question as a phone shows it: short enough to arrive whole, with the harm first. Pure. */
import type { Ntfy } from "../../policy/config";
import { buttonLabel, offersThatFit } from "../buttons";
import { commandText } from "../question";
import type { Request } from "../requests";
import { buttons, type Secrets } from "./buttons";
import { type Notification, pushedBytes, roomForMessage } from "./ntfy";

/** The preview indents its commits deeper than all else. */
const COMMIT_LINE = /^ {4}/;
/** A line that would be cut to less than this is left out. */
const SHORTEST_LINE_BYTES = 30;
const LINE_BREAK_BYTES = pushedBytes("\n");

type Shown = Pick<Request, "id" | "binary" | "args" | "context" | "harmLines" | "offers" | "gives">;

interface Line {
  text: string;
  /** Lines of rank 0 get room first. */
  rank: number;
}

function cut(text: string, bytes: number): string {
  if (pushedBytes(text) <= bytes) return text;
  let [kept, room] = ["", bytes - pushedBytes("…")];
  for (const character of text) {
    room -= pushedBytes(character);
    if (room < 0) break;
    kept += character;
  }
  return `${kept}…`;
}

/** The lines that fit, in their own order. No line gets over a third of the room, so that none crowds out the others. */
function fitted(lines: readonly Line[], bytes: number): string[] {
  const kept = new Map<Line, string>();
  let room = bytes;
  for (const line of lines.toSorted((a, b) => a.rank - b.rank)) {
    if (room < SHORTEST_LINE_BYTES) break;
    const text = cut(line.text, Math.min(room - LINE_BREAK_BYTES, bytes / 3));
    kept.set(line, text);
    room -= pushedBytes(text) + LINE_BREAK_BYTES;
  }
  return lines.flatMap((line) => kept.get(line) ?? []);
}

function messageFor(request: Shown, subjects: boolean, footer: readonly string[], bytes: number): string {
  const { id, context, harmLines = 0 } = request;
  const linesOf = (texts: readonly string[], rank: number): Line[] =>
    texts
      .filter((text) => subjects || !COMMIT_LINE.test(text))
      .map((text) => ({ text: text.replace(/^ {2}/, "").toWellFormed(), rank: COMMIT_LINE.test(text) ? 3 : rank }));
  const lines = [
    ...linesOf(context.slice(0, harmLines), 1),
    { text: commandText(request).toWellFormed(), rank: 0 },
    ...linesOf(context.slice(harmLines), 2),
    ...linesOf(footer, 0),
  ];
  const whole = lines.map(({ text }) => text).join("\n");
  if (pushedBytes(whole) <= bytes) return whole;
  const hint = `(shortened; \`tollgate show ${id}\` has it all)`;
  return [...fitted(lines, bytes - pushedBytes(hint)), hint].join("\n");
}

/** ntfy has room for three buttons. Whoever can read the topic can tap them, so none allows more than one place. */
function thirdButton(request: Shown, secrets: Secrets): { label: string; secret: string; covers: string }[] {
  return offersThatFit(request, 1).flatMap(({ choice, covers }) => {
    const secret = (choice === "rest" || choice === "here") && secrets[choice];
    return secret ? [{ label: buttonLabel(choice, request), secret, covers }] : [];
  });
}

export function notificationFor(request: Shown, secrets: Secrets, ntfy: Ntfy): Notification {
  const { id } = request;
  const third = thirdButton(request, secrets);
  // The server reads a title as a mail header and decodes `=?…?=` in it, so no foreign text goes there.
  const frame = { id, title: `tollgate: allow this? (${id})`, buttons: [...buttons(secrets), ...third] };
  const footer = third.map(({ label, covers }) => `${label}: ${covers}`);
  return { ...frame, message: messageFor(request, ntfy.subjects, footer, roomForMessage(ntfy, frame)) };
}
