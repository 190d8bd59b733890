/** Decides whether an agent's shell line may go on. Where a command meets a shim, the asking is left to that. */

import { type Assessment, assess, intentOf, operationsIn, withLocalFindings } from "../gate/assess";
import { logAssessment, logIntent } from "../gate/log";
import { ownCommand } from "../gate/question";
import { type Refusal, refusalText, refusedByFault, refusedByRule } from "../gate/refusal";
import type { LineRequest } from "../known-agents/agent";
import { attempt } from "../os/errors";
import { warnOnFailure } from "../os/output";
import { programName } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { actionOf, type Verdict } from "../policy/decide";
import { maskArguments } from "../recognise/mask";
import { isLate, LONGEST_LINE } from "../recognise/shell/budget";
import { asWritten, isUnknown, type ShellCommand } from "../recognise/shell/command";
import { commandsIn } from "../recognise/shell/line";
import { callsOf, locate, probablyReachesShim, reachesShim } from "../recognise/shell/program-lookup";
import { isCertain, mayCommit, withWorstCases } from "../recognise/shell/worst-case";
import { type Call, type Harm, isPush, type Operation, type World } from "../recognise/vocabulary";
import { gateState } from "../settings/gate-state";
import { settingsFor } from "../settings/settings";
import { inHome } from "../state/home";
import { plainSpelling, refusedAsBypass } from "./advice";
import { isVariableName, variablesMentionedIn, withVariableNames } from "./as-written";
import { askInHook, canBeAskedInHook, type Unshimmed } from "./ask-in-hook";
import { askAboutLine } from "./dialog";
import { environmentsOf } from "./environments";
import { isForPeople } from "./for-people";
import { contextOf, type HookCall, type HookContext, watchedBy } from "./hook-call";

/** A line, as it reads in one of the environments that the agent's shell may have. */
interface Line {
  /** The names of the variables in its text. */
  variables: ReadonlySet<string>;
  commands: readonly ShellCommand[];
  /** What the agent's shell may be before the line runs. */
  shells: readonly ShellCommand[];
  /** The commands that the hook takes through the gate itself, once nothing else refuses the line. */
  unshimmed: Unshimmed[];
}

/** `allowed-once` is not among them, because an approval has to be used up. */
const SIMPLY_ALLOWED: readonly Verdict[] = ["pass", "allowed-off", "allowed-paused", "allowed-session", "allowed-rule"];

/** On a busy machine the time may run out for an ordinary line, so this many commands are still judged. */
const COMMANDS_AFTER_DEADLINE = 1000;

/** It counts as a secret, since that is the worst that the missing check could have found. */
const UNCHECKED: Harm = {
  kind: "secret",
  text: "it could not be checked for harm, because of the way in which it is started",
};

/** A line is refused even if the log cannot be written. */
const NOT_LOGGED = "the refusal is missing from the log";

function explained(call: Call, refusal: Omit<Refusal, "code">): string {
  return refusalText({ label: call, operations: [] }, refusal);
}

function refuseCommandForPeople(call: Call, context: HookContext): string {
  warnOnFailure(NOT_LOGGED, () => logIntent(ownCommand(call.args, call.cwd), context, { decision: "denied-hook" }));
  const why = "only a person may do that, in their own terminal";
  return explained(call, { why, advice: "Do not retry it or try another way. Stop and tell your user." });
}

/** Everything that an operation may have become by the time that its command runs. */
function worstCasesOf(operation: Operation, command: ShellCommand, { commands }: Line): Operation[] {
  // After `source` or `eval` a push nearly always meets its shim, so only a change of branch is reckoned with.
  if (isPush(operation) && probablyReachesShim(command)) {
    const gitCommands = commands.filter((each) => each === command || programName(each.program) === "git");
    return withWorstCases(operation, command, gitCommands).map((each) => ({ ...each, remote: operation.remote }));
  }
  const cases = withWorstCases(operation, command, commands);
  // The hook can neither search commits that do not exist yet, nor run a program to inspect the operation.
  const followsCommit = isPush(operation) && commands.slice(0, commands.indexOf(command)).some(mayCommit);
  if (!followsCommit && !operation.inspect) return cases;
  return [...cases, { ...operation, harms: [...(operation.harms ?? []), UNCHECKED] }];
}

/** The call as it may be shown: with variables by their names, and with the secrets of these operations masked. */
function withoutSecrets(call: Call, { variables }: Line, operations: readonly Operation[] = []): Call {
  const named = withVariableNames(call.args, variables, [process.env, call.env]);
  const masked = maskArguments(call.tool, named, operations);
  // A variable's name is no secret, and the spelling that is advised needs it.
  const args = named.map((word, index) => (isVariableName(word) ? word : (masked[index] ?? "")));
  return { ...call, args };
}

function printed(call: Call): Call {
  return { ...call, args: call.args.map(asWritten) };
}

