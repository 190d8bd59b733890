import { command } from "../command";
import { confirm } from "../person";
import { describeRequests, pendingById, requestsToAskAbout, submit } from "../queue";

export default command({
  description: "Refuse a request; without an id, ask about each",
  examples: ['tollgate deny c41d07 --reason "open a pull request instead"'],
  args: {
    id: { type: "positional", required: false, description: "The request's id" },
    reason: { type: "string", description: "Tells whoever ran the command what to do instead" },
  },
  async run({ id, reason }) {
    for (const request of id ? [pendingById(id)] : requestsToAskAbout("deny")) {
      if (id || (await confirm(describeRequests([request]), "Deny it?"))) {
        submit(request, { choice: "deny", channel: "cli", reason: reason || undefined });
      }
    }
  },
});
