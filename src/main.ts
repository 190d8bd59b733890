import { programName } from "./os/paths";
import { shim } from "./shim/shim";

const name: string = programName(process.argv0);
const args: string[] = process.argv.slice(2);

if (name.startsWith("tollgate")) void import("./cli/cli").then(({ cli }) => cli(args));
else shim(name, args);
