import { answerRequest, awaitedIds } from "../ask/requests";
import { command } from "./command";
import { refuseInsideAgent } from "./person";
import { askAbout, isSettled, pendingById } from "./queue";

export default command({
  description: "Ask about one request, inside a tmux popup",
  examples: ["tollgate popup c41d07"],
  hidden: true,
  args: { id: { type: "positional", required: true, description: "The request's id" } },
  async run({ id }) {
    refuseInsideAgent("popup");
    const choice = await askAbout(pendingById(id), (request) => isSettled(request) || !awaitedIds().has(id));
    if (choice) answerRequest(id, { choice, channel: "tmux" });
  },
});
