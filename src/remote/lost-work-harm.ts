/** Puts lost work into words. */
import { counted, listOf } from "../os/text";
import { shortName } from "../recognise/tools/git/refs";
import type { Findings, Harm, LostCommit } from "../recognise/vocabulary";

const SHOWN_LOST = 4;

function whose(lost: readonly LostCommit[]): string {
  const others = [...new Set(lost.filter(({ yours }) => !yours).map(({ author }) => author))];
  if (others.length === 0) return "your own";
  return `by ${listOf(others)}${lost.some(({ yours }) => yours) ? " and you" : ""}`;
}

function refsOf(lost: readonly LostCommit[]): string {
  return listOf([...new Set(lost.map(({ ref }) => shortName(ref)))]);
}

/** What is discarded, with other people's work first. `findings.lost` must not be empty. */
export function describeLoss({ lost: all, complete }: Findings): Pick<Harm, "text" | "details"> {
  const lost = [...new Map(all.map((each) => [each.id, each])).values()].sort((a, b) => +a.yours - +b.yours);
  const [tags, commits] = [lost.filter(({ isTag }) => isTag), lost.filter(({ isTag }) => !isTag)];
  const onRefs = refsOf(all.filter(({ isTag }) => !isTag));
  const parts = [
    commits.length > 0 && `${complete ? "" : "at least "}${counted(commits.length, "commit")} on ${onRefs}`,
    tags.length > 0 && `the annotated ${tags.length === 1 ? "tag" : "tags"} ${refsOf(tags)}`,
  ];
  const shown = lost.length > SHOWN_LOST + 1 ? lost.slice(0, SHOWN_LOST) : lost;
  return {
    text: `discards ${parts.filter(Boolean).join(" and ")}, ${whose(lost)}`,
    details: [
      ...shown.map(({ id, author, subject }) => `${id.slice(0, 7)} ${author}: ${subject}`),
      ...(shown.length < lost.length ? [`and ${lost.length - shown.length} more`] : []),
    ],
  };
}

/** Losing only your own work is no harm. Not knowing what is lost is one. */
export function lostWorkHarm(findings: Findings): Harm | undefined {
  const { lost, complete, source } = findings;
  if (lost.some(({ yours }) => !yours)) return { kind: "lost-work", ...describeLoss(findings) };
  const isKnown = complete && source !== "failed" && source !== "off";
  return isKnown ? undefined : { kind: "lost-work", text: "may discard commits that were never fetched" };
}
