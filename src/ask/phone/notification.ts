import { commandText } from "../question";
import type { Request } from "../requests";
import { buttons, type Secrets } from "./buttons";
import type { Notification } from "./ntfy";

/** With the buttons, they stay within the 4,000 bytes that ntfy can push to a phone. */
const COMMAND_BYTES = 700;
const PREVIEW_BYTES = 1900;
/** The preview indents its commits deeper than all else. */
const COMMIT_LINE = /^ {4}/;

function cut(text: string, bytes: number, id: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  return read < text.length ? `${text.slice(0, read)}… (cut; see tollgate show ${id})` : text;
}

type Shown = Pick<Request, "id" | "binary" | "args" | "context">;

export function notificationFor(request: Shown, secrets: Secrets, subjects: boolean): Notification {
  const { id, context } = request;
  const preview = context
    .filter((line) => subjects || !COMMIT_LINE.test(line))
    .map((line) => line.replace(/^ {2}/, ""));
  const parts = [cut(commandText(request), COMMAND_BYTES, id), cut(preview.join("\n"), PREVIEW_BYTES, id)];
  // The server reads a title as a mail header and decodes `=?…?=` in it, so no foreign text goes there.
  const title = `tollgate: allow this? (${id})`;
  return { id, title, message: parts.join("\n").toWellFormed(), buttons: buttons(secrets) };
}
