import { askIfInsideAgent } from "../../gate/admin";
import { writeAtomically } from "../../os/files";
import { offFile } from "../../state/switch";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Switch the gate off in all sessions",
  examples: ["tollgate off"],
  async run() {
    await askIfInsideAgent();
    writeAtomically(offFile(), "");
    out.log("tollgate: DISABLED in all sessions, until `tollgate on`");
  },
});
