import { replyToHook } from "../../agents/hook";
import { DIALECTS } from "../../agents/protocols/all-protocols";
import { command } from "../command";
import { namedDialect } from "../install-agents";

export default command({
  description: "Check an agent's shell line, given on stdin, for what would miss the shims",
  examples: ["tollgate hook claude < payload.json"],
  args: { agent: { type: "positional", required: true, description: DIALECTS.map(({ name }) => name).join(", ") } },
  run: ({ agent }) => replyToHook(namedDialect(agent)),
});
