import { type AuditEntry, record } from "../audit/write";
import { locateRule } from "../policy/rules";
import { recordsOf } from "../recognise/record";
import { maskText } from "../secrets/mask";
import { type Assessment, type Context, operationsIn } from "./assess";
import { type Intent, shownAs } from "./intent";
import { whyAsked } from "./why";

export type Result = Pick<AuditEntry, "decision" | "channel" | "reason" | "request">;

/**
 * The one way into the audit log, so that every entry is masked and none is rotated by limits that the user never set.
 * `main` is the operation whose pattern the entry is listed under.
 */
export function logIntent(
  { label, operations }: Intent,
  { caller, loaded }: Omit<Context, "world">,
  { decision, channel, reason, request, rule, why }: Result & Pick<AuditEntry, "rule" | "why">,
  main = operations[0],
): string {
  const { cwd } = label;
  const directory = main?.directory === cwd ? undefined : main?.directory;
  const who = { channel, session: caller.session?.id, agent: caller.agent };
  const what = { pattern: main?.pattern ?? "", decision, cwd, directory, operations: recordsOf(operations) };
  return record(
    { ...shownAs({ label, operations }), ...what, ...who, request, rule, why, reason },
    loaded.fault ? undefined : loaded.config.audit,
  );
}

export function logAssessment(assessment: Assessment, context: Context, result: Result): string {
  const { label, operation, ruling } = assessment;
  const rule = ruling?.rule && locateRule(ruling.rule);
  const why = assessment.verdict === "ask" ? maskText(whyAsked(assessment)) : undefined;
  return logIntent({ label, operations: operationsIn(assessment) }, context, { ...result, rule, why }, operation);
}
