import { dropApprovals } from "../../ask/answering";
import { counted } from "../../os/text";
import { revokeGrants } from "../../state/sessions";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Take back every `a` and `b` answer, and every unused yes",
  examples: ["tollgate revoke"],
  run() {
    const approvals = dropApprovals().length;
    out.log(`Revoked ${counted(revokeGrants(), "grant")} and ${counted(approvals, "unused approval")}.`);
  },
});
