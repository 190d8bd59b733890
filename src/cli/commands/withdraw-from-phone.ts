import { unpublish } from "../../ask/phone/ntfy";
import { keepTrying } from "../../ask/phone/retry";
import { tryConfig } from "../../settings/config";
import { command } from "../command";

const GIVE_UP_MS = 30_000;

export default command({
  description: "Take a settled request's notification off the phone",
  examples: ["tollgate withdraw-from-phone c41d07"],
  hidden: true,
  args: { id: { type: "positional", required: true } },
  async run({ id }) {
    const { ntfy } = tryConfig().config.notify;
    if (!ntfy || !/^\w+$/.test(id)) return;
    await keepTrying(() => unpublish(ntfy, id), AbortSignal.timeout(GIVE_UP_MS));
  },
});
