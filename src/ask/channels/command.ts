import { launch } from "../../os/spawn";
import { questionLine } from "../question";
import { publicView } from "../requests";
import type { Channel } from "./channel";

/** The user's own notifier. It only tells; the answer comes through `tollgate approve`. */
export const command: Channel = {
  name: "notify.command",
  joinsAfter: ({ notify }) => (notify.command.length > 0 ? 0 : undefined),
  async show(request, _signal, { notify, joined }) {
    const payload = `${JSON.stringify({ ...publicView(request), question: questionLine(request) })}\n`;
    if (!joined) launch(notify.command, payload);
    return undefined;
  },
};
