import type { Channel } from "./channel";

/** `tollgate run` finds the request in the queue and puts it over the agent's screen. */
export const run: Channel = {
  name: "run",
  joinsAfter: ({ onRun }) => (onRun ? 0 : undefined),
};
