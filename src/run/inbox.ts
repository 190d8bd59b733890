/** The requests of one run, and which of them its screen should have. */
import { watch } from "node:fs";
import { awaitedIds, pendingRequests, type Request, requestsDirectory } from "../ask/requests";
import { staleAmong } from "../gate/stale";
import { attempt } from "../os/errors";
import { makeDirectory } from "../os/files";
import { world } from "../shim/real-tool";

const SLOW_POLL_MS = 500;
/** One write is several events, and many commands may come at once. */
const GATHER_MS = 20;

interface Contents {
  /** The requests that will be shown, one after the other. */
  questions: Request[];
  /** The requests whose command has stopped waiting. */
  late: Request[];
  /** Whether the person has yet to be told about some of the late ones. */
  reminds: boolean;
  /** The ids that commands wait for, of every agent. */
  awaited: ReadonlySet<string>;
  /** How many of this run's requests hold up a command, whether dismissed or not. */
  waiting: number;
}

export interface Inbox {
  contents(): Contents;
  /** The queue has changed. */
  reload(): void;
  /** Hides the requests that are there now, until `showAgain`. */
  dismiss(): void;
  /** Shows the hidden requests, and also those whose command has stopped waiting. */
  showAgain(): void;
}

export function newInbox(run: string): Inbox {
  let own: Request[] = [];
  /**
   * For each hidden request, whether a command was waiting for it when it was hidden. It is shown again once that
   * changes.
   */
  const dismissed = new Map<string, boolean>();
  const stale = new Map<string, boolean>();
  let withLate = false;

  function contents(): Contents {
    const awaited = own.length > 0 ? awaitedIds() : new Set<string>();
    for (const [id, was] of dismissed) if (was !== awaited.has(id)) dismissed.delete(id);
    const waiting = own.filter(({ id }) => awaited.has(id));
    const unchecked = own.filter(({ id }) => !awaited.has(id) && !stale.has(id));
    const found = staleAmong(unchecked, world);
    for (const request of unchecked) stale.set(request.id, found.has(request));
    const late = own.filter(({ id }) => !awaited.has(id) && !stale.get(id));
    const questions = [...waiting.filter(({ id }) => !dismissed.has(id)), ...(withLate ? late : [])];
    withLate &&= questions.length > 0;
    return { questions, late, reminds: late.some(({ id }) => !dismissed.has(id)), awaited, waiting: waiting.length };
  }

  return {
    contents,
    reload() {
      own = attempt(pendingRequests)?.filter((request) => request.run === run) ?? [];
    },
    dismiss() {
      const awaited = awaitedIds();
      for (const { id } of own) dismissed.set(id, awaited.has(id));
      withLate = false;
    },
    showAgain() {
      dismissed.clear();
      stale.clear();
      withLate = true;
    },
  };
}

/** Calls `changed` whenever the queue may have changed. It takes a timer only if the system has no watch left. */
export function watchQueue(changed: () => void): void {
  let isGathering = false;
  try {
    makeDirectory(requestsDirectory());
    const watcher = watch(requestsDirectory(), (_, name) => {
      // Any other name is the directory's own: it was removed, and the watch with it.
      if (!name?.includes(".json")) {
        watcher.close();
        setInterval(changed, SLOW_POLL_MS);
      }
      if (isGathering) return;
      isGathering = true;
      setTimeout(() => {
        isGathering = false;
        changed();
      }, GATHER_MS);
    });
  } catch {
    setInterval(changed, SLOW_POLL_MS);
  }
}
