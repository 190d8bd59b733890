/** What `tollgate undo` tells the user before and after it puts the refs back. */
import type { Logged } from "../../audit/read";
import { shortRef } from "../../gate/preview";
import { withTilde } from "../../os/paths";
import { counted, listOf } from "../../os/text";
import { HEADS } from "../../recognise/tools/git/refs";
import type { World } from "../../recognise/vocabulary";
import { gitIn, linesOf } from "../../remote/git";
import type { SentRef } from "../../remote/results";
import type { Restoration } from "../../remote/undo/prepare";
import { maskText } from "../../secrets/mask";

const SHOWN_REFS = 20;

function describeRef({ ref, old, new: now }: SentRef): string {
  if (!old) return `${shortRef(ref)} is deleted, because the push created it`;
  if (!now) return `${shortRef(ref)} is created again at ${old.slice(0, 7)}`;
  return `${shortRef(ref)} goes from ${now.slice(0, 7)} back to ${old.slice(0, 7)}`;
}

function someOf(lines: readonly string[], indent: string): string[] {
  const more = lines.length > SHOWN_REFS ? [`and ${lines.length - SHOWN_REFS} more`] : [];
  return [...lines.slice(0, SHOWN_REFS), ...more].map((line) => indent + line);
}

export function describePlan(entry: Logged, restorations: readonly Restoration[]): string[] {
  const what = entry.binary === "tollgate" ? `${entry.id}, which was itself an undo` : `the push ${entry.id}`;
  return [
    `The plan for undoing ${what}:`,
    ...restorations.flatMap(({ record, place, target, refs }) => {
      const lost = (record.lost ?? []).map(({ id, author, subject }) => `${id.slice(0, 7)} ${author}: ${subject}`);
      return [
        `  On ${maskText(withTilde(target))}, from ${withTilde(place.cwd)}:`,
        ...someOf(refs.map(describeRef), "    "),
        ...(lost.length > 0 ? ["    This brings back:", ...someOf(lost, "      ")] : []),
      ];
    }),
  ];
}

/** The local branches that still have a commit which was taken back. */
function branchesStillAhead({ place, refs }: Restoration, world: World): string[] {
  const git = gitIn(place, world);
  const rewound = refs.filter(({ ref, new: tip }) => tip && ref.startsWith(HEADS)).slice(0, SHOWN_REFS);
  return rewound.flatMap(({ old, new: tip }) => {
    const isStillThere = old && git(["merge-base", "--is-ancestor", `${tip}`, old]) !== undefined;
    return isStillThere ? [] : linesOf(git(["for-each-ref", "--format=%(refname:short)", `--contains=${tip}`, HEADS]));
  });
}

export function describeSuccess(restorations: readonly Restoration[], world: World): string[] {
  const branches = [...new Set(restorations.flatMap((each) => branchesStillAhead(each, world)))];
  const stillHave =
    branches.length === 1 ? `branch ${branches[0]} still has` : `branches ${listOf(branches)} still have`;
  const count = restorations.reduce((sum, { refs }) => sum + refs.length, 0);
  return [
    `Put back ${counted(count, "ref")}. To reverse that, run \`tollgate undo\` again.`,
    ...(branches.length > 0
      ? [
          `Your local ${stillHave} the commits that were taken back.`,
          "Rebase or reset before you push again. A push that would send them asks first.",
        ]
      : []),
  ];
}
