import { remove } from "../../os/files";
import { gateState } from "../../settings/gate-state";
import { offFile } from "../../state/switch";
import { command } from "../command";
import { warnAbout } from "../doctor/all-checks";
import { checkSwitches } from "../doctor/switches";
import { out } from "../output";

export default command({
  description: "Ask again after `tollgate off`",
  examples: ["tollgate on"],
  run() {
    remove(offFile());
    out.log("tollgate: switched on");
    warnAbout(checkSwitches(gateState()));
  },
});
