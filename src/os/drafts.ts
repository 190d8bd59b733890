/** Removes the half-written files that a killed process has left behind. */
import { basename, dirname } from "node:path";
import { attempt } from "./errors";
import { list, remove } from "./files";
import { isRunning } from "./processes";

/** As `draftOf` names them, with the id of the process that was writing. */
const DRAFT = /\.(\d+)_[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;

function sweep(directory: string, prefix = ""): void {
  for (const name of list(directory)) {
    const pid = name.startsWith(prefix) && DRAFT.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) attempt(() => remove(`${directory}/${name}`));
  }
}

/** Sweeps `directory` and the directories right below it. */
export function sweepDrafts(directory: string): void {
  for (const place of [directory, ...list(directory).map((name) => `${directory}/${name}`)]) sweep(place);
}

/** Sweeps the drafts of one file, in a directory that is not tollgate's. */
export function sweepDraftsOf(path: string): void {
  sweep(dirname(path), `${basename(path)}.`);
}
