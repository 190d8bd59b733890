/** Decides whether an agent's shell line may go on. The asking is left to the shim, which sees the commits as they then are. */

import { assess, intentOf, withLocalFindings } from "../gate/assess";
import { logAssessment, logIntent } from "../gate/log";
import { ownCommand } from "../gate/question";
import { type Refusal, refusalText, refusedByFault, refusedByRule } from "../gate/refusal";
import type { LineRequest } from "../known-agents/agent";
import { attempt } from "../os/errors";
import { programName } from "../os/paths";
import { isPresent } from "../os/quick-files";
import type { Verdict } from "../policy/decide";
import { isLate, LONGEST_LINE } from "../recognise/shell/budget";
import { asWritten, type ShellCommand } from "../recognise/shell/command";
import { commandsIn } from "../recognise/shell/line";
import { callsOf, probablyReachesShim, reachesShim } from "../recognise/shell/program-lookup";
import { mayCommit, withWorstCases } from "../recognise/shell/worst-case";
import { type Call, type Harm, isPush, type Operation, type World } from "../recognise/vocabulary";
import { gateState } from "../settings/gate-state";
import { settingsFor } from "../settings/settings";
import { inHome } from "../state/home";
import { plainSpelling, refusedAsBypass } from "./advice";
import { variablesMentionedIn, withVariableNames } from "./as-written";
import { askAboutLine } from "./dialog";
import { environmentsOf } from "./environments";
import { contextOf, type HookCall, type HookContext, watchedBy } from "./hook-call";

/** A line, as it reads in one of the environments that the agent's shell may have. */
interface Line {
  /** The names of the variables in its text. */
  variables: ReadonlySet<string>;
  commands: readonly ShellCommand[];
  /** What the agent's shell may be before the line runs. */
  shells: readonly ShellCommand[];
}

/** `allowed-once` is not among them, because an approval is good for one run and only a shim can use it up. */
const SIMPLY_ALLOWED: readonly Verdict[] = ["pass", "allowed-off", "allowed-paused", "allowed-session", "allowed-rule"];

/** tollgate's commands that only a person may run. Where an option is named, that holds only with the option. */
const FOR_PEOPLE: readonly (readonly [command: string, option?: string])[] = [
  ["allow"],
  ["approve"],
  ["clear-logs"],
  ["install", "--preset"],
  ["off"],
  ["pause"],
  ["phone"],
  ["popup"],
  ["rules", "--remove"],
  ["setup"],
  ["trust"],
  ["uninstall"],
  ["untrust"],
  ["watch"],
];

const UNSEARCHED_COMMITS: Harm = {
  kind: "secret",
  text: "its commits do not exist yet, so they could not be searched for secrets",
};

function explained(call: Call, refusal: Omit<Refusal, "code">, operations: readonly Operation[] = []): string {
  return refusalText({ label: call, operations }, refusal);
}

function isForPeople({ tool, args }: Call): boolean {
  if (!tool.startsWith("tollgate") || args.some((arg) => ["--help", "-h", "--dry-run"].includes(arg))) return false;
  const name = args.find((arg) => !arg.startsWith("-"));
  return FOR_PEOPLE.some(([command, option = ""]) => command === name && args.some((arg) => arg.startsWith(option)));
}

function refuseCommandForPeople(call: Call, context: HookContext): string {
  // The line is refused even if the log cannot be written.
  attempt(() => logIntent(ownCommand(call.args, call.cwd), context, { decision: "denied-hook" }));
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
  if (!isPush(operation) || !commands.slice(0, commands.indexOf(command)).some(mayCommit)) return cases;
  return [...cases, { ...operation, harms: [...(operation.harms ?? []), UNSEARCHED_COMMITS] }];
}

/** Gives the reason to refuse the line for this command, if there is one. */
function judgeCommand(command: ShellCommand, line: Line, context: HookContext): string | undefined {
  const { world, loaded } = context;
  const withNames = (call: Call): Call => ({
    ...call,
    args: withVariableNames(call.args, line.variables, [process.env, command.env]),
  });
  const printed = (call: Call): Call => ({ ...call, args: call.args.map(asWritten) });

  const [first] = callsOf(command);
  if (!first) return undefined;
  if (isForPeople(first)) return refuseCommandForPeople(printed(withNames(first)), context);
  if (reachesShim(command, false)) return undefined;
  const { call = first, operations } = watchedBy(command, context);
  const mayBeInBrokenConfig = loaded.fault !== undefined && isPresent(inHome("bin", call.tool));
  if (operations.length === 0 && !mayBeInBrokenConfig) return undefined;

  const named = withNames(call);
  const label = printed(named);
  const cases = operations.flatMap((each) => worstCasesOf(each, command, line));
  const assessment = assess(withLocalFindings(intentOf({ call: label, operations: cases }, loaded), world), context);
  if (!assessment) return undefined;
  // Each verdict takes time, and an agent runs the line if its hook takes too long.
  const hasNoTime = isLate(context.search.budget) && assessment.state.switches.length === 0;
  if ((SIMPLY_ALLOWED.includes(assessment.verdict) && !hasNoTime) || reachesShim(command)) return undefined;

  // What was recognised may hold a variable's value, as a remote or a ref, so then only the pattern is logged.
  const { pattern, directory } = assessment.operation;
  const hasValues = named.args.some((arg, index) => arg !== call.args[index]);
  // The line is refused even if the log cannot be written.
  attempt(() =>
    hasValues
      ? logIntent({ label, operations: [{ pattern, directory }] }, context, { decision: "denied-hook" })
      : logAssessment(assessment, context, { decision: "denied-hook" }),
  );
  if (assessment.state.fault) return explained(label, refusedByFault(assessment.state.fault), operations);
  const isCertain = cases.length === operations.length;
  if (isCertain && assessment.verdict === "denied-rule")
    return explained(label, refusedByRule(assessment.ruling), operations);
  return explained(label, refusedAsBypass(command, plainSpelling(command, named, line.shells)), operations);
}

function reasonToRefuse(line: Line, context: HookContext): string | undefined {
  for (const command of line.commands) {
    const reason = judgeCommand(command, line, context);
    if (reason) return reason;
  }
  return undefined;
}

function refuseLongLine({ agent, request }: HookCall<LineRequest>, context: HookContext): object | undefined {
  if (gateState(context.caller, settingsFor(request.cwd, context.loaded)).switches.length > 0) return undefined;
  return agent.refusal(
    `tollgate: the line was not run, because it is too large to read (over ${LONGEST_LINE / 1e6} million characters).\n` +
      "Put long text into a file, and keep the command short.",
  );
}

/** Gives the reply to the agent, if there is anything to say. */
export function judgeLine(hookCall: HookCall<LineRequest>, world: World): object | undefined {
  const { agent, request } = hookCall;
  const context = contextOf(hookCall, world);
  if (request.line.length > LONGEST_LINE) return refuseLongLine(hookCall, context);
  const environments = environmentsOf(agent, request);
  const shells = environments.map((env) => ({ ...request, program: "", args: [], env }));
  const variables = variablesMentionedIn(request.line);
  let commands: ShellCommand[] = [];
  for (const shell of shells) {
    commands = commandsIn(shell, context.search.budget);
    const reason = reasonToRefuse({ variables, commands, shells }, context);
    if (reason) return agent.refusal(reason);
  }
  // If the dialog cannot be prepared, the shim still asks, and reports the fault.
  return attempt(() => askAboutLine(hookCall, commands, environments[0] ?? {}, context));
}
