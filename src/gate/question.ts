/** What a person is asked. */

import { NO, YES } from "../ask/answers";
import type { Question } from "../ask/requests";
import { withTilde, workingDirectory } from "../os/paths";
import { printable } from "../os/text";
import { ADMIN_PATTERN } from "../policy/patterns";
import { commandsOf } from "../policy/wording";
import { recordsOf } from "../recognise/record";
import type { Caller } from "../state/caller";
import type { RunningScript } from "../state/task-runner";
import { type Assessment, type Context, operationsIn } from "./assess";
import { hash } from "./effect";
import { type Intent, type Label, shownAs } from "./intent";
import { offersFor, scriptOf } from "./offers";
import { preview } from "./preview";
import { isRestOfScript } from "./running";
import { whyAsked } from "./why";

/** The same for a retry, whatever has been committed since. */
function commandHash({ tool, args, cwd, program }: Label): string {
  return hash(program ?? tool, args, cwd);
}

function askedBy({ agent }: Caller, script: RunningScript | undefined): string[] {
  if (agent === undefined) return script ? [`  a step of ${script.name}`] : [];
  const who = agent === "run" ? "a program under tollgate run" : agent === "agent" ? "an agent" : agent;
  return [`  asked by ${who}${script ? `, as a step of ${script.name}` : ""}`];
}

type Details = Pick<Question, "pattern" | "key" | "context" | "harmLines" | "offers" | "gives">;

function question(intent: Intent, caller: Caller, details: Details, script?: RunningScript): Question {
  const { label, operations } = intent;
  const { binary, args } = shownAs(intent);
  return {
    ...details,
    binary,
    args,
    masked: args.some((arg, index) => arg !== label.args[index]),
    needsInput: operations.some(({ needsInput }) => needsInput) || undefined,
    cwd: label.cwd,
    program: label.program,
    real: label.real,
    operations: recordsOf(operations),
    context: [...details.context, ...askedBy(caller, script).map(printable)],
    command: commandHash(label),
    session: caller.session,
    agent: caller.agent,
    run: caller.run,
  };
}

function notesOn({ all, above }: Assessment): string[] {
  const patterns = new Set(all.map(({ operation }) => operation.pattern));
  const included = all.flatMap(({ operation }) => (operation.release ? [] : (operation.includes ?? [])));
  const further = [...new Set(included)].filter((pattern) => !patterns.has(pattern));
  const notes = all.flatMap(({ operation, ruling, state }) => [
    ...(state.directories[0] === state.directories[1]
      ? []
      : [`in a worktree of ${withTilde(operation.repository ?? "")}`]),
    ...(ruling?.rule?.reason ? [`note: ${ruling.rule.reason}`] : []),
    ...state.ignoredFiles.map(
      (file) => `${withTilde(file)} is not trusted, so what it allows is ignored: see \`tollgate trust\``,
    ),
  ]);
  const reasons = all.filter(({ verdict }) => verdict === "ask").map(whyAsked);
  const hasRest = above.some(({ scopes }) => scopes.some(isRestOfScript));
  return [
    ...(patterns.size > 1 ? [`patterns: ${[...patterns].join(", ")}`] : []),
    ...further.map((pattern) => `a yes also allows the ${commandsOf({ pattern })} that it starts`),
    ...new Set([...reasons.map((reason) => `why: ${reason}`), ...notes]),
    ...(hasRest ? ["your yes to the rest of the script does not cover this step"] : []),
  ];
}

export function questionFor(assessment: Assessment, { caller, world, loaded }: Context, online = true): Question {
  const { label, operation } = assessment;
  const operations = operationsIn(assessment);
  const script = scriptOf(assessment, caller);
  const { offers, gives } = offersFor(assessment, caller, script);
  const { harms, lines } = preview(operations, world, online && loaded.config.check_remote, notesOn(assessment));
  const details = {
    pattern: operation.pattern,
    key: hash(gives.once),
    context: [...harms, ...lines],
    harmLines: harms.length,
    offers,
    gives,
  };
  return question({ label, operations }, caller, details, script);
}

/** A `tollgate` command as the gate sees it. */
export function ownCommand(args: readonly string[], cwd: string = workingDirectory()): Intent {
  return { label: { tool: "tollgate", args, cwd }, operations: [{ pattern: ADMIN_PATTERN, directory: cwd }] };
}

/** A question about tollgate itself, for which no answer is remembered. */
export function ownQuestion(intent: Intent, caller: Caller, line: string, key = commandHash(intent.label)): Question {
  const context = [printable(`  ${line}`)];
  return question(intent, caller, { pattern: ADMIN_PATTERN, key, context, offers: [YES, NO], gives: { once: [] } });
}
