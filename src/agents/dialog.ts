/** Having the agent's own dialog ask. Nothing here touches the network: gate/dialog.ts checks a yes against the remote. */
import { channelsFor, situationOf } from "../ask/channels/all-channels";
import { commandText } from "../ask/question";
import type { Question } from "../ask/requests";
import { assess, type Context, intentOf } from "../gate/assess";
import { dialogKey, harmsOf } from "../gate/dialog";
import { questionFor } from "../gate/question";
import { programName } from "../os/paths";
import { canonical } from "../os/quick-files";
import { isUnknown, type ShellCommand } from "../recognise/shell/command";
import { isInert } from "../recognise/tools/git/commands";
import type { Env } from "../recognise/vocabulary";
import { examineAsLastFetched } from "../remote/examine";
import { agentOfCommand } from "../state/ancestry";
import type { Caller } from "../state/caller";
import { issueTicket, noteDialog, notedHarms, TICKET_VARIABLE } from "../state/tickets";
import { type Hearing, type HookContext, watchedBy } from "./hearing";
import type { Dialog, LineRequest } from "./protocols/protocol";

/** More would not fit on a screen. The rest of the line is asked about when it is issued by itself. */
const MOST_COMMANDS = 3;
const QUIET_PROGRAMS: readonly string[] = ["true", ":", "ls", "sleep", "cat", "head", "tail", "grep"];

interface Asked {
  key: string;
  question: Question;
}

/** The dialog of an agent that another one has started may be answered by that one. */
function isNested({ lineage }: Caller): boolean {
  const isAgent = lineage.map(({ command }) => agentOfCommand(command) !== undefined);
  return isAgent.filter((each, index) => each && !isAgent[index - 1]).length > 1;
}

/** The dialog, if it is wanted here and a person would answer it. */
export function usableDialog(
  { protocol: { dialog }, payload, request }: Hearing,
  { caller, loaded }: Context,
): Dialog | undefined {
  const { notify } = loaded.config;
  const isWanted = () =>
    notify.agent === "always" || (notify.agent === "auto" && channelsFor(situationOf(caller, notify)).length === 0);
  if (!dialog || isNested(caller) || dialog.mayAnswerItself?.(request.cwd)) return undefined;
  return dialog.isAttended(payload) && isWanted() ? dialog : undefined;
}

export function dialogText(question: Question): string {
  return [`tollgate: allow ${commandText(question)}?`, ...question.context].join("\n");
}

function changesNoCommit({ program, args: [first = ""] }: ShellCommand): boolean {
  if (programName(program) !== "git") return QUIET_PROGRAMS.includes(program);
  return first === "add" || first === "push" || (isInert(first) && first !== "config");
}

function behindExec(command: ShellCommand): ShellCommand {
  const [word, dashes, program, ...args] = command.args;
  const isExec = programName(command.program).startsWith("tollgate") && word === "exec" && dashes === "--";
  return isExec && program ? { ...command, program, args } : command;
}

/** The question that the command's shim would put, as far as the last fetch and an earlier try of the shim tell. */
function foresee(command: ShellCommand, context: HookContext): Asked | undefined {
  const { world, loaded, caller } = context;
  const { call, operations } = watchedBy(command, context);
  if (!call) return undefined;
  const examined = operations.map((operation) => examineAsLastFetched(operation, world));
  const assessed = (these: typeof operations) => assess(intentOf({ call, operations: these }, loaded), context);
  const hopeful = assessed(examined);
  if (!hopeful) return undefined;
  const key = dialogKey(hopeful, world);
  const found = notedHarms(caller.session, key);
  const assessment = found && hopeful.verdict !== "allowed-once" ? assessed(operations) : hopeful;
  if (assessment?.verdict !== "ask") return undefined;
  const question = questionFor(assessment, context, false);
  const harms = found ?? harmsOf(question);
  return {
    key,
    question: {
      ...question,
      context: [...harms, ...question.context.slice(question.harmLines)],
      harmLines: harms.length,
    },
  };
}

/** Up to the first command after which the commits, or the words, cannot be known. */
function foreseeAll(line: readonly ShellCommand[], context: HookContext): Asked[] {
  const all = new Map<string, Asked>();
  for (const command of line.map(behindExec)) {
    if (all.size === MOST_COMMANDS || command.lost || [command.program, command.cwd, ...command.args].some(isUnknown))
      break;
    const asked = foresee({ ...command, cwd: canonical(command.cwd) }, context);
    if (asked) all.set(asked.key, asked);
    if (!changesNoCommit(command)) break;
  }
  return [...all.values()];
}

/** Gives the reply that has the agent ask, if it is to. `env` is that of the agent's shell. */
export function askAboutLine(
  hearing: Hearing<LineRequest>,
  line: readonly ShellCommand[],
  env: Env,
  context: HookContext,
): object | undefined {
  const { protocol, request, payload } = hearing;
  if (!protocol.dialog || !line.some((command) => watchedBy(behindExec(command), context).operations.length > 0))
    return undefined;
  // What counts is whether the shim would find a channel.
  Object.assign(process.env, env);
  const dialog = usableDialog(hearing, context);
  noteDialog(context.caller.session, dialog !== undefined);
  const all = dialog ? foreseeAll(line, context) : [];
  if (all.length === 0) return undefined;
  const secret = crypto.randomUUID().slice(-12);
  for (const { key, question } of all) issueTicket(secret, key, harmsOf(question));
  const mark = request.powerShell ? `$env:${TICKET_VARIABLE}='${secret}'` : `export ${TICKET_VARIABLE}=${secret}`;
  return dialog?.ask(all.map(({ question }) => dialogText(question)).join("\n"), payload, mark);
}
