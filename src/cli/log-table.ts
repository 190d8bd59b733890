/** The audit log as a table that fits the terminal. */

import { hasRun, type Logged, operationsOfEntry } from "../audit/read";
import { shortRef } from "../gate/preview";
import { withTilde } from "../os/paths";
import { printable } from "../os/text";
import { changesOf, describeMove, landingReader } from "../remote/logged-push";
import { world } from "../shim/real-tool";
import { runningEntries } from "../state/passes";
import { terminalWidth } from "./output";

const PIPED_WIDTH = 200;
/** Below this the pattern and the directory give way to what changed. */
const ROOMY_WIDTH = 130;
const GAP = "  ";
const LONGEST_CELL = 24;
/** Asking git about more would take seconds. */
const CHECKED_ENTRIES = 200;

const HEAD = {
  time: "TIME",
  id: "ID",
  agent: "AGENT",
  decision: "DECISION",
  result: "RESULT",
  pattern: "PATTERN",
  directory: "DIRECTORY",
};
type Column = keyof typeof HEAD;
type Cells = Record<Column, string>;

/** What later entries may need, where the table goes on growing. */
const USUAL_WIDTHS: Record<Column, number> = {
  time: 0,
  id: 8,
  agent: 6,
  decision: 15,
  result: 8,
  pattern: 15,
  directory: 15,
};

function localTime(time: string | undefined, whole: boolean): string {
  const date = new Date(time ?? Number.NaN);
  if (Number.isNaN(date.getTime())) return "-";
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().replace("T", " ");
  return whole ? local.slice(0, 19) : local.slice(5, 16);
}

function cut(text: string, width: number): string {
  return Bun.stringWidth(text) <= width ? text : `${Bun.sliceAnsi(text, 0, Math.max(width - 1, 0))}…`;
}

/** As many of `items` as fit, and a count of the others. */
function fitted(items: readonly string[], separator: string, width: number): string {
  const all = items.slice(0, width).map((item) => printable(item.slice(0, width + 1)));
  const shown = (count: number): string => all.slice(0, count).join(separator);
  const more = (count: number): string => (count < items.length ? ` +${items.length - count} more` : "");
  let count = all.length;
  while (count > 1 && Bun.stringWidth(shown(count) + more(count)) > width) count--;
  return cut(shown(count), width - more(count).length) + more(count);
}

/** `vat 9f2c1ab → 41d07e3` for a push, and else the command. */
function whatOf(entry: Logged, width: number): string {
  const changes = operationsOfEntry(entry).flatMap(changesOf);
  const [only, ...others] = changes;
  if (!only) return fitted([entry.binary, ...entry.args], " ", width);
  const move = ` ${describeMove(only.old, only.new)}`;
  if (others.length === 0) return cut(printable(shortRef(only.ref)), Math.max(width - move.length, 3)) + move;
  return fitted(
    changes.map((change) => `${shortRef(change.ref)} ${describeMove(change.old, change.new)}`),
    ", ",
    width,
  );
}

function resultsOf(entries: readonly Logged[]): Map<Logged, string> {
  const [landingOf, running] = [landingReader(world), runningEntries()];
  const pushes = entries.filter(hasRun).slice(-CHECKED_ENTRIES).reverse();
  return new Map(
    pushes.map((entry) => {
      const all = operationsOfEntry(entry).flatMap((record) => landingOf(record, Date.parse(entry.time ?? "")) ?? []);
      const result = all.find((each) => each !== "landed") ?? all[0] ?? "";
      return [entry, result !== "landed" && result && running.has(entry.id) ? "running" : result];
    }),
  );
}

/** Gives the lines for each batch of entries, the first with a head. The first batch settles the columns. */
export function logTable(growing: boolean): (batch: readonly Logged[]) => string[] {
  const width = terminalWidth() ?? (Number(process.env.COLUMNS) || PIPED_WIDTH);
  const roomy = width >= ROOMY_WIDTH;
  let columns: [Column, number][] | undefined;

  return (batch) => {
    const results = resultsOf(batch);
    const rows = batch.map((entry): Cells => {
      const { id = "", agent = "", decision, pattern } = entry;
      const directory = withTilde(entry.directory ?? entry.cwd ?? "-");
      return {
        time: localTime(entry.time, roomy),
        id,
        agent,
        decision,
        result: results.get(entry) ?? "",
        pattern,
        directory,
      };
    });
    const isFirst = columns === undefined;
    columns ??= (Object.keys(HEAD) as Column[]).flatMap((name): [Column, number][] => {
      const needed = rows.reduce(
        (most, row) => Math.max(most, Bun.stringWidth(row[name])),
        growing ? USUAL_WIDTHS[name] : 0,
      );
      const isShown = needed > 0 && (roomy || (name !== "pattern" && name !== "directory"));
      return isShown ? [[name, Math.min(Math.max(needed, HEAD[name].length), LONGEST_CELL)]] : [];
    });
    const line = (cells: Cells, what: (room: number) => string): string => {
      const padded = (columns ?? []).map(([name, size]) => {
        const text = cut(printable(cells[name]), size);
        return text + " ".repeat(size - Bun.stringWidth(text)) + GAP;
      });
      const start = padded.join("");
      return cut(start + what(Math.max(width - Bun.stringWidth(start), 10)), width);
    };
    const lines = rows.map((cells, index) => line(cells, (room) => whatOf(batch[index] as Logged, room)));
    return isFirst ? [line(HEAD, () => "WHAT"), ...lines] : lines;
  };
}
