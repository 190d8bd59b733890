import { present } from "../../state/presence";
import type { Channel } from "./channel";

/** `tollgate watch` finds the request in the queue. */
export const watch: Channel = {
  name: "watch",
  joinsAfter: () => (present("watch").length > 0 ? 0 : undefined),
};
