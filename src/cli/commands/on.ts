import { trySessionState } from "../../gate/assess";
import { identifyCaller } from "../../state/caller";
import { switchOn } from "../../state/switch";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Switch the gate back on in all sessions",
  examples: ["tollgate on"],
  run() {
    switchOn();
    out.log("tollgate: switched on");
    if (trySessionState(identifyCaller()).paused)
      out.warn("this shell session is still paused; `tollgate resume` ends that");
  },
});
