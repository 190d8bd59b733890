import { AGENTS } from "../known-agents/all-agents";
import { exec } from "../os/exec";
import { programName, searchDirectories } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { RUN_VARIABLE } from "../state/ancestry";
import { inHome } from "../state/home";
import { out } from "./output";

const CANNOT_EXECUTE = 126;
const NOT_FOUND = 127;

/** Replaces this process with the program, behind the shims. Gives an exit code if that fails. */
export function execBehindShims(program: readonly string[], id: string): number {
  const [name = "", ...args] = program;
  const keepPath = AGENTS.find((agent) => agent.name === programName(name))?.keepPath ?? [];
  const bin = inHome("bin");
  const path = process.env.PATH ?? searchDirectories(undefined).join(":");
  const PATH = path.startsWith(`${bin}:`) ? path : `${bin}:${path}`;
  // A relative home would be another one in each directory.
  const home: Record<string, string> = process.env.TOLLGATE_HOME ? { TOLLGATE_HOME: inHome() } : {};
  exec(name, [name, ...keepPath, ...args], { PATH, [RUN_VARIABLE]: id, ...home });
  const found = name.includes("/") ? isPresent(name) : Bun.which(name, { PATH }) !== null;
  if (found) out.error(`${name} could not be started`, "Check that it is an executable program.");
  else out.error(`${name} was not found`, "Check how it is spelled, and that it is on your PATH.");
  return found ? CANNOT_EXECUTE : NOT_FOUND;
}
