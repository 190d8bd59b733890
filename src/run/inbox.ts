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
  /** To be asked, in turn. */
  questions: Request[];
  /** Those whose command has stopped waiting. */
  late: Request[];
  /** Some of them are news to the person. */
  reminds: boolean;
  /** The ids that commands wait for, of every agent. */
  awaited: ReadonlySet<string>;
  /** How many of this run's hold up a command, whether put aside or not. */
  waiting: number;
}

export interface Inbox {
  contents(): Contents;
  /** The queue has changed. */
  reload(): void;
  /** None of those that are there now is shown again, until `bringBack`. */
  putAside(): void;
  /** Also those whose command has stopped waiting. */
  bringBack(): void;
}

export function newInbox(run: string): Inbox {
  let own: Request[] = [];
  /** By id, and whether it was awaited then: a request is news again when its command gives up or is issued anew. */
  const aside = new Map<string, boolean>();
  const stale = new Map<string, boolean>();
  let withLate = false;

  function contents(): Contents {
    const awaited = own.length > 0 ? awaitedIds() : new Set<string>();
    for (const [id, was] of aside) if (was !== awaited.has(id)) aside.delete(id);
    const waiting = own.filter(({ id }) => awaited.has(id));
    const unchecked = own.filter(({ id }) => !awaited.has(id) && !stale.has(id));
    const found = staleAmong(unchecked, world);
    for (const request of unchecked) stale.set(request.id, found.has(request));
    const late = own.filter(({ id }) => !awaited.has(id) && !stale.get(id));
    const questions = [...waiting.filter(({ id }) => !aside.has(id)), ...(withLate ? late : [])];
    withLate &&= questions.length > 0;
    return { questions, late, reminds: late.some(({ id }) => !aside.has(id)), awaited, waiting: waiting.length };
  }

  return {
    contents,
    reload() {
      own = attempt(pendingRequests)?.filter((request) => request.run === run) ?? [];
    },
    putAside() {
      const awaited = awaitedIds();
      for (const { id } of own) aside.set(id, awaited.has(id));
      withLate = false;
    },
    bringBack() {
      aside.clear();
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
