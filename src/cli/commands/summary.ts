import { painted } from "../../ask/layout";
import { pendingRequests } from "../../ask/requests";
import { entriesMatching } from "../../audit/query";
import { hasRun, type Logged, operationsOfEntry } from "../../audit/read";
import { rulesForRecorded } from "../../gate/remember";
import { canonical } from "../../os/quick-files";
import { isTerminal } from "../../os/terminal";
import { changesOf } from "../../remote/logged-push";
import { canBeUndone, changesOfEntry } from "../../remote/undo/entry";
import { tryConfig } from "../../settings/config";
import { inHome } from "../../state/home";
import { repositoryOf } from "../../state/worktrees";
import { command, JSON_FLAG } from "../command";
import { parseSince } from "../log-filter";
import { resultsOf } from "../log-results";
import { printJson, terminalWidth, write } from "../output";
import { staleRequests } from "../queue";
import { type Facts, summarise } from "../summary/collect";
import { summaryLines } from "../summary/screen";

const DEFAULT_PERIOD = "12h";
const [ROWS, COLUMNS, MOST_COLUMNS] = [24, 80, 120];

/** The results of a push that was allowed and did not change the remote. */
const FAILURES: readonly (string | undefined)[] = ["rejected", "failed", "stopped"];

/** Only the latest push to a ref is offered, since undoing an earlier one would drop later work too. */
function undoableAmong(entries: readonly Logged[]): Set<Logged> {
  const undoable = new Set<Logged>();
  const changedLater = new Set<string>();
  for (const entry of entries.filter(hasRun).toReversed()) {
    const changed = changesOfEntry(entry).flatMap(({ record, refs = changesOf(record) }) =>
      refs.map(({ ref }) => `${record.url} ${ref}`),
    );
    const isUndo = entry.binary === "tollgate";
    if (!isUndo && !changed.some((ref) => changedLater.has(ref)) && canBeUndone(entry)) undoable.add(entry);
    for (const ref of changed) changedLater.add(ref);
  }
  return undoable;
}

function factsAbout(entries: readonly Logged[]): Facts {
  const results = resultsOf(entries);
  const undoable = undoableAmong(entries);
  const repositories = new Map<string, string>();
  const loaded = tryConfig();
  return {
    repositoryOf: (directory) => repositories.getOrInsertComputed(directory, repositoryOf),
    hasFailed: (entry) => FAILURES.includes(results.get(entry)?.result),
    changedNothing: (entry) => results.get(entry)?.result === "no-op",
    canBeUndone: (entry) => undoable.has(entry),
    wasUndone: (entry) => results.get(entry)?.undoneBy !== undefined,
    rulesFor(entry) {
      const remembered = rulesForRecorded({ ...entry, operations: operationsOfEntry(entry) }, loaded);
      return "rules" in remembered && remembered.rules.length > 0 ? JSON.stringify(remembered.rules) : undefined;
    },
  };
}

function periodInWords(since: string): string {
  if (since === "today") return "Since midnight";
  return /^\d{4}-/.test(since) ? `Since ${since}` : `Last ${since}`;
}

export default command({
  description: "Show on one screen what went out, was refused or still waits",
  examples: ["tollgate summary", "tollgate summary --since 7d --all"],
  args: {
    since: {
      type: "string",
      valueHint: "when",
      description: `An age (30m, 2h, 7d) or a date (default: ${DEFAULT_PERIOD})`,
    },
    all: { type: "boolean", description: "Show every line, even if that takes more than one screen" },
    ...JSON_FLAG,
  },
  run({ since = DEFAULT_PERIOD, all, json }) {
    const start = parseSince(since);
    const trials = `${canonical(inHome())}/`;
    // The only command that is run inside tollgate's home is the test push of `setup`.
    const entries = entriesMatching(({ time = "", cwd }) => Date.parse(time) >= start && !cwd?.startsWith(trials));
    const pending = pendingRequests();
    const stale = staleRequests(pending);
    const waiting = pending.filter((request) => !stale.has(request));
    const summary = summarise(entries, waiting, factsAbout(entries));
    if (json) return printJson({ since: new Date(start).toISOString(), ...summary });

    const size = {
      rows: all ? Number.POSITIVE_INFINITY : ROWS,
      columns: Math.min(terminalWidth() ?? COLUMNS, MOST_COLUMNS),
    };
    const lines = summaryLines(summary, periodInWords(since), size);
    write(`${lines.map((line) => (isTerminal(1) ? painted(line) : line.text)).join("\n")}\n`);
  },
});
