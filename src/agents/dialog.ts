/**
 * Puts a question into the agent's own permission dialog. Nothing here touches the network: gate/dialog.ts checks a yes
 * against the remote.
 */
import { channelsFor, situationOf } from "../ask/channels/all-channels";
import { commandText } from "../ask/question";
import type { Question } from "../ask/requests";
import { type Assessment, assess, type Context, intentOf } from "../gate/assess";
import { dialogKey, harmLinesOf, permitAfterDialog, SECRET_VARIABLE } from "../gate/dialog";
import { questionFor } from "../gate/question";
import type { Dialog, LineRequest } from "../known-agents/agent";
import { programName } from "../os/paths";
import { canonical } from "../os/quick-files";
import { asWritten, isUnknown, type ShellCommand } from "../recognise/shell/command";
import { isOneCommand } from "../recognise/shell/line";
import type { Env } from "../recognise/vocabulary";
import { examineAsLastFetched } from "../remote/examine";
import { agentOfCommand } from "../state/ancestry";
import type { Caller } from "../state/caller";
import { noteDialog, notedHarms } from "../state/dialogs";
import { variablesMentionedIn, withVariableNames } from "./as-written";
import { type HookCall, type HookContext, watchedBy } from "./hook-call";
import { setting } from "./registered";

interface Asked {
  assessment: Assessment;
  question: Question;
}

/** The dialog of an agent that another one has started may be answered by that one. */
function isNested({ lineage }: Caller): boolean {
  const isAgent = lineage.map(({ command }) => agentOfCommand(command) !== undefined);
  return isAgent.filter((each, index) => each && !isAgent[index - 1]).length > 1;
}

/** The dialog, if it is wanted here and a person would answer it. */
export function usableDialog(
  { agent: { dialog }, payload, request }: HookCall,
  { caller, loaded }: Context,
): Dialog | undefined {
  const { notify } = loaded.config;
  const isWanted = () =>
    notify.agent === "always" || (notify.agent === "auto" && channelsFor(situationOf(caller, notify)).length === 0);
  if (!dialog || isNested(caller) || dialog.mayAnswerItself(request.cwd, setting)) return undefined;
  return dialog.isAttended(payload) && isWanted() ? dialog : undefined;
}

export function dialogText(question: Question): string {
  return [`tollgate: allow ${commandText(question)}?`, ...question.context].join("\n");
}

function behindExec(command: ShellCommand): ShellCommand {
  const [word, dashes, program, ...args] = command.args;
  const isExec = programName(command.program).startsWith("tollgate") && word === "exec" && dashes === "--";
  return isExec && program ? { ...command, program, args } : command;
}

/** The question that the command's shim would put, as far as the last fetch and an earlier try of the shim tell. */
function predictQuestion(command: ShellCommand, context: HookContext): Asked | undefined {
  const { world, loaded, caller } = context;
  const { call, operations } = watchedBy(command, context);
  if (!call) return undefined;
  const examined = operations.map((operation) => examineAsLastFetched(operation, world));
  const assessed = (these: typeof operations) => assess(intentOf({ call, operations: these }, loaded), context);
  const hopeful = assessed(examined);
  if (!hopeful) return undefined;
  const found = notedHarms(caller.session, dialogKey(hopeful, world));
  const assessment = found && hopeful.verdict !== "allowed-once" ? assessed(operations) : hopeful;
  if (assessment?.verdict !== "ask") return undefined;
  const question = questionFor(assessment, context, false);
  const harms = found ?? harmLinesOf(question);
  return {
    assessment: hopeful,
    question: {
      ...question,
      context: [...harms, ...question.context.slice(question.harmLines)],
      harmLines: harms.length,
    },
  };
}

function isFullyKnown({ cwdUnknown, program, cwd, args }: ShellCommand): boolean {
  return !cwdUnknown && ![program, cwd, ...args].some(isUnknown);
}

/**
 * Gives the reply that has the agent ask, if it should. `env` is that of the agent's shell.
 *
 * Only a line that is the words of one command gets the dialog. A yes would also run any other command in the line. And
 * once a variable is put before the line, the agent compares its own rules with each command's words, not with the line.
 */
export function askAboutLine(
  hookCall: HookCall<LineRequest>,
  line: readonly ShellCommand[],
  env: Env,
  context: HookContext,
): object | undefined {
  const { agent, request, payload } = hookCall;
  const commands = line.map(behindExec);
  if (!agent.dialog || !commands.some((each) => watchedBy(each, context).operations.length > 0)) return undefined;
  // Whether there is another channel depends on the variables that the shim would have.
  Object.assign(process.env, env);
  const dialog = request.powerShell ? undefined : usableDialog(hookCall, context);
  noteDialog(context.caller.session, dialog !== undefined);

  const [command, ...others] = commands;
  if (!dialog || !command || others.length > 0 || !isOneCommand(request.line) || !isFullyKnown(command))
    return undefined;
  const asked = predictQuestion({ ...command, cwd: canonical(command.cwd) }, context);
  if (!asked) return undefined;
  const secret = crypto.randomUUID().slice(-12);
  permitAfterDialog(secret, asked.assessment, context.world, harmLinesOf(asked.question));
  const args = withVariableNames(asked.question.args, variablesMentionedIn(request.line), [env]).map(asWritten);
  return dialog.ask(dialogText({ ...asked.question, args }), payload, `export ${SECRET_VARIABLE}=${secret}`);
}