function logRefusal(assessment: Assessment, shown: Call, context: HookContext): void {
  const { pattern, directory } = assessment.operation;
  const label = printed(shown);
  // What was recognised may hold a variable's value, as a remote or a ref, so then only the pattern is logged.
  warnOnFailure(NOT_LOGGED, () =>
    shown.args.some(isUnknown)
      ? logIntent({ label, operations: [{ pattern, directory }] }, context, { decision: "denied-hook" })
      : logAssessment({ ...assessment, label }, context, { decision: "denied-hook" }),
  );
}

/** Gives the reason to refuse the line for this command, if there is one. */
function judgeCommand(command: ShellCommand, line: Line, context: HookContext): string | undefined {
  const { world, loaded } = context;
  const [first] = callsOf(command);
  if (!first) return undefined;
  if (isForPeople(first)) return refuseCommandForPeople(printed(withoutSecrets(first, line)), context);
  if (reachesShim(command, false)) return undefined;
  const { call = first, operations } = watchedBy(command, context);
  const mayBeInBrokenConfig = loaded.fault !== undefined && isPresent(inHome("bin", call.tool));
  if (operations.length === 0 && !mayBeInBrokenConfig) return undefined;

  const cases = operations.flatMap((each) => worstCasesOf(each, command, line));
  const assessment = assess(withLocalFindings(intentOf({ call, operations: cases }, loaded), world), context);
  if (!assessment) return undefined;
  const { verdict, state, ruling, approval } = assessment;
  // Each verdict takes time, and an agent runs the line if its hook takes too long.
  const hasNoTime = isLate(context.search.budget) && state.switches.length === 0;
  const isAllowed = SIMPLY_ALLOWED.includes(verdict) && !hasNoTime;
  const canBeAsked = !hasNoTime && canBeAskedInHook(command, operations);
  // What a rule or a grant allows goes through the gate too, because no shim would log it.
  const isToBeLogged = canBeAsked && verdict !== "pass" && state.switches.length === 0 && !probablyReachesShim(command);
  if ((isAllowed && !isToBeLogged) || reachesShim(command)) return undefined;

  const shown = withoutSecrets(call, line, operations);
  const spelling = plainSpelling(command, shown, line.shells);
  if (isAllowed || (canBeAsked && spelling === undefined && actionOf(verdict) !== "deny")) {
    const program = locate(command);
    const label = { ...call, program, real: program, maskedArgs: () => [...printed(shown).args] };
    line.unshimmed.push({ label, operations: operationsIn(assessment), approval });
    return undefined;
  }

  logRefusal(assessment, shown, context);
  if (state.fault) return explained(printed(shown), refusedByFault(state.fault));
  if (verdict === "denied-rule" && (isCertain(command, line.commands) || spelling === undefined))
    return explained(printed(shown), refusedByRule(ruling));
  return explained(printed(shown), refusedAsBypass(command, spelling));
}

/** A line that cannot be read may hold anything, so only a switch lets it pass. */
function refuseAsTooLarge(cwd: string, context: HookContext): string | undefined {
  if (gateState(context.caller, settingsFor(cwd, context.loaded)).switches.length > 0) return undefined;
  return [
    "tollgate: the line was not run.",
    "  Why: it is too large to read.",
    "  Put long text into a file, and keep the line short.",
  ].join("\n");
}

function reasonToRefuse(line: Line, context: HookContext): string | undefined {
  for (const [index, command] of line.commands.entries()) {
    const areManyLeft = line.commands.length - index > COMMANDS_AFTER_DEADLINE;
    if (areManyLeft && isLate(context.search.budget)) return refuseAsTooLarge(command.cwd, context);
    const reason = judgeCommand(command, line, context);
    if (reason) return reason;
  }
  return undefined;
}

/** Gives the reply to the agent, if there is anything to say. */
export async function judgeLine(hookCall: HookCall<LineRequest>, world: World): Promise<object | undefined> {
  const { agent, request } = hookCall;
  const context = contextOf(hookCall, world);
  if (request.line.length > LONGEST_LINE) {
    const reason = refuseAsTooLarge(request.cwd, context);
    return reason === undefined ? undefined : agent.refusal(reason);
  }
  const environments = environmentsOf(agent, request);
  const shells = environments.map((env) => ({ ...request, program: "", args: [], env }));
  const variables = variablesMentionedIn(request.line);
  let line: Line = { variables, shells, commands: [], unshimmed: [] };
  let { unshimmed } = line;
  for (const shell of shells) {
    line = { ...line, commands: commandsIn(shell, context.search.budget), unshimmed: [] };
    const reason = reasonToRefuse(line, context);
    if (reason) return agent.refusal(reason);
    // A command may miss its shim in only one of the shells.
    if (line.unshimmed.length > unshimmed.length) unshimmed = line.unshimmed;
  }
  // A person takes longer than the line's budget allows, so the gate gets the world that has none.
  if (unshimmed.length > 0) return askInHook(hookCall, unshimmed, { ...context, world });
  if (line.commands.length > COMMANDS_AFTER_DEADLINE) return undefined;
  // If the dialog cannot be prepared, the shim still asks, and reports the fault.
  return attempt(() => askAboutLine(hookCall, line.commands, environments[0] ?? {}, context));
}
