/** Whether the pushes in the log reached their remote. */
import { hasRun, type Logged, operationsOfEntry } from "../audit/read";
import { landingReader } from "../remote/logged-push";
import { world } from "../shim/real-tool";
import { runningEntries } from "../state/permissions";

/** Asking git about more would take seconds. */
const CHECKED_ENTRIES = 200;

/** The RESULT of the newest entries that ran. It is "" where git cannot tell, and for all that is not a push. */
export function resultsOf(entries: readonly Logged[]): Map<Logged, string> {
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
