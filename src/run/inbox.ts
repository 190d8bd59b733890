import { watch } from "node:fs";
import { awaitedIds, pendingRequests, type Request, requestsDirectory } from "../ask/requests";
import { attempt } from "../os/errors";
import { makeDirectory } from "../os/files";

const SLOW_POLL_MS = 500;

/** The questions for this run that a command is waiting for, oldest first. */
export function questionsFor(run: string): Request[] {
  const own = attempt(pendingRequests)?.filter((request) => request.run === run) ?? [];
  const awaited = own.length > 0 ? awaitedIds() : undefined;
  return own.filter(({ id }) => awaited?.has(id));
}

/** Calls `changed` whenever the queue may have changed. It takes a timer only if the system has no watch left. */
export function watchQueue(changed: () => void): void {
  try {
    makeDirectory(requestsDirectory());
    const watcher = watch(requestsDirectory(), (_, name) => {
      // Any other name is the directory's own: it was removed, and the watch with it.
      if (!name?.includes(".json")) {
        watcher.close();
        setInterval(changed, SLOW_POLL_MS);
      }
      changed();
    });
  } catch {
    setInterval(changed, SLOW_POLL_MS);
  }
}
