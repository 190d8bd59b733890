/** Looks at the start of standard input, and leaves every byte of it for the program that this process becomes. */
import { closeSync, fstatSync, readSync } from "node:fs";
import { isatty } from "node:tty";
import { attempt, errorCode, Fault } from "./errors";
import { exitNow } from "./exec";
import { bind, IS_WINDOWS } from "./libc";
import { writeAll } from "./output";

const c = bind({
  pipe: { args: ["ptr"], returns: "i32" },
  dup2: { args: ["i32", "i32"], returns: "i32" },
  lseek: { args: ["i32", "i64", "i32"], returns: "i64" },
  poll: { args: ["ptr", "usize", "i32"], returns: "i32" },
});

const MOST_BYTES = 1_000_000;
const LONGEST_WAIT_MS = 2000;
const SEEK_CUR = 1;
const POLLIN = 1;
/** The name under which main.ts makes this binary the relay. */
const RELAY_NAME = "tollgate-relay";
/** The descriptor on which the relay gets the bytes that were taken. */
const TAKEN = 3;

interface Peek {
  text: string;
  /** Why `text` is not all of the input, as the end of a sentence. */
  problem?: string;
  /** More may still come. */
  isOpen?: boolean;
}

let peeked: Peek | undefined;
let hasStarted = false;

/** Waits until `input` can be read. Gives false if the time is up, or if nobody reads `output` any more. */
function isReadable(input: number, ms: number, output = -1): boolean {
  // Each entry is the descriptor, and then two halves: the events to wait for, and those that happened.
  const entries = new Int32Array([input, POLLIN, output, 0]);
  const deadline = performance.now() + ms;
  const timeLeft = (): number => (Number.isFinite(ms) ? Math.max(Math.ceil(deadline - performance.now()), 0) : -1);
  let count = -1;
  while (count < 0) count = c.poll(entries, 2, timeLeft());
  return count > 0 && entries[3] === 0;
}

/** Gives the number of bytes, which is 0 at the end, or undefined if there were none after all. */
function readSome(fd: number, into: Uint8Array): number | undefined {
  try {
    return readSync(fd, into);
  } catch (error) {
    if (errorCode(error) === "EAGAIN" || errorCode(error) === "EINTR") return undefined;
    throw error;
  }
}

function peekOf(bytes: Uint8Array, hasEnded: boolean): Peek {
  const text = new TextDecoder().decode(bytes.subarray(0, MOST_BYTES));
  if (bytes.length > MOST_BYTES) return { text, problem: "is larger than 1 MB" };
  return hasEnded ? { text } : { text, problem: "did not end within 2 seconds", isOpen: true };
}

function makePipe(): [read: number, write: number] {
  const ends = new Int32Array(2);
  if (c.pipe(ends) !== 0) throw new Fault("no pipe could be made for its standard input: close some open files");
  return [ends[0] as number, ends[1] as number];
}

/**
 * A pipe cannot be rewound, and holds less than what was taken out of it. So standard input becomes a new pipe, which a
 * second process fills: first with the bytes that were taken, and then with the rest of the original.
 */
function putBack(taken: Uint8Array): void {
  const [[takenOut, takenIn], [input, output]] = [makePipe(), makePipe()];
  Bun.spawn([process.execPath, String(taken.length)], {
    argv0: RELAY_NAME,
    stdio: ["inherit", output, "ignore", takenOut],
    cwd: "/",
    env: {},
  }).unref();
  for (const fd of [takenOut, output]) closeSync(fd);
  if (!writeAll(takenIn, taken)) throw new Fault("its standard input could not be handed on: run it again");
  c.dup2(input, 0);
  for (const fd of [takenIn, input]) closeSync(fd);
}

function peekAtPipe(buffer: Uint8Array): Peek {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  let count: number | undefined;
  let taken = buffer.subarray(0, 0);
  while (count !== 0 && taken.length < buffer.length && performance.now() < deadline) {
    count = isReadable(0, deadline - performance.now()) ? readSome(0, buffer.subarray(taken.length)) : undefined;
    taken = buffer.subarray(0, taken.length + (count ?? 0));
  }
  if (taken.length > 0) putBack(taken);
  return peekOf(taken, count === 0);
}

function peek(): Peek {
  if (isatty(0)) return { text: "", problem: "is a terminal, where anything can be typed" };
  if (IS_WINDOWS) return { text: "", problem: "cannot be read beforehand on Windows" };
  const stats = fstatSync(0);
  const buffer = new Uint8Array(MOST_BYTES + 1);
  if (stats.isFIFO() || stats.isSocket()) return peekAtPipe(buffer);
  // Reading at a position leaves the file where it is.
  const count = attempt(() => readSync(0, buffer, 0, buffer.length, Math.max(Number(c.lseek(0, 0, SEEK_CUR)), 0)));
  return count === undefined ? { text: "", problem: "cannot be read" } : peekOf(buffer.subarray(0, count), true);
}

/** Reads at most 1 MB, for at most 2 seconds, into memory only. It throws if the input is no longer whole. */
export function peekAtInput(): Peek {
  if (peeked) return peeked;
  if (hasStarted) throw new Fault("its standard input could not be read and handed on: run it again");
  hasStarted = true;
  peeked = peek();
  return peeked;
}

/** The second process of `putBack`. It ends with the input, or when the tool stops reading. */
export function relay(length: number): never {
  const first = new Uint8Array(length);
  for (let at = 0; at < length; ) {
    const count = readSome(TAKEN, first.subarray(at));
    if (count === 0) return exitNow(1);
    at += count ?? 0;
  }
  const buffer = new Uint8Array(65_536);
  for (let bytes = first; writeAll(1, bytes) && isReadable(0, Number.POSITIVE_INFINITY, 1); ) {
    const count = readSome(0, buffer);
    if (count === 0) break;
    bytes = buffer.subarray(0, count ?? 0);
  }
  return exitNow(0);
}
