import { describeSwitch, gateState } from "../../settings/gate-state";
import { ownSession } from "../../state/caller";
import { resume } from "../../state/sessions";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Ask again in this shell session, and drop its grants",
  examples: ["tollgate resume"],
  run() {
    resume(ownSession());
    out.log("tollgate: resumed in this shell session");
    for (const left of gateState().switches) out.warn(describeSwitch(left));
  },
});
