import { errorText } from "../../os/errors";
import { writeAll } from "../../os/output";
import { printable } from "../../os/text";
import type { Ntfy } from "../../policy/config";
import { awaitTap, firstTap, keepTrying } from "../phone/buttons";
import { isOnPhone, markSent, noteFor, withdrawFromPhone } from "../phone/notes";
import { notificationFor } from "../phone/notification";
import { PATIENCE_MS, publish, taps } from "../phone/ntfy";
import { answerRequest, findRequest, type Request } from "../requests";
import type { Channel } from "./channel";

const UNANSWERED_MS = 30_000;
/** An agent that retries in a loop rings the phone no more often than this. */
const RING_AGAIN_MS = 10 * 60_000;

function patiently(signal: AbortSignal): AbortSignal {
  return AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]);
}

function isOpen({ id }: Request): boolean {
  const current = findRequest(id);
  return current !== undefined && !current.answer;
}

async function ring(ntfy: Ntfy, request: Request, signal: AbortSignal): Promise<true> {
  if (!isOpen(request)) return true;
  const note = noteFor(request);
  if (Math.abs(Date.now() - (note.sent ?? 0)) < RING_AGAIN_MS) return true;
  await publish(ntfy, notificationFor(request, note.secrets, ntfy.subjects), signal);
  markSent(request.id, note);
  return true;
}

export const phone: Channel = {
  name: "phone",
  joinsAfter({ notify, id, shownElsewhere }) {
    if (!notify.ntfy) return undefined;
    return shownElsewhere && !(id && isOnPhone(id)) ? UNANSWERED_MS : 0;
  },
  async deliver(request, signal, { notify: { ntfy }, onTerminal }) {
    if (!ntfy) return false;
    // An answer that came just before the note was written did not see it.
    signal.addEventListener("abort", () => isOpen(request) || withdrawFromPhone(request.id));
    const deadline = patiently(signal);
    try {
      // Finds a tap that came while no command waited, and proves that one could be heard.
      const choice = await firstTap(taps(ntfy, false, deadline), noteFor(request).secrets);
      if (choice) answerRequest(request.id, { choice, channel: phone.name });
      return await ring(ntfy, request, deadline);
    } catch (error) {
      const text = `tollgate: the phone was not asked: ${printable(errorText(error))}\n`;
      if (!onTerminal && !signal.aborted) writeAll(2, text);
      return false;
    }
  },
  async show(request, signal, { notify: { ntfy } }) {
    if (!ntfy || !isOpen(request)) return undefined;
    void keepTrying(() => ring(ntfy, request, patiently(signal)), signal);
    const choice = await awaitTap(ntfy, noteFor(request).secrets, signal);
    // Without its note, the phone was unpaired meanwhile.
    return isOnPhone(request.id) ? choice : undefined;
  },
};
