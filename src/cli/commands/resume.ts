import { ownSession } from "../../state/caller";
import { resume } from "../../state/sessions";
import { isOff } from "../../state/switch";
import { command } from "../command";
import { out } from "../output";

export default command({
  description: "Ask again in this shell session, and drop its grants",
  examples: ["tollgate resume"],
  run() {
    resume(ownSession());
    out.log("tollgate: resumed in this shell session");
    if (isOff()) out.warn("it is still off everywhere; `tollgate on` ends that");
  },
});
