import { askIfInsideAgent } from "../../gate/admin";
import { removeChoices } from "../../install/choices";
import { planHookRemoval, removeHooks } from "../../install/hooks/registration";
import { planRemoval, removeBlocks } from "../../install/shells/start-up";
import { removeShims } from "../../install/shims";
import { remove } from "../../os/files";
import { withTilde } from "../../os/paths";
import { removeShimsAhead } from "../../shim/ahead-directory";
import { execPathsDirectory } from "../../shim/exec-path";
import { miseShimsDirectory, realMise, repairMiseShims } from "../../shim/mise-shims";
import { candidates } from "../../shim/real-tool";
import { inHome } from "../../state/home";
import { command } from "../command";
import { describeRemoval } from "../edits";
import { out, printLines, wrapped } from "../output";

export default command({
  description: "Remove tollgate, but keep your config and log",
  examples: ["tollgate uninstall"],
  async run() {
    await askIfInsideAgent("removes tollgate, so that nothing is asked any more");
    const blocks = planRemoval();
    const hooks = planHookRemoval();
    removeBlocks(blocks);
    removeHooks(hooks);
    removeChoices();
    printLines([...describeRemoval(blocks, "lines for PATH"), ...describeRemoval(hooks, "hook")]);
    const mise = realMise(candidates("mise"));
    if (mise) repairMiseShims(miseShimsDirectory(), mise);
    const tools = removeShims();
    remove(execPathsDirectory());
    removeShimsAhead();
    printLines(
      wrapped("", tools.length > 0 ? `Removed the shims for ${tools.join(", ")}.` : "There were no shims to remove."),
    );
    out.log(`Your config, the log and the commits kept for undo stay in ${withTilde(inHome())}.`);
    out.log("Delete that directory if you do not want them.");
    out.log("Restart your editors and agents, since they may remember where git was.");
    out.log("In a shell that is still open, run `hash -r`.");
  },
});
