/**
 * Reads a line one word at a time, for the package managers and tool managers, where each word decides how the rest is
 * read. Every step keeps the options that came before it.
 */
import { type Dialect, readOptions } from "../tables/line";
import { among, type Parsed } from "./options";

/** A line of which nothing has been read yet. */
export function unread(args: readonly string[]): Parsed {
  return { options: [], words: [], rest: args };
}

/** Reads all that is left of the line. */
export function readRest(line: Parsed, syntax: Dialect): Parsed {
  const { options, words } = readOptions(line.rest, { ...syntax, loose: true });
  return { options: [...line.options, ...options], words, rest: [] };
}

/** Reads up to the next word, which is then the only one in `words`. */
export function nextWord(line: Parsed, syntax: Dialect): Parsed {
  const { options, rest } = readOptions(line.rest, { ...syntax, loose: true, endAt: 0 });
  return { options: [...line.options, ...options], words: rest.slice(0, 1), rest: rest.slice(1) };
}

/** An option that is not listed may take a value. If that would uncover one of `commands`, both readings are given. */
export function nextCommand(line: Parsed, syntax: Dialect, commands: string): Parsed[] {
  const plain = nextWord(line, syntax);
  const greedy = nextWord(line, {
    ...syntax,
    unlisted: (_, next) => (next === undefined || among(next, commands) ? undefined : "optional"),
  });
  return greedy.rest.length < plain.rest.length && among(greedy.words[0], commands) ? [plain, greedy] : [plain];
}
