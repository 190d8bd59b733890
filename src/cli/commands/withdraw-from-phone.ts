import { keepTrying } from "../../ask/phone/buttons";
import { unpublish } from "../../ask/phone/ntfy";
import { tryConfig } from "../../settings/config";
import { command } from "../command";

const GIVE_UP_MS = 10_000;

export default command({
  description: "Take a settled request's notification off the phone",
  examples: ["tollgate withdraw-from-phone c41d07"],
  hidden: true,
  args: { id: { type: "positional", required: true } },
  async run({ id }) {
    const { ntfy } = tryConfig().config.notify;
    if (!ntfy || !/^\w+$/.test(id)) return;
    await keepTrying(() => unpublish(ntfy, id).then(() => true), AbortSignal.timeout(GIVE_UP_MS));
  },
});
