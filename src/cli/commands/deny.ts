import { isAwaited } from "../../ask/requests";
import { command } from "../command";
import { out } from "../output";
import { confirm } from "../person";
import { describeRequests, pendingById, requestsToAskAbout, submit } from "../queue";

export default command({
  description: "Say no to a waiting command, with a reason if you like",
  examples: ['tollgate deny c41d07 --reason "open a pull request instead"'],
  args: {
    id: {
      type: "positional",
      required: false,
      description: "An id from `tollgate pending`. Without one, it asks about each",
    },
    reason: { type: "string", description: "Tells whoever ran the command what to do instead" },
  },
  async run({ id, reason }) {
    for (const request of id ? [pendingById(id)] : requestsToAskAbout("deny")) {
      if (id || (await confirm(describeRequests([request]), "Deny it?"))) {
        const isLate = !isAwaited(request.id);
        submit(request, { choice: "deny", channel: "cli", reason: reason || undefined });
        if (reason && isLate) out.log("The command had stopped waiting, so your reason is only in the log.");
      }
    }
  },
});
