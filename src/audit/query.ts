/** Finding entries in the audit log without holding it in memory. */
import { closeParts, entriesOf, type Logged, openParts, type Part } from "./read";

const FOLLOW_MS = 200;

export type Query = (entry: Logged) => boolean;

export interface Reader {
  entries(batch: Logged[]): void;
  damaged(): void;
}

function readFrom(part: Part, offset: number, query: Query, reader: Reader): void {
  for (const batch of entriesOf(part, offset, reader.damaged)) reader.entries(batch.filter(query));
}

/** Reads the last `limit` matches, oldest first. An older part is read only if the newer ones have too few. */
export function readLast(parts: readonly Part[], query: Query, limit: number, reader: Reader): void {
  if (limit === Number.POSITIVE_INFINITY) {
    for (const part of parts) readFrom(part, 0, query, reader);
    return;
  }
  let found: Logged[] = [];
  for (const part of parts.toReversed()) {
    const wanted = limit - found.length;
    if (wanted === 0) break;
    let older: Logged[] = [];
    for (const batch of entriesOf(part, 0, reader.damaged)) {
      older.push(...batch.filter(query));
      if (older.length > 2 * wanted) older = older.slice(-wanted);
    }
    found = older.slice(-wanted).concat(found);
  }
  reader.entries(found);
}

/** The last `limit` matches, oldest first. */
export function entriesMatching(query: Query, limit: number = Number.POSITIVE_INFINITY): Logged[] {
  const parts = openParts();
  const found: Logged[] = [];
  readLast(parts, query, limit, { entries: (batch) => found.push(...batch), damaged() {} });
  closeParts(parts);
  return found;
}

export function lastEntry(query: Query): Logged | undefined {
  return entriesMatching(query, 1)[0];
}

/** The entry with this id, or the last one for the request that had it. */
export function entryNamed(id: string): Logged | undefined {
  return lastEntry((each) => each.id === id || each.request === id);
}

/** Reads what is added after `parts`, for ever. A part is known by its inode, which rotation does not change. */
export async function follow(parts: readonly Part[], query: Query, reader: Reader): Promise<never> {
  for (let known = parts; ; ) {
    await Bun.sleep(FOLLOW_MS);
    const now = openParts();
    for (const part of now) {
      const seen = known.find(({ inode }) => inode === part.inode)?.size ?? 0;
      readFrom(part, seen <= part.size ? seen : 0, query, reader);
    }
    // Held open until now, so that no new part could get the inode of a deleted one.
    closeParts(known);
    known = now;
  }
}
