import { askIfInsideAgent } from "../../gate/admin";
import { switchOff } from "../../state/switch";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Switch the gate off in all sessions",
  examples: ["tollgate off"],
  async run() {
    await askIfInsideAgent();
    switchOff();
    out.log("tollgate: DISABLED in all sessions, until `tollgate on`");
  },
});
