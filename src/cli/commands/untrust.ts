import { resolve } from "node:path";
import { askIfInsideAgent } from "../../gate/admin";
import { canonical } from "../../os/quick-files";
import { untrust } from "../../settings/projects";
import { command } from "../command";
import { printLines } from "../output";

export default command({
  description: "Stop trusting a project's files",
  examples: ["tollgate untrust"],
  args: { directory: { type: "positional", required: false, description: "Default: the working directory" } },
  async run({ directory = "." }) {
    // Without trust the project's watchlist is gone, so its tools would run unasked.
    await askIfInsideAgent("stops trusting a project's tollgate files");
    const start = canonical(resolve(directory));
    const withdrawn = untrust(start).map((each) => `No longer trusted: ${each}`);
    printLines(withdrawn.length > 0 ? withdrawn : [`Nothing in or above ${start} was trusted.`]);
  },
});
