/**
 * What an agent is told to do about a command that would miss its shim. The only spelling that is ever advised is the
 * tool's plain name. An agent's own rules go by the first word, so a shim's path or a wrapper would escape them.
 */
import type { Refusal } from "../gate/refusal";
import { printable, shellWord } from "../os/text";
import { maskArguments } from "../recognise/mask";
import { asWritten, isUnknown, isWhollyUnknown, type ShellCommand } from "../recognise/shell/command";
import { isSteered, locate, reachesShim } from "../recognise/shell/program-lookup";
import type { Call } from "../recognise/vocabulary";

/** A word that only a run can tell stays for the shell to expand. A line break is spelled out, to keep the advice on one line. */
function shellArgument(word: string): string {
  if (isUnknown(word)) return isWhollyUnknown(word) || !/\s/.test(word) ? asWritten(word) : `"${asWritten(word)}"`;
  return printable(word) === word ? shellWord(word) : `$'${printable(word.replace(/['\\]/g, "\\$&"))}'`;
}

/** A project's own copy of a tool is not the program that the plain name would start. */
function isProjectsCopy(command: ShellCommand): boolean {
  return [locate(command), command.program].some((path) => /(^|\/)(node_modules|\.?venv)\//.test(path ?? ""));
}

/** `shells` are what the agent's shell may be before the line runs. */
export function plainSpelling(command: ShellCommand, call: Call, shells: readonly ShellCommand[]): string | undefined {
  if (isProjectsCopy(command) || !shells.every((shell) => reachesShim({ ...shell, program: call.tool })))
    return undefined;
  const place = command.cwd === shells[0]?.cwd ? "" : `cd ${shellWord(command.cwd)} && `;
  return printable(place + [call.tool, ...maskArguments(call.tool, call.args).map(shellArgument)].join(" "));
}

function whyRefused(command: ShellCommand): string {
  if (command.guessed) return `the line is ${command.tooLarge ? "too large to read" : "not valid shell"}`;
  return isSteered(command) ? "the line changes variables that tollgate relies on" : "this would bypass tollgate";
}

export function refusedAsBypass(command: ShellCommand, spelling: string | undefined): Omit<Refusal, "code"> {
  const why = `${whyRefused(command)}, so no part of the line was run`;
  if (spelling === undefined) {
    const advice =
      "Do not try another spelling. Stop and tell your user. " +
      "They can run the command themselves, or start you again with `tollgate run -- <agent>`, so that tollgate can ask them.";
    return { why, advice };
  }
  const directory = command.lost ? " Keep the directory that you meant it for." : "";
  return {
    why,
    advice: `Run it as \`${spelling}\`, with no wrapper around it and no change to PATH or TOLLGATE.${directory} tollgate then checks it, and asks your user if need be.`,
  };
}
