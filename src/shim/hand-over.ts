/** A shim ends in one of two ways: it becomes the real tool, or it exits with a message. */
import { exec, exitNow } from "../os/exec";
import { programName } from "../os/paths";
import type { Call } from "../recognise/vocabulary";
import { ANSWER, AS_SHIM, FOR_NODE } from "./node-shim";
import { noteHandOver } from "./real-tool";

/** The exit codes that a shell gives for a program that it cannot start. */
export const CANNOT_EXECUTE = 126;
export const NOT_FOUND = 127;

const output = (): typeof import("../os/output") => require("../os/output");

function startedWith(word: string): boolean {
  return process.argv[2] === word && programName(process.argv0).startsWith("tollgate");
}

/** The Node process that was given the shim runs the tool by itself. */
function answerNode(answer: object): never {
  output().writeAll(ANSWER, JSON.stringify(answer));
  return exitNow(0);
}

export function quit(code: number, message: string): never {
  output().tell(message);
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
  const name = process.argv0.includes("/") && !startedWith(AS_SHIM) && programName(real) === tool ? real : tool;
  return { argv: [name, ...args], variables: trail ? { ...variables, ...trail } : variables };
}

export function cannotStart(real: string): never {
  return quit(
    CANNOT_EXECUTE,
    `${real} could not be started: check that it and its interpreter are programs for this machine`,
  );
}

export function handOver(call: Pick<Call, "tool" | "args">, real: string, variables?: Variables): never {
  if (startedWith(FOR_NODE)) answerNode({ real, args: call.args, variables });
  const launch = launchOf(call, real, variables);
  exec(real, launch.argv, launch.variables);
  return cannotStart(real);
}
