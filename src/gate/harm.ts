/** The lines of a question that tell what could go wrong. Pure. A commit's subject stands only on a deeply indented line. */
import { counted } from "../os/text";
import { mayLoseWork } from "../policy/harm";
import { mayTouch } from "../policy/matching";
import { HEADS, shortName } from "../recognise/tools/git/refs";
import { isPush, type LostCommit, type Operation, type Push } from "../recognise/vocabulary";

const SHOWN_LOST = 4;
const SHOWN_NAMES = 3;

export function listOf(items: readonly string[], most: number = SHOWN_NAMES): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

function whose(lost: readonly LostCommit[]): string {
  const others = [...new Set(lost.filter(({ yours }) => !yours).map(({ author }) => author))];
  const own = lost.filter(({ yours }) => yours).length;
  return others.length === 0 ? "your own" : `by ${listOf(others)}${own > 0 ? " and you" : ""}`;
}

function lostLines(operation: Push): string[] {
  const { lost: all = [], complete = true, source } = operation.findings ?? {};
  const lost = [...new Map(all.map((commit) => [commit.id, commit])).values()].sort((a, b) => +a.yours - +b.yours);
  if (lost.length === 0) {
    const isUnknown = mayLoseWork(operation) && (source !== "remote" || !complete);
    return isUnknown ? ["  ! may discard commits that were never fetched"] : [];
  }
  const refs = listOf([...new Set(all.map(({ ref }) => shortName(ref)))]);
  const shown = lost.slice(0, lost.length > SHOWN_LOST + 1 ? SHOWN_LOST : undefined);
  return [
    `  ! discards ${complete ? "" : "at least "}${counted(lost.length, "commit")} on ${refs}, ${whose(lost)}`,
    ...shown.map(({ id, author, subject }) => `      ${id.slice(0, 7)} ${author}: ${subject}`),
    ...(shown.length < lost.length ? [`      and ${lost.length - shown.length} more`] : []),
  ];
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
  const found = (operation.harms ?? []).flatMap(({ text, details = [] }) => [
    `  ! ${text}`,
    ...details.map((line) => `      ${line}`),
  ]);
  if (!isPush(operation)) return [...found, ...defaultBranchLines(operation)];
  const kept = operation.findings?.kept;
  return [
    ...found,
    ...(operation.harms?.some(({ kind }) => kind === "lost-work") ? [] : lostLines(operation)),
    ...defaultBranchLines(operation),
    ...skippedHooks(operation),
    ...(kept && "problem" in kept ? [`  ! cannot be undone, as the old commits cannot be kept: ${kept.problem}`] : []),
  ];
}
