import { programName } from "./os/paths";
import { WITH_SHIMS } from "./shim/ahead";
import { AS_SHIM, FOR_NODE } from "./shim/node-shim";
import { shim } from "./shim/shim";

const name: string = programName(process.argv0);
const args: string[] = process.argv.slice(2);

if (!name.startsWith("tollgate")) shim(name, args);
else if (name === "tollgate-relay")
  (require("./os/standard-input") as typeof import("./os/standard-input")).relay(Number(args[0]));
else if (args[0] === AS_SHIM || args[0] === FOR_NODE) shim(programName(args[1] ?? ""), args.slice(2));
else if (args[0] === WITH_SHIMS)
  (require("./shim/with-shims") as typeof import("./shim/with-shims")).run(args.slice(1));
else if (args[0] !== "hook" || !(require("./agents/hook") as typeof import("./agents/hook")).takeHook(args)) {
  void import("./cli/cli").then(({ cli }) => cli(args));
}
