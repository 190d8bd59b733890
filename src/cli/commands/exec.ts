import { resolve } from "node:path";
import { programName, workingDirectory } from "../../os/paths";
import { isProgram } from "../../os/quick-files";
import { peekAtInput } from "../../os/standard-input";
import { hasTable } from "../../recognise/tools/all-tools";
import { tryConfig } from "../../settings/config";
import { handOver, quit } from "../../shim/hand-over";
import { findRealTool } from "../../shim/real-tool";
import { runWatched } from "../../shim/watched";
import { isOffByVariable } from "../../state/switch";
import { command } from "../command";

const NOT_FOUND = 127;

export default command({
  description: "Check and run a program that is called by its path",
  examples: ["tollgate exec -- ./node_modules/.bin/vercel --prod"],
  rest: { usage: "-- <program> [arguments]", required: true },
  run(_, words) {
    const [program = "", ...args] = words;
    const call = { tool: programName(program), args, cwd: workingDirectory(), env: process.env, stdin: peekAtInput };
    const real = call.tool === program ? findRealTool(program, args) : program;
    if (real === undefined || !isProgram(real))
      return quit(NOT_FOUND, `${program} was not found, or is not executable`);
    if (isOffByVariable()) return handOver(call, real);
    // A program without a table may be a wrapper such as `sudo`, which the reader of scripts sees through.
    const asScript = !hasTable(call.tool) && !tryConfig().fault;
    const reading = asScript ? { scripts: [{ ...call, line: '"$@"', args: words }] } : undefined;
    return runWatched(call, real, reading, call.tool === program ? program : resolve(program));
  },
});
