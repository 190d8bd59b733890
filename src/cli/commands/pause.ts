import { askIfInsideAgent } from "../../gate/admin";
import { ownSession } from "../../state/caller";
import { pause } from "../../state/sessions";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Let every command through in this terminal, until `tollgate resume`",
  examples: ["tollgate pause"],
  async run() {
    const session = ownSession();
    await askIfInsideAgent("stops all questions in the agent's terminal");
    pause(session);
    out.log("tollgate: PAUSED in this terminal, until you run `tollgate resume`");
    out.log("Until then every command here runs, even one that a rule denies.");
  },
});
