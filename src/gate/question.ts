import type { Question } from "../ask/requests";
import { withTilde } from "../os/paths";
import { maskArguments } from "../recognise/mask";
import type { Call, Operation } from "../recognise/vocabulary";
import type { Caller } from "../state/caller";
import type { Assessment, Command, Context } from "./assess";
import { commandHash } from "./identity";
import { type Git, preview } from "./preview";

const PREVIEW_MS = 1000;

function previewGit(call: Call, { gitOptions = [] }: Operation, { world }: Context): Git {
  const deadline = performance.now() + PREVIEW_MS;
  return (args) => {
    const timeLeft = Math.floor(deadline - performance.now());
    const result = timeLeft > 0 ? world.git([...gitOptions, ...args], call, timeLeft) : undefined;
    return result?.status === 0 ? result.stdout : undefined;
  };
}

function askedBy({ agent }: Caller): string[] {
  if (agent === undefined) return [];
  return [`asked by ${agent === "run" ? "a program under tollgate run" : agent === "agent" ? "an agent" : agent}`];
}

/** A question that needs no preview: `details` brings the pattern, the key and any context. */
export function plainQuestion(
  call: Call,
  caller: Caller,
  details: Pick<Question, "pattern" | "key" | "grantable" | "context">,
): Question {
  const args = maskArguments(call.tool, call.args);
  return {
    ...details,
    binary: call.tool,
    args,
    masked: args.some((arg, index) => arg !== call.args[index]),
    cwd: call.cwd,
    context: [...details.context, ...askedBy(caller).map((line) => `  ${line}`)],
    command: commandHash(call),
    session: caller.session,
    agent: caller.agent,
    run: caller.run,
  };
}

export function questionFor({ call, operations }: Command, assessment: Assessment, context: Context): Question {
  const { operation, ruling, settings, key } = assessment;
  const others = new Set(operations.map(({ pattern }) => pattern).filter((pattern) => pattern !== operation.pattern));
  const notes = [
    ...(others.size > 0 ? [`also: ${[...others].join(", ")}`] : []),
    ...(ruling?.rule?.reason ? [`note: ${ruling.rule.reason}`] : []),
    ...settings.ignoredFiles.map((file) => `${withTilde(file)} is not trusted, so what it allows is ignored`),
  ];
  const lines = preview(operation, previewGit(call, operation, context), notes);
  return plainQuestion(call, context.caller, { pattern: operation.pattern, key, grantable: true, context: lines });
}
