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

type Variables = Record<string, string>;

/** The words and the further variables with which the real tool is started. */
export function launchOf(
  { tool, args }: Pick<Call, "tool" | "args">,
  real: string,
  variables?: Variables,
): { argv: string[]; variables?: Variables } {
  const trail = noteHandOver(real, args);
  // Called by a path, the tool gets its own path: some find their files by it.
  const name = process.argv0.includes("/") && programName(real) === tool ? real : tool;
  return { argv: [name, ...args], variables: trail ? { ...variables, ...trail } : variables };
}

export function cannotStart(real: string): never {
  return quit(
    CANNOT_EXECUTE,
    `${real} could not be started: check that it and its interpreter are programs for this machine`,
  );
}

export function handOver(call: Pick<Call, "tool" | "args">, real: string, variables?: Variables): never {
  const launch = launchOf(call, real, variables);
  exec(real, launch.argv, launch.variables);
  return cannotStart(real);
}
