import { askIfInsideAgent } from "../../gate/admin";
import { writeAtomically } from "../../os/files";
import { offFile } from "../../state/switch";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Let every command through, in every terminal, until `tollgate on`",
  examples: ["tollgate off"],
  async run() {
    await askIfInsideAgent("switches tollgate off in every terminal");
    writeAtomically(offFile(), "");
    out.log("tollgate: DISABLED in every terminal, until you run `tollgate on`");
    out.log("Until then every command runs, even one that a rule denies.");
  },
});
