/**
 * The red lines of a question, which tell what could go wrong. A commit's subject stands only on a deeply indented line,
 * so that the phone can leave it out.
 */
import { mayTouch } from "../policy/matching";
import { HEADS, shortName } from "../recognise/tools/git/refs";
import { type Harm, isPush, type Operation, type Push } from "../recognise/vocabulary";
import { describeLoss } from "../remote/lost-work-harm";

/** Losing your own work is no harm, but whoever is asked anyway should see it. */
function ownLoss({ findings, harms = [] }: Push): Pick<Harm, "text" | "details">[] {
  return findings?.lost.length && !harms.some(({ kind }) => kind === "lost-work") ? [describeLoss(findings)] : [];
}

function defaultBranchLines(operation: Operation): string[] {
  // A release has yet to make its commits, so only their destinations are known.
  const refs = operation.release
    ? operation.destinations
    : isPush(operation)
      ? operation.updates.map(({ destination }) => destination)
      : [];
  const changed = refs?.filter((ref) => ref.startsWith(HEADS)) ?? [];
  const { head, defaultBranch } = operation.remote ?? {};
  const isDefault = (ref: string): boolean =>
    head ? ref === head : mayTouch("@default", { ...operation, destinations: [ref] });
  const verb = head || defaultBranch ? "is" : "is probably";
  return changed.filter(isDefault).map((ref) => `  ! ${shortName(ref)} ${verb} the default branch`);
}

function skippedHooks({ options = [], git }: Push): string[] {
  const how = [
    options.findLast((option) => option.endsWith("-verify")) === "--no-verify" && "--no-verify",
    options.some((option) => /core\.hookspath/i.test(option)) && "core.hooksPath is overridden",
    ...["HUSKY", "LEFTHOOK"].map((name) => git.env[name] === "0" && `${name}=0`),
  ].filter(Boolean);
  return how.length > 0 ? [`  ! hooks are skipped (${how.join(", ")})`] : [];
}

export function harmOf(operation: Operation): string[] {
  const found = [...(operation.harms ?? []), ...(isPush(operation) ? ownLoss(operation) : [])].flatMap(
    ({ text, details = [] }) => [`  ! ${text}`, ...details.map((line) => `      ${line}`)],
  );
  if (!isPush(operation)) return [...found, ...defaultBranchLines(operation)];
  const kept = operation.findings?.kept;
  return [
    ...found,
    ...defaultBranchLines(operation),
    ...skippedHooks(operation),
    ...(kept && "problem" in kept ? [`  ! cannot be undone, as the old commits cannot be kept: ${kept.problem}`] : []),
  ];
}
