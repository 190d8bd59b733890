/** A command in a line is read before the line runs. What it will then do may be more than what it would do now. */
import { programName } from "../../os/paths";
import { isInert } from "../tools/git/commands";
import { unknownPush } from "../tools/git/operation";
import { ANY_REF } from "../tools/git/refspecs";
import { among } from "../tools/options";
import type { Operation } from "../vocabulary";
import { isUnknown, type ShellCommand } from "./command";

/** Whether the command is sure to leave the branch, the remotes and the project's files as they are. */
function changesNothing({ program, args: [first = ""] }: ShellCommand): boolean {
  if (programName(program) !== "git") return ["true", ":", "ls", "sleep"].includes(program);
  return first === "add" || first === "commit" || (isInert(first) && first !== "config");
}

/** Whether the commits that a later push sends may be others than those that are there now. */
export function mayCommit({ program, args: [first = ""] }: ShellCommand): boolean {
  if (programName(program) !== "git") return !among(program, "true : ls sleep head tail grep wc test [");
  return !isInert(first) && !among(first, "add push fetch");
}

/** Commands such as `kubectl config use-context` and `terraform workspace select` change where later ones go. */
function maySwitchTarget({ program, args }: ShellCommand): boolean {
  const switching = "use use-context set-context set-cluster get-credentials update-kubeconfig select switch link";
  if (among(programName(program), "aws gcloud az") && args.some((arg) => among(arg, "set activate login init")))
    return true;
  return programName(program) === "kubectx" || (program !== "git" && args.some((arg) => among(arg, switching)));
}

export function isCertain(command: ShellCommand, line: readonly ShellCommand[]): boolean {
  const comesFirst = line.find((each) => each === command || !changesNothing(each)) === command;
  return comesFirst && !command.cwdUnknown && !command.args.some(isUnknown);
}

/**
 * Gives the operation, followed by all that it could have become when its turn comes. A rule must allow each of them.
 */
export function withWorstCases(
  operation: Operation,
  command: ShellCommand,
  line: readonly ShellCommand[],
): Operation[] {
  const hasUnknownWords = command.args.some(isUnknown);
  if (isCertain(command, line)) return [operation];
  const directory = command.cwdUnknown || isUnknown(operation.directory) ? "/" : operation.directory;
  const { remote, destinations, pattern } = operation;
  const isSpelledOut = (ref: string): boolean =>
    command.args.some((arg) => [arg, `refs/heads/${arg.replace(/^.*[:+]/, "")}`].includes(ref));
  const refs = !hasUnknownWords && destinations?.length && destinations.every(isSpelledOut) ? destinations : [ANY_REF];
  const anywhere = {
    ...operation,
    directory,
    remote: remote && { urls: [] },
    destinations: destinations && refs,
    updates: undefined,
    target: line.slice(0, line.indexOf(command)).some(maySwitchTarget) ? undefined : operation.target,
  };
  return [operation, anywhere, ...(hasUnknownWords && pattern.startsWith("git-push") ? [unknownPush(directory)] : [])];
}
