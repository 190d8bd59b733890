import { countEntries } from "../../audit/read";
import { auditFiles, withAuditLock } from "../../audit/write";
import { askIfInsideAgent } from "../../gate/admin";
import { Fault } from "../../os/errors";
import { remove } from "../../os/files";
import { counted } from "../../os/text";
import { inHome } from "../../state/home";
import { command, DRY_RUN_FLAG } from "../command";
import { out, printLines } from "../output";
import { canAskPerson, confirm } from "../person";

export default command({
  description: "Delete the log, and the commits that were kept for `undo`",
  examples: ["tollgate clear-logs --dry-run"],
  args: { ...DRY_RUN_FLAG, yes: { type: "boolean", alias: "y", description: "Delete without asking" } },
  async run(args) {
    const files = auditFiles();
    const what = `${counted(countEntries(), "entry", "entries")} in ${counted(files.length, "file")}`;
    if (args["dry-run"]) return printLines([`Would delete ${what}`, ...files.map((file) => `  ${file}`)]);
    if (
      !(await askIfInsideAgent("deletes the log, and the commits that were kept for undo")) &&
      !args.yes &&
      files.length > 0
    ) {
      if (!canAskPerson())
        throw new Fault(
          "nothing was deleted, because there is no terminal to confirm it on",
          `Add --yes to delete ${what}.`,
        );
      if (!(await confirm(["Pushes in the log can no longer be undone afterwards."], `Delete ${what}?`)))
        throw new Fault("nothing was deleted");
    }
    withAuditLock(() => auditFiles().forEach(remove));
    // Without its entry, what was kept for `undo` is of no use.
    remove(inHome("undo"));
    out.log(`Deleted ${what}`);
  },
});
