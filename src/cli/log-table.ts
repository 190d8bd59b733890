/** The audit log as a table that fits the terminal. */

import { harmsOf, targetsOf } from "../audit/facts";
import { type Logged, operationsOfEntry } from "../audit/read";
import { shortRef } from "../gate/preview";
import { withTilde } from "../os/paths";
import { printable } from "../os/text";
import { describeMove, shownChanges } from "../remote/logged-push";
import { briefCommand } from "./brief-command";
import { resultsOf } from "./log-results";
import { cut, fitted, terminalWidth } from "./output";

const PIPED_WIDTH = 200;
const GAP = "  ";
const LONGEST_CELL = 32;
/** Stands before the WHAT of an entry that had harm. */
const HARM_MARK = "! ";

const HEAD = {
  time: "TIME",
  id: "ID",
  agent: "AGENT",
  decision: "DECISION",
  result: "RESULT",
  pattern: "PATTERN",
  directory: "DIRECTORY",
  target: "TARGET",
};
type Column = keyof typeof HEAD;
type Cells = Record<Column, string>;

/** In a narrower table, these columns give way to what changed. The target then gets lines of its own. */
const NEEDED_WIDTHS: Partial<Record<Column, number>> = { target: 120, pattern: 150, directory: 180 };

/** What later entries may need, where the table goes on growing. */
const USUAL_WIDTHS: Record<Column, number> = {
  time: 0,
  id: 8,
  agent: 6,
  decision: 15,
  result: 8,
  pattern: 15,
  directory: 15,
  target: 22,
};

function localTime(time: string | undefined, whole: boolean): string {
  const date = new Date(time ?? Number.NaN);
  if (Number.isNaN(date.getTime())) return "-";
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().replace("T", " ");
  return whole ? local.slice(0, 19) : local.slice(5, 16);
}

/** `vat 9f2c1ab → 41d07e3` for a push, and else the command. */
function whatOf(entry: Logged, width: number): string {
  const changes = shownChanges(entry);
  const [only, ...others] = changes;
  if (!only) return briefCommand(entry, targetsOf(operationsOfEntry(entry)), width);
  const move = ` ${describeMove(only.old, only.new)}`;
  if (others.length === 0) return cut(printable(shortRef(only.ref)), Math.max(width - move.length, 3)) + move;
  return fitted(
    changes.map((change) => `${shortRef(change.ref)} ${describeMove(change.old, change.new)}`),
    ", ",
    width,
  );
}

function cellsOf(entry: Logged, result: string, isRoomy: boolean): Cells {
  const { id = "", agent = "", decision, pattern } = entry;
  const directory = withTilde(entry.directory ?? entry.cwd ?? "-");
  const target = targetsOf(operationsOfEntry(entry)).map(withTilde).join(", ");
  return { time: localTime(entry.time, isRoomy), id, agent, decision, result, pattern, directory, target };
}

function markedWhat(entry: Logged, width: number): string {
  const mark = harmsOf(operationsOfEntry(entry)).length > 0 ? HARM_MARK : "";
  return mark + whatOf(entry, width - mark.length);
}

/** The columns that have something in them and fit, each with its width. */
function columnsFor(rows: readonly Cells[], width: number, growing: boolean): [Column, number][] {
  return (Object.keys(HEAD) as Column[]).flatMap((name): [Column, number][] => {
    const least = growing ? USUAL_WIDTHS[name] : 0;
    const needed = rows.reduce((most, row) => Math.max(most, Bun.stringWidth(row[name])), least);
    const isShown = needed > 0 && width >= (NEEDED_WIDTHS[name] ?? 0);
    return isShown ? [[name, Math.min(Math.max(needed, HEAD[name].length), LONGEST_CELL)]] : [];
  });
}

function lineOf(cells: Cells, columns: [Column, number][], width: number, what: (room: number) => string): string {
  const padded = columns.map(([name, size]) => {
    const text = cut(printable(cells[name]), size);
    return text + " ".repeat(size - Bun.stringWidth(text)) + GAP;
  });
  const start = padded.join("");
  return cut(start + what(Math.max(width - Bun.stringWidth(start), 10)), width);
}

/** Gives the lines for each batch of entries, the first with a head. The first batch settles the columns. */
export function logTable(growing: boolean): (batch: readonly Logged[]) => string[] {
  const width = terminalWidth() ?? (Number(process.env.COLUMNS) || PIPED_WIDTH);
  let columns: [Column, number][] | undefined;
  let lastTarget = "";

  /** Without a column for it, the target is named above each run of entries that share it. */
  function targetLine({ target }: Cells): string[] {
    if (target === lastTarget || columns?.some(([name]) => name === "target")) return [];
    lastTarget = target;
    return [cut(printable(`→ ${target || "(target unknown)"}`), width)];
  }

  return (batch) => {
    const results = resultsOf(batch);
    const isRoomy = width >= (NEEDED_WIDTHS.pattern ?? 0);
    const rows = batch.map((entry) => ({ entry, cells: cellsOf(entry, results.get(entry)?.result ?? "", isRoomy) }));
    const isFirst = columns === undefined;
    columns ??= columnsFor(
      rows.map(({ cells }) => cells),
      width,
      growing,
    );
    const shown = columns;
    return [
      ...(isFirst ? [lineOf(HEAD, shown, width, () => "WHAT (! = harm)")] : []),
      ...rows.flatMap(({ entry, cells }) => [
        ...targetLine(cells),
        lineOf(cells, shown, width, (room) => markedWhat(entry, room)),
      ]),
    ];
  };
}
