import { errorText } from "../../os/errors";
import { tell } from "../../os/output";
import type { Ntfy } from "../../policy/config";
import { awaitTap, storedTap } from "../phone/buttons";
import { isOnPhone, markSent, noteFor, withdrawFromPhone } from "../phone/notes";
import { notificationFor } from "../phone/notification";
import { publish } from "../phone/ntfy";
import { keepTrying } from "../phone/retry";
import { findRequest, type Request } from "../requests";
import type { Channel } from "./channel";

const UNANSWERED_MS = 30_000;
/** An agent that retries in a loop rings the phone no more often than this. */
const RING_AGAIN_MS = 10 * 60_000;

function isOpen({ id }: Request): boolean {
  const current = findRequest(id);
  return current !== undefined && !current.answer;
}

async function ring(ntfy: Ntfy, request: Request, signal: AbortSignal): Promise<void> {
  if (!isOpen(request)) return;
  const note = noteFor(request);
  if (Math.abs(Date.now() - (note.sent ?? 0)) < RING_AGAIN_MS) return;
  await publish(ntfy, notificationFor(request, note.secrets, ntfy), signal);
  markSent(request.id, note);
}

export const phone: Channel = {
  name: "phone",
  isRemote: true,
  joinsAfter({ notify, id, shownElsewhere }) {
    if (!notify.ntfy) return undefined;
    return shownElsewhere && !(id && isOnPhone(id)) ? UNANSWERED_MS : 0;
  },
  async show(request, signal, { notify: { ntfy }, onTerminal }, report) {
    if (!ntfy || !isOpen(request)) return undefined;
    // An answer from another channel that came just before the note was written could not withdraw it.
    signal.addEventListener("abort", () => isOpen(request) || withdrawFromPhone(request.id));
    const mention = (text: string): void => {
      if (!onTerminal && !signal.aborted) tell(text);
    };
    let hasFailed = false;
    const retrying = (error: unknown): void => {
      if (!hasFailed) mention(`the phone has not been reached yet, so tollgate keeps trying: ${errorText(error)}`);
      hasFailed = true;
      report("retrying");
    };

    try {
      const wasOnPhone = isOnPhone(request.id);
      const { secrets } = noteFor(request);
      // A button may have been tapped while no command was waiting.
      let tap = wasOnPhone ? await keepTrying(() => storedTap(ntfy, secrets, signal), signal, retrying) : undefined;
      // That tap was given for another run, whose script and shell session may not be this one's.
      if (tap && tap !== "deny") tap = "once";
      if (!tap) {
        await keepTrying(() => ring(ntfy, request, signal), signal, retrying);
        report("showing");
        tap = await awaitTap(ntfy, secrets, signal);
      }
      // If the note is gone, the phone was unpaired or its taps were revoked meanwhile.
      return tap && isOnPhone(request.id) ? { choice: tap } : undefined;
    } catch (error) {
      mention(`the question cannot be answered on the phone: ${errorText(error)}`);
      throw error;
    }
  },
};
