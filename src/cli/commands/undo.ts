import type { Logged } from "../../audit/read";
import { gate } from "../../gate/gate";
import type { Intent } from "../../gate/intent";
import { printRefusal } from "../../gate/refusal";
import { Fault } from "../../os/errors";
import { workingDirectory } from "../../os/paths";
import { temporaryDirectory } from "../../os/temporary";
import { readResult, recordResult } from "../../remote/results";
import { changesOfEntry, entriesToUndo } from "../../remote/undo/entry";
import { prepareRestoration, type Restoration } from "../../remote/undo/prepare";
import { tryConfig } from "../../settings/config";
import { world } from "../../shim/real-tool";
import { identifyCaller } from "../../state/caller";
import { command, DRY_RUN_FLAG } from "../command";
import { out, printLines } from "../output";
import { describePlan, describeSuccess } from "../undo/messages";
import { pushesOf, restore } from "../undo/restore";

function nothingToUndo(entry: Logged): Fault {
  const result = readResult(entry.id);
  const hasChanged = changesOfEntry(entry).length > 0;
  const why = result?.undoneBy ? "has been undone already" : "never landed, or has been put back since";
  return new Fault(
    `there is nothing to undo: the push ${entry.id} ${hasChanged ? why : "never landed or changed no ref"}`,
  );
}

export default command({
  description: "Take back a push: put the remote as it was before",
  examples: ["tollgate undo", "tollgate undo b3f09a1c --dry-run"],
  args: {
    id: {
      type: "positional",
      required: false,
      description: "An id from `tollgate log`. Default: this worktree's last push that landed",
    },
    ...DRY_RUN_FLAG,
  },
  async run(args) {
    const program = world.gitProgram();
    if (program === undefined) throw new Fault("there is no git on PATH", "Install git, and try again.");
    const [cwd, loaded] = [workingDirectory(), tryConfig()];
    const online = loaded.config.check_remote;
    const entries = entriesToUndo(args.id, cwd, world);
    const [entry] = entries;

    using scratch = temporaryDirectory();
    const restorations: Restoration[] = [];
    for (const [index, changes] of entries.flatMap(changesOfEntry).entries()) {
      const restoration = await prepareRestoration(changes, {
        world,
        cwd,
        online,
        scratch: `${scratch.path}/${index}`,
      });
      if (restoration.refs.length > 0) restorations.push(restoration);
    }
    if (restorations.length === 0) throw nothingToUndo(entry);
    printLines(describePlan(entry, restorations));
    if (entries.some(({ id }) => readResult(id)?.hasUnloggedInner)) {
      out.warn("that push also pushed a submodule, which tollgate did not log and cannot put back");
    }
    if (args["dry-run"]) return 0;
    printLines(["", "Carrying out that plan takes a push:"]);

    const label = { tool: "tollgate", args: ["undo", entry.id ?? ""], cwd };
    const read = (): Intent => ({ label, operations: restorations.flatMap((each) => pushesOf(each, world)) });
    const intent = read();
    let undoneBy: string | undefined;
    const onAllowed = (allowed: { entry?: string }): void => {
      undoneBy = allowed.entry;
    };
    const refusal = await gate(intent, read, { world, loaded, caller: identifyCaller(), onAllowed });
    if (refusal) {
      printRefusal(intent, refusal);
      return refusal.code;
    }
    await restore(restorations, { world, program, online, entry: undoneBy });
    for (const { id } of entries) {
      const result = readResult(id);
      if (result) recordResult(id, { ...result, undoneBy });
    }
    printLines(describeSuccess(restorations, world));
    return 0;
  },
});
