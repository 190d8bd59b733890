/** What a person is asked. */
import type { Question } from "../ask/requests";
import { withTilde, workingDirectory } from "../os/paths";
import { ADMIN_PATTERN } from "../policy/patterns";
import { recordsOf } from "../recognise/record";
import type { Caller } from "../state/caller";
import { type Assessment, type Context, operationsIn } from "./assess";
import { commandHash, type Intent, shownAs } from "./intent";
import { preview } from "./preview";

function askedBy({ agent }: Caller): string[] {
  if (agent === undefined) return [];
  return [`  asked by ${agent === "run" ? "a program under tollgate run" : agent === "agent" ? "an agent" : agent}`];
}

type Details = Pick<Question, "pattern" | "key" | "context" | "grants">;

function question({ label, operations }: Intent, caller: Caller, details: Details): Question {
  const { binary, args } = shownAs(label);
  return {
    ...details,
    binary,
    args,
    masked: args.some((arg, index) => arg !== label.args[index]),
    cwd: label.cwd,
    program: label.program,
    operations: recordsOf(operations),
    context: [...details.context, ...askedBy(caller)],
    command: commandHash(label),
    grantable: details.grants !== undefined,
    session: caller.session,
    agent: caller.agent,
    run: caller.run,
  };
}

export function questionFor(assessment: Assessment, { caller, world }: Context): Question {
  const { label, all, key } = assessment;
  const operations = operationsIn(assessment);
  const notes = all.flatMap(({ ruling, state }) => [
    ...(ruling?.rule?.reason ? [`note: ${ruling.rule.reason}`] : []),
    ...state.ignoredFiles.map((file) => `${withTilde(file)} is not trusted, so what it allows is ignored`),
  ]);
  const asked = all.flatMap(({ operation, verdict }) => (verdict === "ask" ? [operation] : []));
  const grants = { session: asked.map(({ pattern, also }) => ({ pattern, also: also?.slice() })) };
  const context = preview(operations, world, [...new Set(notes)]);
  return question({ label, operations }, caller, { pattern: assessment.operation.pattern, key, context, grants });
}

/** A `tollgate` command as the gate sees it. */
export function ownCommand(args: readonly string[], cwd: string = workingDirectory()): Intent {
  return { label: { tool: "tollgate", args, cwd }, operations: [{ pattern: ADMIN_PATTERN, directory: cwd }] };
}

/** A question about tollgate itself, for which no answer grants anything. */
export function ownQuestion(intent: Intent, caller: Caller, line: string, key = commandHash(intent.label)): Question {
  return question(intent, caller, { pattern: ADMIN_PATTERN, key, context: [`  ${line}`] });
}
