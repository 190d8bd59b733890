/** Which file a command would start, and whether that is a shim of this home which will do its job. */

import { expandTilde, isAbsolute, programName, searchDirectories } from "../../os/paths";
import { canonical, isProgram } from "../../os/quick-files";
import { MARKERS } from "../../state/ancestry";
import { inHome, launcherFile, nodeShimFile } from "../../state/home";
import type { Call } from "../vocabulary";
import { isUnknown, loginPath, type ShellCommand } from "./command";

/** Each of these can make a shim let a command through that it would otherwise ask about. */
const GATE_VARIABLES: readonly string[] = ["TOLLGATE", "TOLLGATE_HOME", "TOLLGATE_SESSION", "TOLLGATE_ASKED"];

const LOGIN_TIMEOUT_MS = 3000;
const MAX_LOGINS = 3;

/** Undefined if there is no such program, or if only a run could tell. */
export function locate({ program, cwd, cwdUnknown, env }: Omit<ShellCommand, "args">): string | undefined {
  const paths = program.includes("/")
    ? [program]
    : searchDirectories(env.PATH).map((each) => `${expandTilde(each, env.HOME)}/${program}`);
  for (const path of paths) {
    if (isUnknown(path) || (cwdUnknown && !isAbsolute(path))) return undefined;
    const full = isAbsolute(path) ? path : `${cwd}/${path}`;
    if (isProgram(full)) return full;
  }
  return undefined;
}

/** Removing the agent's markers counts too, since a shim would then ask on a terminal that the agent can type into. */
export function changesGateVariables({ env }: Pick<ShellCommand, "env">): boolean {
  const isChanged = (name: string): boolean => (env[name] || undefined) !== (process.env[name] || undefined);
  return GATE_VARIABLES.some(isChanged) || MARKERS.some((name) => process.env[name] && !env[name]);
}

const loginPaths = new Map<string, string | undefined>();

export function pathOfLogin(name: string, PATH: string | undefined): string | undefined {
  if (loginPaths.size >= MAX_LOGINS) return undefined;
  const { capture } = require("../../os/spawn") as typeof import("../../os/spawn");
  const { SHELL = "" } = process.env;
  const ask = [programName(SHELL) === name ? SHELL : name, "-lc", "/usr/bin/printenv PATH"];
  const answer = capture(ask, { cwd: "/", env: { ...process.env, PATH } }, LOGIN_TIMEOUT_MS);
  return answer?.status === 0 ? answer.stdout.trimEnd().split("\n").at(-1) : undefined;
}

/**
 * Only a login shell knows what its start-up files do to PATH, so it is asked. The line has not been permitted yet, so it
 * chooses neither the shell's file nor any directory in which that shell looks for programs.
 */
function afterLogin(command: ShellCommand): ShellCommand {
  const [front = "", name, PATH] = (command.env.PATH ?? "").split(new RegExp(`${loginPath("")}([^:]*):(.*)`, "s"));
  const own = [inHome("bin"), ...searchDirectories(process.env.PATH)];
  if (!name || command.program.includes("/") || !searchDirectories(PATH).every((each) => own.includes(each)))
    return command;
  const path = loginPaths.getOrInsertComputed(`${name}:${PATH}`, () => pathOfLogin(name, PATH));
  return path ? { ...command, env: { ...command.env, PATH: front + path } } : command;
}

/** Without `startLogin`, no login shell is asked for its PATH, and a command under one counts as missing the shim. */
export function reachesShim(command: ShellCommand, startLogin = true): boolean {
  if (command.guessed || changesGateVariables(command)) return false;
  const path = locate(startLogin ? afterLogin(command) : command);
  const shims = [process.execPath, inHome("bin", "tollgate"), launcherFile(), nodeShimFile()];
  return path !== undefined && shims.map(canonical).includes(canonical(path));
}

/**
 * Whether the command reaches a shim unless a directory that nobody can name yet, such as one that a sourced file puts on
 * PATH, has a program of the same name.
 */
export function probablyReachesShim(command: ShellCommand): boolean {
  const known = searchDirectories(command.env.PATH).filter(
    (each) => !isUnknown(each) || each.startsWith(loginPath("")),
  );
  return reachesShim({ ...command, env: { ...command.env, PATH: known.join(":") } });
}

/** The calls that a command may be. The program in `$GIT push` or `"$(brew --prefix)/bin/git" push` is known by its words. */
export function callsOf({ program, args, cwd, env }: ShellCommand): Call[] {
  const name = programName(program);
  const tools = isUnknown(name) ? [...new Set(name.toLowerCase().match(/[a-z\d]+/g))] : [name];
  return tools.map((tool) =>
    tool.startsWith("git-")
      ? { tool: "git", args: [tool.slice("git-".length), ...args], cwd, env }
      : { tool, args, cwd, env },
  );
}
