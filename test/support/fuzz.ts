/** What the fuzz tests share. `scripts/fuzz` sets the two variables for a long round. */
import { test } from "bun:test";
import fc from "fast-check";
import { Fault } from "../../src/os/errors";
import { knownPatterns } from "../../src/policy/patterns";
import { splitWords } from "../../src/recognise/tools/words";

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
/** Of CPU time, for one input. It tells a hang from work, and says nothing of speed. */
const HANG_SECONDS = 5;
const HOG_BYTES = 500e6;
/** About the most that Linux takes in one argument. */
const LONGEST_TEXT = 130_000;

/** A test that `check` holds for `runs` inputs. `prepare` gives the inputs and the check, after any set-up. */
export function fuzz<T>(name: string, runs: number, prepare: () => Promise<Trial<T>> | Trial<T>) {
  const run = async () => {
    const [inputs, check] = await prepare();
    const property = fc.asyncProperty(inputs, async (input) => {
      const [before, memory] = [process.cpuUsage(), process.memoryUsage.rss()];
      await check(input);
      if (process.cpuUsage(before).user > HANG_SECONDS * 1e6) throw new Error("this input as good as hangs");
      if (process.memoryUsage.rss() - memory > HOG_BYTES) throw new Error("this input eats the memory");
    });
    await fc.assert(property, { seed: SEED, numRuns: runs * SCALE, includeErrorInReport: true });
  };
  test(name, run, 60_000 * SCALE);
}

type Trial<T> = [inputs: fc.Arbitrary<T>, check: (input: T) => unknown];

/** Undefined after an error that is meant for the user. Any other is a crash. */
export function orFault<T>(action: () => T) {
  try {
    return action();
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

/** Every built-in pattern's examples, as words. Those for MCP are names of tools, which no shell can run. */
export const EXAMPLES = knownPatterns([])
  .flatMap(({ examples }) => examples.filter((example) => !example.startsWith("mcp__")))
  .map((example) => splitWords(example) ?? []);

const TRAPS = [
  "",
  "-",
  "--",
  "__proto__",
  "constructor",
  "toString",
  "-1",
  "1e999",
  "\x1b[2J",
  "\u202e",
  "\u2063",
  "😀",
];

/** Text that parsers trip over. Never with a NUL, which no argument can hold. */
export const oddText = fc.oneof(
  fc.constantFrom(...TRAPS),
  fc.string({ unit: fc.constantFrom(..."-=:/+*?.,@^~!#%$&\\'\"()[]{}<>|; \n\ta0") }),
  fc.string({ unit: "binary" }).map((text) => text.replaceAll("\0", "")),
);

/** Now and then many times over, which shows up work that grows faster than its input. */
export function sometimesRepeated(texts: fc.Arbitrary<string>) {
  const times = fc.oneof(
    { arbitrary: fc.constant(1), weight: 60 },
    { arbitrary: fc.constantFrom(30, SCALE > 1 ? 20_000 : 500), weight: 1 },
  );
  return fc.tuple(texts, times).map(([text, count]) => text.repeat(count).slice(0, LONGEST_TEXT).toWellFormed());
}

/** `items` with a few stretches taken out or replaced. */
export function spliced<T>(items: readonly T[], inserts: fc.Arbitrary<T[]>) {
  const edit = fc.tuple(fc.nat(items.length), fc.nat(2), inserts);
  return fc
    .array(edit, { minLength: 1, maxLength: 4 })
    .map((edits) => edits.reduce((list, [at, count, added]) => list.toSpliced(at, count, ...added), [...items]));
}

/** `bytes` in pieces, as a pipe or a socket may deliver them. */
export function inPieces(bytes: Buffer) {
  return fc.uniqueArray(fc.nat(bytes.length), { maxLength: 6 }).map((cuts) => {
    const ends = [...cuts.sort((a, b) => a - b), bytes.length];
    return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
  });
}

function pathsIn(value: unknown): string[][] {
  const entries = value && typeof value === "object" ? Object.entries(value) : [];
  return [[], ...entries.flatMap(([key, inner]) => pathsIn(inner).map((path) => [key, ...path]))];
}

function replaced(value, [key, ...rest]: string[], other: unknown) {
  // A flag that is turned over is another setting, and no damage.
  if (key === undefined) return typeof other === "boolean" && typeof value === "boolean" ? value : other;
  return Object.assign(structuredClone(value), { [key]: replaced(value[key], rest, other) });
}

/** `value` with one of its parts missing, or something else in its place. */
export function withWrongPart(value: unknown) {
  const other = fc.oneof(
    fc.constantFrom(undefined, null, [], {}, [null], -1, 1e308),
    oddText,
    fc.jsonValue({ maxDepth: 1 }),
  );
  return fc.tuple(fc.constantFrom(...pathsIn(value)), other).map(([path, part]) => replaced(value, path, part));
}

/** A JSON file as a crash, a full disk or a slip in an editor leaves it. */
export function damaged(text: string) {
  const bytes = Buffer.from(text);
  const [first] = Bun.JSONL.parseChunk(text).values;
  return fc
    .oneof(
      fc.nat(bytes.length).map((length) => bytes.subarray(0, length)),
      spliced([...bytes], fc.array(fc.nat(255), { maxLength: 3 })).map((list) => Buffer.from(list)),
      { arbitrary: withWrongPart(first).map((value) => Buffer.from(`${JSON.stringify(value)}\n`)), weight: 3 },
    )
    .map((each) => Object.assign(each, { [fc.toStringMethod]: () => JSON.stringify(each.toString("latin1")) }));
}

/** How the runtime words a mistake in the program, as against one in its input. */
export const CRASH =
  /(undefined|null) is not an object|is not a function|is not iterable|Invalid (Date|time)|call stack|ERR_\w+|\w+Error\b|\n\s+at /;
