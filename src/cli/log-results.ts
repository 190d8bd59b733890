/** Whether the pushes in the log reached their remote. */
import { hasRun, type Logged, operationsOfEntry } from "../audit/read";
import { readResult } from "../remote/results";
import { runningEntries } from "../state/permissions";

/** The RESULT of each entry that ran. It is "" where tollgate did not see the end, and for all that is not a push. */
export function resultsOf(entries: readonly Logged[]): Map<Logged, string> {
  const running = runningEntries();
  const resultOf = (entry: Logged): string => {
    if (!operationsOfEntry(entry).some(({ git_directory }) => git_directory)) return "";
    return readResult(entry.id)?.result ?? (running.has(entry.id) ? "running" : "");
  };
  return new Map(entries.filter(hasRun).map((entry) => [entry, resultOf(entry)]));
}
