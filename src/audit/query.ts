/** Finding entries in the audit log without holding it in memory. */
import {
  blocksBackwards,
  blocksFrom,
  closeParts,
  type Logged,
  linesOf,
  openParts,
  type Part,
  parseEntry,
} from "./read";

const FOLLOW_MS = 200;

export interface Query {
  /** Rules out most lines before they are parsed, which is where the time would go. */
  mayMatch(line: string): boolean;
  matches(entry: Logged): boolean;
}

export interface Reader {
  entries(batch: Logged[]): void;
  damaged(): void;
}

function looksWhole(line: string): boolean {
  return line.startsWith("{") && line.endsWith("}");
}

function matchesIn(lines: readonly string[], query: Query, damaged?: () => void): Logged[] {
  const found: Logged[] = [];
  for (const line of lines) {
    if (looksWhole(line) && !query.mayMatch(line)) continue;
    const entry = parseEntry(line);
    if (!entry) damaged?.();
    else if (query.matches(entry)) found.push(entry);
  }
  return found;
}

/** Reads the last `limit` matches, oldest first. */
export function readLast(parts: readonly Part[], query: Query, limit: number, reader: Reader): void {
  if (limit === Number.POSITIVE_INFINITY) {
    for (const part of parts) readFrom(part, 0, query, reader);
    return;
  }
  // Backwards to find the blocks with matches, then forwards through just those.
  const wanted: { part: Part; offset: number }[] = [];
  let found = 0;
  for (const part of parts.toReversed()) {
    for (const block of found < limit ? blocksBackwards(part) : []) {
      const count = matchesIn(linesOf(block), query, reader.damaged).length;
      if (count > 0) wanted.push({ part: { ...part, size: block.offset + block.bytes.length }, offset: block.offset });
      found += count;
      if (found >= limit) break;
    }
  }
  let surplus = Math.max(found - limit, 0);
  const entries = (batch: Logged[]): void => {
    reader.entries(batch.slice(surplus));
    surplus = Math.max(surplus - batch.length, 0);
  };
  for (const { part, offset } of wanted.toReversed()) readFrom(part, offset, query, { entries, damaged() {} });
}

function readFrom(part: Part, offset: number, query: Query, reader: Reader): void {
  for (const block of blocksFrom(part, offset)) reader.entries(matchesIn(linesOf(block), query, reader.damaged));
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
