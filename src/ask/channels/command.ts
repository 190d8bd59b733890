import { launch } from "../../os/spawn";
import { questionLine } from "../question";
import { publicView } from "../requests";
import type { Channel } from "./channel";

/** This channel starts the user's own notifier. It takes no answer, so the person uses `tollgate approve`. */
export const command: Channel = {
  name: "notify.command",
  joinsAfter: ({ notify }) => (notify.command.length > 0 ? 0 : undefined),
  async show(request, _signal, { notify, joined }) {
    const payload = `${JSON.stringify({ ...publicView(request), question: questionLine(request) })}\n`;
    // A notifier that uses curl or ssh must not be asked about, since each question would start it again.
    if (!joined) launch(notify.command, payload, { ...process.env, TOLLGATE: "off" });
    return undefined;
  },
};
