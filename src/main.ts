import { programName } from "./os/paths";
import { shim } from "./shim/shim";

const name: string = programName(process.argv0);
const args: string[] = process.argv.slice(2);

if (!name.startsWith("tollgate")) shim(name, args);
else if (args[0] !== "hook" || !(require("./agents/hook") as typeof import("./agents/hook")).takeHook(args)) {
  void import("./cli/cli").then(({ cli }) => cli(args));
}
