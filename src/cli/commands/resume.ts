import { gateState } from "../../settings/gate-state";
import { ownSession } from "../../state/caller";
import { resume } from "../../state/sessions";
import { command } from "../command";
import { warnAbout } from "../doctor/all-checks";
import { checkSwitches } from "../doctor/switches";
import { out } from "../output";

export default command({
  description: "Ask again in this terminal, and forget its `a` and `b` answers",
  examples: ["tollgate resume"],
  run() {
    resume(ownSession());
    out.log("tollgate: resumed in this terminal");
    warnAbout(checkSwitches(gateState()));
  },
});
