/**
 * What an agent is told to do about a command that would miss its shim. The only spelling that is ever advised is the
 * tool's plain name. An agent's own rules go by the first word, so a shim's path or a wrapper would escape them.
 */
import type { Refusal } from "../gate/refusal";
import { parentOf } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { printable, shellWord } from "../os/text";
import { asWritten, isUnknown, isWhollyUnknown, type ShellCommand } from "../recognise/shell/command";
import { changesGateVariables, locate, probablyReachesShim, reachesShim } from "../recognise/shell/program-lookup";
import type { Call } from "../recognise/vocabulary";

/** A word that only a run can tell stays for the shell to expand. A line break is spelled out, to keep the advice on one line. */
function shellArgument(word: string): string {
  if (isUnknown(word)) return isWhollyUnknown(word) || !/\s/.test(word) ? asWritten(word) : `"${asWritten(word)}"`;
  return printable(word) === word ? shellWord(word) : `$'${printable(word.replace(/['\\]/g, "\\$&"))}'`;
}

/** A project's own copy of a tool is not the program that the plain name would start. */
function isProjectsCopy(command: ShellCommand): boolean {
  const paths = [locate(command) ?? "", command.program];
  const isInVirtualEnvironment = isPresent(`${parentOf(paths[0] || "/")}/../pyvenv.cfg`);
  return isInVirtualEnvironment || paths.some((path) => /(^|\/)(node_modules|\.?venv)\/|^(\.\/)?bin\//.test(path));
}

/**
 * Gives the command under its tool's plain name, if that would meet the shim. `shells` are what the agent's shell may be
 * before the line runs.
 */
export function plainSpelling(
  command: ShellCommand,
  { tool, args }: Pick<Call, "tool" | "args">,
  shells: readonly ShellCommand[],
): string | undefined {
  if (isProjectsCopy(command) || !shells.every((shell) => reachesShim({ ...shell, program: tool }))) return undefined;
  const place = command.cwd === shells[0]?.cwd ? "" : `cd ${shellWord(command.cwd)} && `;
  return printable(place + [tool, ...args.map(shellArgument)].join(" "));
}

function whyRefused(command: ShellCommand, isPathInDoubt: boolean): string {
  if (command.guessed) return `the line is ${command.tooLarge ? "too large to read" : "not valid shell"}`;
  if (changesGateVariables(command)) return "the line changes variables that tollgate relies on";
  return isPathInDoubt ? "a change to PATH in the line may bypass tollgate" : "this would bypass tollgate";
}

function adviceFor(command: ShellCommand, spelling: string | undefined, isPathInDoubt: boolean): string[] {
  if (spelling !== undefined) {
    return [
      `Run it as \`${spelling}\`, with no wrapper around it and no change to PATH or TOLLGATE.`,
      ...(isPathInDoubt ? ["Give it a line of its own, apart from any `source`, `eval` or `nvm use`."] : []),
      ...(command.cwdUnknown ? ["Keep the directory that you meant it for."] : []),
      "tollgate then checks it, and asks your user if need be.",
    ];
  }
  return [
    "Do not try another spelling. Stop and tell your user.",
    "They can run it themselves, or start you with `tollgate run -- <agent>`, so that tollgate can ask them.",
  ];
}

export function refusedAsBypass(command: ShellCommand, spelling: string | undefined): Omit<Refusal, "code"> {
  const isPathInDoubt = probablyReachesShim(command);
  return {
    why: `${whyRefused(command, isPathInDoubt)}, so no part of the line was run`,
    advice: adviceFor(command, spelling, isPathInDoubt).join("\n"),
  };
}
