/** A summary as lines that fit a window. What does not fit is counted in the last line. Pure. */
import type { Line } from "../../ask/layout";
import { withTilde } from "../../os/paths";
import { counted, printable } from "../../os/text";
import type { Size } from "../../os/types";
import { briefCommand } from "../brief-command";
import { cut, fitted } from "../output";
import { type Item, LISTS, type List, type Outcome, type Summary, type TargetSummary } from "./collect";

const OUTCOMES: Readonly<Record<Outcome, string>> = {
  ran: "went out",
  undone: "went out, then undone",
  "no-op": "changed nothing",
  failed: "failed",
  refused: "refused",
  unanswered: "no answer",
  waiting: "waiting",
};

type Kind = List | "target";

/**
 * When the room is short, the kinds take turns, so that one of each is shown before many of any. A kind with a weight
 * of 3 gets a third as many lines as one with a weight of 1.
 */
const WEIGHTS: Readonly<Record<Kind, number>> = {
  waiting: 1,
  harmful: 1,
  target: 1.5,
  refused: 3,
  undoable: 3,
  repeated: 3,
};

const LEFT_OUT: Readonly<Record<Kind, (count: number) => string>> = {
  waiting: (count) => `${count} waiting`,
  harmful: (count) => `${count} with harm`,
  target: (count) => counted(count, "target"),
  refused: (count) => `${count} refused`,
  undoable: (count) => `${count} to undo`,
  repeated: (count) => counted(count, "suggestion"),
};

interface Row extends Line {
  kind?: Kind;
  /** The headings that must be shown with it. */
  parents: Row[];
  /** It is shown before the other rows of its kind. */
  isUrgent?: boolean;
}

function labelOf(list: List, { outcome, count, harms }: Item): string {
  if (list === "undoable") return "can be undone";
  if (list === "repeated") return `approved ${count} times`;
  return `${harms.length > 0 ? "! " : ""}${OUTCOMES[outcome]}${count > 1 ? ` ${count} times` : ""}`;
}

/** `    refused: gh pr merge 12        tollgate show a1b2c3d4` */
function itemLine(list: List, item: Item, target: string | null, columns: number): string {
  const start = `    ${labelOf(list, item)}: `;
  const next = printable(item.next);
  const room = Math.max(columns - start.length - "tollgate approve 123456".length - 3, 10);
  const harms = item.harms.map(({ text }) => text);
  const what = harms.length > 0 ? fitted(harms, "; ", room) : briefCommand(item, target === null ? [] : [target], room);
  return `${start}${what}${" ".repeat(room - Bun.stringWidth(what))}  ${next}`;
}

/** The log says `run` for a program under `tollgate run` that is no known agent. */
function agentInWords(agent: string | null): string {
  return agent === "run" || agent === "agent" ? "an agent" : printable(agent ?? "you");
}

/** `  github.com/acme/shop: claude and codex ran 11 git-push, 2 gh-pr-create` */
function targetLine({ target, went_out: sent }: TargetSummary, columns: number): string {
  const name = cut(printable(target === null ? "target unknown" : withTilde(target)), Math.floor(columns / 2));
  if (sent.length === 0) return `  ${name}: nothing went out`;
  const agents = [...new Set(sent.map(({ agent }) => agentInWords(agent)))].join(" and ");
  const patterns = [...Map.groupBy(sent, ({ pattern }) => pattern)]
    .map(([pattern, group]) => ({ pattern, count: group.reduce((sum, { count }) => sum + count, 0) }))
    .sort((a, b) => b.count - a.count)
    .map(({ pattern, count }) => `${count} ${pattern}`);
  const start = `  ${name}: ${agents} ran `;
  return cut(start + fitted(patterns, ", ", Math.max(columns - Bun.stringWidth(start), 20)), columns);
}

/** A command that is in several lists gets one line, in the first of them. A suggestion is a line of its own. */
function itemRows(target: TargetSummary, parents: Row[], columns: number): Row[] {
  const seen = new Set<string>();
  return LISTS.flatMap((list) =>
    target[list].flatMap((item): Row[] => {
      if (item.id !== null && seen.has(item.next)) return [];
      seen.add(item.next);
      const isHarm = item.harms.length > 0;
      const isUrgent = isHarm && (item.outcome === "ran" || item.outcome === "waiting");
      return [{ kind: list, parents, text: itemLine(list, item, target.target, columns), isHarm, isUrgent }];
    }),
  );
}

function rowsOf({ repositories }: Summary, columns: number): Row[] {
  return repositories.flatMap(({ repository, targets }) => {
    const top: Row = { text: cut(printable(withTilde(repository ?? "directory unknown")), columns), parents: [] };
    const below = targets.flatMap((target) => {
      const heading: Row = { kind: "target", text: targetLine(target, columns), parents: [top] };
      return [heading, ...itemRows(target, [top, heading], columns)];
    });
    return [top, ...below];
  });
}

function mostImportant(rows: readonly Row[], room: number): Set<Row> {
  const ranked = (Object.keys(WEIGHTS) as Kind[]).flatMap((kind) =>
    rows
      .filter((row) => row.kind === kind)
      .sort((a, b) => Number(b.isUrgent ?? false) - Number(a.isUrgent ?? false))
      .map((row, index) => ({ row, rank: index * WEIGHTS[kind] })),
  );
  const shown = new Set<Row>();
  for (const { row } of ranked.sort((a, b) => a.rank - b.rank)) {
    const added = [...row.parents, row].filter((each) => !shown.has(each));
    if (shown.size + added.length <= room) for (const each of added) shown.add(each);
  }
  return shown;
}

function headline({ totals }: Summary, period: string): string {
  const { went_out: sent, harmful, refused, waiting } = totals;
  const harm = harmful > 0 ? `; ${harmful} with harm (!)` : "";
  return `${period}: ${sent} went out, ${refused} refused, ${waiting} waiting${harm}`;
}

/** `period` is such as "Last 12h". The last row of the window is left to the shell's prompt. */
export function summaryLines(summary: Summary, period: string, { rows, columns }: Size): Line[] {
  if (summary.repositories.length === 0) return [{ text: `${period}: nothing went out, and nothing waits.` }];
  const all = rowsOf(summary, columns);
  const top = { text: headline(summary, period) };
  const hint = "`tollgate log --target <name>` lists every command for one target.";
  if (all.length + 3 <= rows) return [top, ...all, { text: hint }];

  const shown = mostImportant(all, rows - 4);
  const hidden = Map.groupBy(
    all.filter((row) => !shown.has(row)),
    (row) => row.kind,
  );
  const counts = (Object.keys(LEFT_OUT) as Kind[]).flatMap((kind) => {
    const count = hidden.get(kind)?.length ?? 0;
    return count > 0 ? [LEFT_OUT[kind](count)] : [];
  });
  return [
    top,
    ...all.filter((row) => shown.has(row)),
    { text: cut(`Not shown: ${counts.join(", ")}`, columns) },
    { text: "Add --all to see them. `tollgate log --target <name>` lists every command." },
  ];
}
