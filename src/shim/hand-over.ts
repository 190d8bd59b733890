/** A shim's two ways out. */
import { exec, exitNow } from "../os/exec";
import { programName } from "../os/paths";
import { printable } from "../os/text";
import type { Call } from "../recognise/vocabulary";
import { noteHandOver } from "./real-tool";

const CANNOT_EXECUTE = 126;

export function quit(code: number, message: string): never {
  const { writeAll } = require("../os/output") as typeof import("../os/output");
  writeAll(2, `tollgate: ${printable(message)}\n`);
  return exitNow(code);
}

export function handOver(
  { tool, args }: Pick<Call, "tool" | "args">,
  real: string,
  variables?: Record<string, string>,
): never {
  const trail = noteHandOver(real, args);
  // Called by a path, the tool gets its own path: some find their files by it.
  const name = process.argv0.includes("/") && programName(real) === tool ? real : tool;
  exec(real, [name, ...args], trail ? { ...variables, ...trail } : variables);
  return quit(
    CANNOT_EXECUTE,
    `${real} could not be started: check that it and its interpreter are programs for this machine`,
  );
}
