/** Matches a line against a table's commands. Where an unknown option leaves doubt, the answer errs towards asking. */
import { among, names } from "../tools/options";
import { cut } from "../tools/words";
import type { Command, Line, Syntax, Table, Token } from "./format";

/** A Mac's disk ignores case, so `git LFS` finds git-lfs. */
const COMMANDS_ARE_FILES = "git cargo kubectl docker";
const SWITCHED_OFF = /^(|false|f|0|no|n|none|off)$/i;

/** One command of a list. */
interface Path {
  words: readonly string[];
  options: readonly string[];
  /** No further word follows. */
  exact: boolean;
}

const compiled = new Map<string, Path[]>();

function pathOf(parts: readonly string[]): Path {
  const exact = parts.at(-1) === "$";
  const { options = [], words = [] } = Object.groupBy(exact ? parts.slice(0, -1) : parts, (part) =>
    part.startsWith("-") ? "options" : "words",
  );
  return { words, options, exact };
}

function pathsOf(match: Command["match"]): Path[] {
  if (typeof match !== "string") return [pathOf(match)];
  return compiled.getOrInsertComputed(match, () => match.split(",").map((each) => pathOf(names(each).filter(Boolean))));
}

/** Whether `word` is what a table spells as `a|b` or `describe-*`. */
export function isSpelled(word: string, spelling: string): boolean {
  const fits = (choice: string): boolean => {
    const [start, end] = cut(choice, "*");
    if (end === undefined) return word === choice;
    return word.length >= start.length + end.length && word.startsWith(start) && word.endsWith(end);
  };
  return word === spelling || spelling.split("|").some(fits);
}

/**
 * Follows every reading at once: a word after an unknown option may be its value or the next word of the command.
 * Gives the position of the first token after the command.
 */
function endOfWords({ tool, tokens }: Line, { words, exact }: Path, anywhere = false): number | undefined {
  const ignoresCase = among(tool, COMMANDS_ARE_FILES);
  let counts = new Set([0]);
  for (const [position, { kind, text, doubtful }] of tokens.entries()) {
    if (!exact && counts.has(words.length)) return position;
    if (kind === "option" || (kind === "value" && !doubtful)) continue;
    const next = new Set(anywhere || doubtful ? counts : []);
    for (const count of counts) {
      const word = words[count];
      if (word === undefined) continue;
      if (isSpelled(text, word) || (count === 0 && ignoresCase && isSpelled(text.toLowerCase(), word.toLowerCase())))
        next.add(count + 1);
    }
    if (next.size === 0) return undefined;
    counts = next;
  }
  return counts.has(words.length) ? tokens.length : undefined;
}

/** `--prod` is found with any value, `--env=prod` also as two arguments, and `-f` also in a cluster. */
function hasOption({ tokens, args }: Line, spelling: string): boolean {
  return [spelling, ...spelling.split("|")].some((choice) => {
    const [name, wanted] = cut(choice, "=");
    return tokens.some(
      ({ kind, text, value, index }) =>
        kind === "option" && text === name && (wanted === undefined || (value ?? args[index + 1]) === wanted),
    );
  });
}

function nameAndValue({ kind, text, value }: Token): [string, string | undefined] {
  return kind === "option" ? [text, value] : cut(text, "=");
}

/**
 * Whether an option that makes a command harmless is certain to be on. Its last mention decides, so `--dry-run=none` and
 * `--no-dry-run` take it back. A word counts too, as in `make release DRY_RUN=1`.
 */
function isCertainlyOn({ tokens, args }: Line, option: string): boolean {
  const [name, wanted] = cut(option, "=");
  const spellings = [name, name.replace(/^--/, "--no-")];
  const last = tokens.findLast(
    (token) => token.kind !== "value" && !token.late && !token.guessed && spellings.includes(nameAndValue(token)[0]),
  );
  if (last === undefined || last.doubtful) return false;
  const [text, value = args[last.index + 1]] = nameAndValue(last);
  if (text !== name) return false;
  return wanted === undefined ? value === undefined || !SWITCHED_OFF.test(value) : value === wanted;
}

export function anyIsOn(line: Line, options: string | readonly string[] = []): boolean {
  return (typeof options === "string" ? names(options) : options).some(
    (option) => option && isCertainlyOn(line, option),
  );
}

export function asksForHelp(line: Line, syntax: Syntax = {}): boolean {
  // Some commands of a tool may use its `-h` for something that has a value.
  const bare = names(syntax.help ?? "").filter(
    (option) => !line.tokens.some(({ text, value }) => text === option && value),
  );
  return anyIsOn(line, ["--help", "-help", ...bare]);
}

/** Many tools use `-h` for a host or for readable sizes, so it counts only right after the bare command. */
export function endsInShortHelp({ args }: Line, wordCount: number): boolean {
  return args.length === wordCount + 1 && (args.at(-1) === "-h" || (wordCount === 0 && args[0] === "help"));
}

/** Whether the line may be one of these commands. */
export function mayBe(line: Line, match: Command["match"], anywhere?: boolean): boolean {
  return pathsOf(match).some(
    (path) =>
      endOfWords(line, path, anywhere) !== undefined &&
      path.options.every((option) => hasOption(line, option)) &&
      !endsInShortHelp(line, path.words.length),
  );
}

/** The words that may follow one of these commands. */
export function wordsAfter(line: Line, match: Command["match"]): Token[] {
  const ends = pathsOf(match).flatMap((path) => endOfWords(line, path) ?? []);
  return line.tokens.slice(Math.min(...ends)).filter(({ kind }) => kind === "word");
}

/** The line as the code of one of these commands gets it. */
export function withOperands(line: Line, match: Command["match"]): Line {
  return { ...line, operands: wordsAfter(line, match).map(({ text }) => text) };
}

/** Whether the line is one of these commands, however its unknown options are read. */
export function certainlyIs(line: Line, match: Command["match"]): boolean {
  const found = line.tokens.filter(({ kind }) => kind === "word");
  return pathsOf(match).some(
    ({ words, options, exact }) =>
      (exact ? found.length === words.length : found.length >= words.length) &&
      words.every((word, at) => !found[at]?.doubtful && isSpelled(found[at]?.text ?? "", word)) &&
      options.every((option) => anyIsOn(line, option.split("|"))),
  );
}

/** Whether these words are, in full, one of the table's commands. */
export function listsCommand({ patterns, readers = {} }: Table, words: readonly string[]): boolean {
  const commands = [...Object.keys(readers), ...patterns.flatMap((pattern) => pattern.commands ?? [])];
  return commands
    .flatMap((command) => pathsOf(typeof command === "string" ? command : command.match))
    .some(
      (path) => path.words.length === words.length && path.words.every((word, at) => isSpelled(words[at] ?? "", word)),
    );
}
