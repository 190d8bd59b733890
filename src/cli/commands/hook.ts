import { replyToHook } from "../../agents/hook";
import { AGENTS } from "../../known-agents/all-agents";
import { command } from "../command";
import { namedAgent } from "../install-agents";

export default command({
  description: "Check a command for an agent; `setup` makes agents call this",
  examples: ["tollgate hook claude < payload.json"],
  args: { agent: { type: "positional", required: true, description: AGENTS.map(({ name }) => name).join(", ") } },
  run: ({ agent }) => replyToHook(namedAgent(agent)),
});
