/** Runs between a tool manager and the program that it starts, and puts the shims first on PATH again. */
import { exec } from "../os/exec";
import { isPresent } from "../os/quick-files";
import { withShimsFirst } from "./ahead-directory";
import { CANNOT_EXECUTE, NOT_FOUND, quit } from "./hand-over";

/** This leaves no note of the hand-over, which would replace that of a wrapper that the program is about to run. */
export function execWithShims(path: string, argv: readonly string[]): never {
  exec(path, argv, withShimsFirst(process.env.PATH));
  const exists = path.includes("/") ? isPresent(path) : Bun.which(path) !== null;
  return exists
    ? quit(CANNOT_EXECUTE, `${path} could not be started: check that it is an executable program`)
    : quit(NOT_FOUND, `${path} was not found: check its name, and that it is installed`);
}

/** `tollgate with-shims <program> [arguments]` */
export function run(argv: readonly string[]): never {
  return execWithShims(argv[0] ?? "", argv);
}
