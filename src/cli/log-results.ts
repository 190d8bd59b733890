/** Whether the pushes in the log reached their remote. */
import { hasRun, type Logged, operationsOfEntry } from "../audit/read";
import { readResult } from "../remote/results";
import { runningEntries } from "../state/permissions";

interface Ending {
  /** The RESULT column. It is "" where tollgate did not see the end, and for all that is not a push. */
  result: string;
  undoneBy?: string;
}

/** How each entry that ran has ended. */
export function resultsOf(entries: readonly Logged[]): Map<Logged, Ending> {
  const running = runningEntries();
  const resultOf = (entry: Logged): Ending => {
    if (!operationsOfEntry(entry).some(({ git_directory }) => git_directory)) return { result: "" };
    const { result = running.has(entry.id) ? "running" : "", undoneBy } = readResult(entry.id) ?? {};
    return { result, undoneBy };
  };
  return new Map(entries.filter(hasRun).map((entry) => [entry, resultOf(entry)]));
}
