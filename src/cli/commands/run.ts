import { areShimsCurrent, installShims, toolsToLink } from "../../install/shims";
import { need } from "../../os/abilities";
import { endLike, feedsPipeline } from "../../os/job";
import { openKeyboard } from "../../os/keyboard";
import { watchedTools } from "../../policy/patterns";
import { proxy } from "../../run/proxy";
import { gateState } from "../../settings/gate-state";
import type { Settings } from "../../settings/settings";
import { prepareFastLane } from "../../shim/fast-lane";
import { RUN_VARIABLE } from "../../state/ancestry";
import { identifyCaller } from "../../state/caller";
import { announce, shortId } from "../../state/presence";
import { command } from "../command";
import { findingsFor, warnAbout } from "../doctor/all-checks";
import { execBehindShims } from "../exec-behind-shims";

/** Also links the watched tools that were installed since the last time. */
function provideShims(settings: Settings): void {
  const tools = toolsToLink(watchedTools(settings));
  if (areShimsCurrent(tools)) return;
  installShims(tools);
  prepareFastLane();
}

export default command({
  description: "Start an agent so that tollgate's questions appear on its screen",
  examples: ["tollgate run -- claude", "tollgate run -- codex --model o3"],
  rest: { usage: "-- <command> [arguments]", required: true },
  async run(_, program) {
    need("pseudo-terminals", "`tollgate run`");
    const caller = identifyCaller();
    const state = gateState(caller);
    provideShims(state);
    warnAbout(await findingsFor("run", { state, caller, program }));

    // Inside an agent the terminal is the agent's, and a question on it would be the agent's to answer.
    const keyboard = caller.agent === undefined ? openKeyboard(feedsPipeline()) : undefined;
    if (!keyboard || keyboard.inBackground()) return execBehindShims(program, process.env[RUN_VARIABLE] || shortId());
    const id = shortId();
    const leave = announce("run", id);
    return endLike(
      await proxy(keyboard, id, (pty) => ["start-on-pty", id, "--lead", pty, "--", ...program]).finally(leave),
    );
  },
});
