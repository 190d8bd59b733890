import { oneOf } from "../../os/text";
import { command, UsageError } from "../command";
import { SCRIPTS } from "../completion-scripts";
import { write } from "../output";

export default command({
  description: "Print the script for Tab completion in your shell",
  examples: ['eval "$(tollgate completions bash)"', "tollgate completions fish | source"],
  args: { shell: { type: "positional", required: true, description: oneOf(Object.keys(SCRIPTS)) } },
  run({ shell }) {
    const script = Object.hasOwn(SCRIPTS, shell) ? SCRIPTS[shell] : undefined;
    if (!script) throw new UsageError(`completions takes ${oneOf(Object.keys(SCRIPTS))}`);
    write(script);
  },
});
