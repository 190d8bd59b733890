/** What the database clients share: where their statements come from, and the operation that those amount to. */
import { resolve } from "node:path";
import { errorText } from "../../os/errors";
import { isStandardInput, withTilde } from "../../os/paths";
import { counted, sha256 } from "../../os/text";
import type { Line, TablePattern } from "../tables/format";
import type { Harm, Reading, Target, World } from "../vocabulary";
import type { Change } from "./statement";

export const DB_DELETE: TablePattern = {
  id: "db-delete",
  summary: "deleting rows, keys, tables or a whole database; rolling migrations back",
  examples: [],
};
export const DB_WRITE: TablePattern = {
  id: "db-write",
  summary: "any other write to a database, and an interactive session",
  examples: [],
};

const MOST_CHARACTERS = 1_000_000;
const MOST_FILES = 100;
const SHOWN_STATEMENTS = 5;

/** One run of a client. It remembers all the text that was read, since an approval is for that text alone. */
export interface Session {
  /** Gives a file's text, or throws an error that says why it cannot. */
  readFile(path: string): string;
  /** Notes that the script goes on in another database of this server. Without a name, it may be on another server. */
  connect(database?: string): void;
  /** The changes that `read` finds in a file. A dash stands for standard input. */
  changesFrom(name: string, read: (text: string, path: string) => Change[]): Change[];
  /** What the call amounts to, given all its changes. */
  reading(changes: readonly Change[]): Reading;
}

function oneLine(text: string): string {
  return text.slice(0, 2000).replace(/\s+/g, " ");
}

export function harmsOf(changes: readonly Change[]): Harm[] {
  const destroying = changes.filter(({ destroys }) => destroys);
  const texts = destroying.slice(0, SHOWN_STATEMENTS).map(({ text, destroys }) => {
    // Only the start is stored, and without its values, which may be anybody's data.
    const [start = ""] = oneLine(text).split(/['$]/, 1);
    return `\`${start.slice(0, 80).trim()}${start.length > 80 || start !== oneLine(text) ? " …" : ""}\` ${destroys}`;
  });
  const more = destroying.length - texts.length;
  if (more > 0) texts.push(`${counted(more, "more statement destroys", "more statements destroy")} data`);
  return texts.map((text) => ({ kind: "destroys", text }));
}

/** The worst come first, so that they are not hidden behind "and 40 more". */
export function linesOf(changes: readonly Change[]): string[] {
  const weight = ({ destroys, deletes, doubt }: Change): number => (doubt ? 0 : destroys ? 1 : deletes ? 2 : 3);
  const shown = changes.toSorted((a, b) => weight(a) - weight(b)).slice(0, SHOWN_STATEMENTS);
  const more = changes.length - shown.length;
  return [
    ...shown.flatMap(({ text, doubt }) => [oneLine(text), doubt ? `This counts as a write, because ${doubt}.` : ""]),
    more > 0 ? `and ${counted(more, "more statement")}` : "",
  ].filter(Boolean);
}

/** A script that moves on to other databases has them all in its target: `db.acme.test/postgres,shop`. */
function withDatabases(target: Target, databases: ReadonlySet<string | undefined>): Target {
  if (databases.size === 0 || target.name === null) return target;
  if (databases.has(undefined)) return { name: null };
  const others = [...databases].filter((database) => !target.name?.endsWith(`/${database}`)).join(",");
  return others ? { ...target, name: `${target.name}${target.name.includes("/") ? "," : "/"}${others}` } : target;
}

export function startSession(line: Line, target: Target, world: World): Session {
  const texts: string[] = [];
  const databases = new Set<string | undefined>();
  let isPiped = false;
  /** Why there are statements that were not read. Any of them may destroy data. */
  let gap: string | undefined;

  function readWithinLimits(path: string): string | undefined {
    if (texts.length >= MOST_FILES) throw new Error(`it reads more than ${MOST_FILES} files`);
    const text = world.readFile(path);
    if (text !== undefined) texts.push(text);
    if (texts.reduce((sum, each) => sum + each.length, 0) <= MOST_CHARACTERS) return text;
    throw new Error("its files are larger than 1 MB");
  }

  function readFile(path: string): string {
    let text: string | undefined;
    try {
      text = readWithinLimits(path);
    } catch (error) {
      gap ??= errorText(error);
      throw error;
    }
    // A missing file is no gap: the client fails on it, or an earlier step writes it and the shim reads it then.
    if (text === undefined) throw new Error(`${withTilde(path)} does not exist`);
    return text;
  }

  function changesFromInput(read: (text: string, path: string) => Change[]): Change[] {
    // The input for a local database is left alone, so that a restore there is not held up.
    const input = target.local ? undefined : line.stdin?.();
    const { text, problem } = input ?? { text: "", problem: "was not read" };
    if (problem && (text || input?.isOpen)) gap ??= `its standard input ${problem}`;
    isPiped = true;
    texts.push(text);
    const doubts = problem ? [{ text: "", doubt: `its standard input ${problem}` }] : [];
    // The last line of an input that was cut short may lack its WHERE.
    const whole = problem ? text.slice(0, text.lastIndexOf(";") + 1) : text;
    return [...doubts, ...read(whole, resolve(line.cwd, "-"))];
  }

  return {
    readFile,
    connect: (database) => void databases.add(database),
    changesFrom(name, read) {
      if (isStandardInput(name)) return changesFromInput(read);
      const path = resolve(line.cwd, name);
      let text: string;
      try {
        text = readFile(path);
      } catch (error) {
        return [{ text: "", doubt: errorText(error) }];
      }
      return read(text, path);
    },
    reading(changes) {
      if (changes.length === 0) return {};
      const [deletes, writes] = [changes.some((each) => each.deletes), changes.some((each) => !each.deletes)];
      const unchecked: Harm[] = gap ? [{ kind: "unchecked", text: `may destroy data, because ${gap}` }] : [];
      const operation = {
        pattern: deletes ? DB_DELETE.id : DB_WRITE.id,
        also: deletes && writes ? [DB_WRITE.id] : [],
        directory: line.cwd,
        target: withDatabases(target, databases),
        harms: [...harmsOf(changes), ...unchecked],
        covers: sha256(JSON.stringify(texts)),
        needsInput: isPiped,
        describe: () => ({ lines: linesOf(changes) }),
      };
      return { operations: [operation] };
    },
  };
}
