/** The way through the gate for a command that was about to miss it. The hook must let this very spelling pass. */

import type { Refusal } from "../gate/refusal";
import { isPresent } from "../os/quick-files";
import { printable, shellWord } from "../os/text";
import { maskArguments } from "../recognise/mask";
import { asWritten, isUnknown, isWhollyUnknown, type ShellCommand } from "../recognise/shell/command";
import { isSteered, locate, reachesShim } from "../recognise/shell/program-lookup";
import type { Call } from "../recognise/vocabulary";
import { inHome, lastingBinary } from "../state/home";

/** `bases` are what the agent's shell may be before the line. */
function gatedProgram(command: ShellCommand, tool: string, bases: readonly ShellCommand[]): string[] {
  const shim = inHome("bin", tool);
  const path = isUnknown(command.program) ? tool : command.program;
  // A project's own copy is not the one that a shim would find.
  const own = [locate(command), path].find((each) => each?.includes("node_modules/"));
  if (isPresent(shim) && !own) return [bases.every((base) => reachesShim({ ...base, program: tool })) ? tool : shim];
  const tollgate = lastingBinary();
  return [tollgate, "exec", "--", own ?? (path.endsWith(tool) ? path : tool)];
}

/** What only a run can tell stays for the shell to expand. The refusal is one line, so a line break is spelled out. */
function argument(word: string): string {
  if (isUnknown(word)) return isWhollyUnknown(word) || !/\s/.test(word) ? asWritten(word) : `"${asWritten(word)}"`;
  return printable(word) === word ? shellWord(word) : `$'${printable(word.replace(/['\\]/g, "\\$&"))}'`;
}

export function refusedPastShims(
  command: ShellCommand,
  call: Call,
  bases: readonly ShellCommand[],
): Pick<Refusal, "why" | "advice"> {
  const args = maskArguments(call.tool, call.args).map(argument);
  const line = [...gatedProgram(command, call.tool, bases).map(shellWord), ...args].join(" ");
  const place = command.cwd === bases[0]?.cwd ? "" : `cd ${shellWord(command.cwd)} && `;
  const how = command.guessed
    ? `the line is ${command.tooLarge ? "too large to read" : "not valid shell"}`
    : isSteered(command)
      ? "the line changes variables that tollgate relies on"
      : "as written it may not pass tollgate's check";
  return {
    why: `${how}, so no part of the line was run`,
    advice:
      `Run it as \`${printable(place + line)}\`, with no wrapper around it and no change to PATH or TOLLGATE. ` +
      `${command.lost ? "Keep the directory that you meant it for. " : ""}Your user is then asked.`,
  };
}
