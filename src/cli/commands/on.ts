import { remove } from "../../os/files";
import { describeSwitch, gateState } from "../../settings/gate-state";
import { offFile } from "../../state/switch";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Switch the gate back on in all sessions",
  examples: ["tollgate on"],
  run() {
    remove(offFile());
    out.log("tollgate: switched on");
    for (const left of gateState().switches) out.warn(describeSwitch(left));
  },
});
