import { DIALECTS } from "../hooks/dialects/table";
import { command } from "./command";
import { replyToHook } from "./hook-reply";
import { namedDialect } from "./install-agents";

export default command({
  description: "Check an agent's shell line, given on stdin, for what would miss the shims",
  examples: ["tollgate hook claude < payload.json"],
  args: { agent: { type: "positional", required: true, description: DIALECTS.map(({ name }) => name).join(", ") } },
  run: ({ agent }) => replyToHook(namedDialect(agent)),
});
