import { command, UsageError } from "../command";
import { PUBLIC_SERVER, pairPhone, TOKEN_VARIABLE, unpairPhone } from "../pair-phone";

export default command({
  description: "Answer questions on your phone, with the ntfy app",
  examples: [
    "tollgate phone",
    `${TOKEN_VARIABLE}=tk_… tollgate phone --server https://ntfy.example.com`,
    "tollgate phone --off",
  ],
  args: {
    server: {
      type: "string",
      valueHint: "url",
      description: `The ntfy server (default: the one in use, or else ${PUBLIC_SERVER})`,
    },
    "hide-subjects": { type: "boolean", description: "Keep commit subjects off the phone and its server" },
    off: { type: "boolean", description: "Unpair the phone" },
  },
  run({ server, "hide-subjects": hideSubjects, off }) {
    if (!off) return pairPhone({ server, hideSubjects });
    if (server !== undefined || hideSubjects) throw new UsageError("--off takes no other option");
    return unpairPhone();
  },
});
