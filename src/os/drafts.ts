/** What a killed process leaves of the files that it was replacing. */
import { attempt } from "./errors";
import { list, remove } from "./files";
import { isRunning } from "./processes";

/** As `draftOf` names them. The first release put no pid there. */
const DRAFT = /\.(?:(\d+)_)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;

/** Sweeps `directory` and the directories right below it. */
export function sweepDrafts(directory: string): void {
  for (const place of [directory, ...list(directory).map((name) => `${directory}/${name}`)]) {
    for (const name of list(place)) {
      const [isDraft, pid] = DRAFT.exec(name) ?? [];
      if (isDraft && !(pid && isRunning(Number(pid)))) attempt(() => remove(`${place}/${name}`));
    }
  }
}
