import { replyToHook } from "../../agents/hook";
import { PROTOCOLS } from "../../agents/protocols/all-protocols";
import { command } from "../command";
import { namedProtocol } from "../install-agents";

export default command({
  description: "Check an agent's shell line, given on stdin, for what would miss the shims",
  examples: ["tollgate hook claude < payload.json"],
  args: { agent: { type: "positional", required: true, description: PROTOCOLS.map(({ name }) => name).join(", ") } },
  run: ({ agent }) => replyToHook(namedProtocol(agent)),
});
