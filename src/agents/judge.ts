/** Whether an agent's shell line may go on. The asking is left to the shim, which sees the commits as they then are. */

import { assess, intentOf, withLocalFindings } from "../gate/assess";
import { logAssessment, logIntent } from "../gate/log";
import { ownCommand } from "../gate/question";
import { type Refusal, refusalText, refusedByFault, refusedByRule } from "../gate/refusal";
import { attempt } from "../os/errors";
import { isPresent } from "../os/quick-files";
import type { Verdict } from "../policy/decide";
import { isLate } from "../recognise/shell/budget";
import { asWritten, type ShellCommand } from "../recognise/shell/command";
import { commandsIn } from "../recognise/shell/line";
import { callsOf, reachesShim } from "../recognise/shell/program-lookup";
import { withWorstCases } from "../recognise/shell/worst-case";
import type { Call, World } from "../recognise/vocabulary";
import { inHome } from "../state/home";
import { askAboutLine } from "./dialog";
import { refusedPastShims } from "./gated-line";
import { contextOf, type Hearing, type HookContext, watchedBy } from "./hearing";
import type { LineRequest } from "./protocols/protocol";

/** Not `allowed-once`: an approval is good for one run, and only a shim can use it up. */
const SIMPLY_ALLOWED: readonly Verdict[] = ["pass", "allowed-off", "allowed-paused", "allowed-session", "allowed-rule"];
const FOR_PEOPLE: readonly string[] = [
  "setup",
  "off",
  "pause",
  "approve",
  "watch",
  "popup",
  "phone",
  "trust",
  "clear-logs",
  "uninstall",
];

function explained(call: Call, refusal: Pick<Refusal, "why" | "advice">): string {
  return `tollgate: ${refusalText(call, refusal)}`;
}

function isForPeople({ tool, args }: Call): boolean {
  if (!tool.startsWith("tollgate") || args.some((arg) => ["--help", "-h", "--dry-run"].includes(arg))) return false;
  return (
    FOR_PEOPLE.includes(args[0] ?? "") || (args[0] === "install" && args.some((arg) => arg.startsWith("--preset")))
  );
}

function refuseAdmin(call: Call, context: HookContext): string {
  attempt(() => logIntent(ownCommand(call.args, call.cwd), context, { decision: "denied-hook" }));
  const why = "only a person may do that, in their own terminal";
  return explained(call, { why, advice: "Do not retry it or try another way. Stop and tell your user." });
}

function judgeCommand(
  command: ShellCommand,
  line: ShellCommand[],
  bases: readonly ShellCommand[],
  context: HookContext,
): string | undefined {
  const { world, loaded } = context;
  const [first] = callsOf(command);
  if (!first) return undefined;
  if (isForPeople(first)) return refuseAdmin(first, context);
  if (reachesShim(command, false)) return undefined;
  const { call: found = first, operations } = watchedBy(command, context);
  const mayBeInBrokenConfig = loaded.fault !== undefined && isPresent(inHome("bin", found.tool));
  if (operations.length === 0 && !mayBeInBrokenConfig) return undefined;

  const call = { ...found, args: found.args.map(asWritten) };
  const feared = { call, operations: operations.flatMap((each) => withWorstCases(each, command, line)) };
  const assessment = assess(withLocalFindings(intentOf(feared, loaded), world), context);
  // Each verdict takes time, and an agent runs the line if its hook takes too long.
  const hasNoTime = isLate(context.search.budget) && assessment?.state.switches.length === 0;
  if (!assessment || (SIMPLY_ALLOWED.includes(assessment.verdict) && !hasNoTime) || reachesShim(command))
    return undefined;
  // The line is refused even if the log cannot be written.
  attempt(() => logAssessment(assessment, context, { decision: "denied-hook" }));
  if (assessment.state.fault) return explained(call, refusedByFault(assessment.state.fault));
  const isCertain = feared.operations.length === operations.length;
  if (isCertain && assessment.verdict === "denied-rule") return explained(call, refusedByRule(assessment.ruling));
  return explained(call, refusedPastShims(command, found, bases));
}

function reasonToRefuse(
  line: ShellCommand[],
  bases: readonly ShellCommand[],
  context: HookContext,
): string | undefined {
  for (const command of line) {
    const reason = judgeCommand(command, line, bases, context);
    if (reason) return reason;
  }
  return undefined;
}

/** Gives the reply to the agent, if there is anything to say. */
export function judgeLine(hearing: Hearing<LineRequest>, world: World): object | undefined {
  const { protocol, request } = hearing;
  const context = contextOf(hearing, world);
  const environments = protocol.environments?.(request) ?? [process.env];
  const bases = environments.map((env) => ({ ...request, program: "", args: [], env }));
  let line: ShellCommand[] = [];
  for (const base of bases) {
    line = commandsIn(base, context.search.budget);
    const reason = reasonToRefuse(line, bases, context);
    if (reason) return protocol.refusal(reason);
  }
  // After a fault here the shim still asks.
  return attempt(() => askAboutLine(hearing, line, environments[0] ?? {}, context));
}
