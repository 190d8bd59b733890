import { dropApprovals } from "../../ask/answering";
import { counted } from "../../os/text";
import { revokeGrants } from "../../state/sessions";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Drop the grants of every session, and approvals not yet used",
  examples: ["tollgate revoke"],
  run() {
    const approvals = dropApprovals().length;
    out.log(`Revoked ${counted(revokeGrants(), "grant")} and ${counted(approvals, "unused approval")}.`);
  },
});
