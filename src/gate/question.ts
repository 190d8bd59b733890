/** What a person is asked. */

import type { Question } from "../ask/requests";
import { withTilde, workingDirectory } from "../os/paths";
import { printable } from "../os/text";
import { branchGrant, grantedBranches, grantedPattern, sessionGrant } from "../policy/grants";
import { ADMIN_PATTERN } from "../policy/patterns";
import { maskText } from "../recognise/mask";
import { recordsOf } from "../recognise/record";
import type { Operation } from "../recognise/vocabulary";
import type { Caller } from "../state/caller";
import { type Assessment, type Context, operationsIn } from "./assess";
import { listOf } from "./harm";
import { commandHash, type Intent, shownAs } from "./intent";
import { preview } from "./preview";

function askedBy({ agent }: Caller): string[] {
  if (agent === undefined) return [];
  return [`  asked by ${agent === "run" ? "a program under tollgate run" : agent === "agent" ? "an agent" : agent}`];
}

type Details = Pick<Question, "pattern" | "key" | "context" | "harmLines" | "answers" | "grants">;

function question({ label, operations }: Intent, caller: Caller, details: Details): Question {
  const { binary, args } = shownAs(label);
  return {
    ...details,
    binary,
    args,
    masked: args.some((arg, index) => arg !== label.args[index]),
    cwd: label.cwd,
    program: label.program,
    real: label.real,
    operations: recordsOf(operations),
    context: [...details.context, ...askedBy(caller)],
    command: commandHash(label),
    // The first release would grant the bare pattern.
    grantable: !!details.grants?.session.some(({ pattern, lease }) => pattern === details.pattern && !lease),
    session: caller.session,
    agent: caller.agent,
    run: caller.run,
  };
}

/** What each key would cover, here and now. */
function answersFor(asked: readonly Operation[], { session, branch }: NonNullable<Question["grants"]>): string[] {
  const patterns = listOf([...new Set(session.map(grantedPattern))]);
  const places = asked.map((operation, index) => {
    const remote = operation.remote?.name ?? withTilde(branch?.[index]?.remotes?.[0] ?? "");
    return `${listOf(grantedBranches(branch?.[index] ?? { pattern: "" }))} on ${remote}`;
  });
  const anywhere = asked.some(({ destinations }) => destinations) ? "to any ref of any repository" : "anywhere";
  return [
    "y: once",
    ...(branch ? [`b: ${listOf([...new Set(places)])}, this session`] : []),
    session.length > 0
      ? `a: every ${patterns} ${anywhere}, this session`
      : "a: grants nothing here, as a rule asks every time",
    "n: refuse",
  ].map((phrase) => printable(maskText(phrase)));
}

function notesOn({ all }: Assessment): string[] {
  const patterns = new Set(all.map(({ operation }) => operation.pattern));
  const notes = all.flatMap(({ operation, ruling, state }) => [
    ...(state.directories[0] === state.directories[1]
      ? []
      : [`in a worktree of ${withTilde(operation.repository ?? "")}`]),
    ...(ruling?.rule?.reason ? [`note: ${ruling.rule.reason}`] : []),
    ...state.ignoredFiles.map((file) => `${withTilde(file)} is not trusted, so what it allows is ignored`),
  ]);
  return [...(patterns.size > 1 ? [`patterns: ${[...patterns].join(", ")}`] : []), ...new Set(notes)];
}

export function questionFor(assessment: Assessment, { caller, world, loaded }: Context, online = true): Question {
  const { label, all, key, operation } = assessment;
  const operations = operationsIn(assessment);
  const asking = all.filter(({ verdict }) => verdict === "ask");
  const asked = asking.map((each) => each.operation);
  const branch = asked.flatMap((each) => branchGrant(each) ?? []);
  const grants = {
    session: asking.flatMap((each) => (each.ruling?.insists ? [] : [sessionGrant(each.operation)])),
    branch: caller.session && branch.length === asked.length ? branch : undefined,
  };
  const answers = caller.session
    ? answersFor(asked, grants)
    : ["y: once", "a: the same, as the shell session is unknown", "n: refuse"];
  const { harms, lines } = preview(operations, world, online && loaded.config.check_remote, notesOn(assessment));
  const details = {
    pattern: operation.pattern,
    key,
    context: [...harms, ...lines],
    harmLines: harms.length,
    answers,
    grants,
  };
  return question({ label, operations }, caller, details);
}

/** A `tollgate` command as the gate sees it. */
export function ownCommand(args: readonly string[], cwd: string = workingDirectory()): Intent {
  return { label: { tool: "tollgate", args, cwd }, operations: [{ pattern: ADMIN_PATTERN, directory: cwd }] };
}

/** A question about tollgate itself, for which no answer grants anything. */
export function ownQuestion(intent: Intent, caller: Caller, line: string, key = commandHash(intent.label)): Question {
  return question(intent, caller, {
    pattern: ADMIN_PATTERN,
    key,
    context: [printable(`  ${line}`)],
    answers: ["y: once", "a: the same, as this cannot be granted", "n: refuse"],
  });
}
