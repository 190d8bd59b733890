/** Decides whether one SQL statement changes anything. It is a read only if that is certain. */
import { among } from "../tools/options";
import { isReadingFunction } from "./sql-functions";
import { type Dialect, type Token, tokensOf } from "./sql-tokens";
import type { Change } from "./statement";

export type Effect = Omit<Change, "text">;

/** These change at most the session. */
const HARMLESS = "show begin start commit rollback end abort savepoint release fetch move close deallocate discard";
/** These are reads unless something inside them writes. */
const QUERIES = "select with values table declare copy set reset use help status (";
/** After these a transaction's keyword means something else, as in `START REPLICA` and `COMMIT PREPARED`. */
const NOT_A_TRANSACTION = "prepared slave replica group_replication all_slaves not atomic";
/** Settings that reach beyond the session, or that change how the statements after them must be read. */
const UNSAFE_SETTINGS = `global persist persist_only password default_role statement standard_conforming_strings
  backslash_quote sql_mode master binary slave replica query`;
const WRITING_WORDS = "insert update delete merge into lock";
/** What may stand before a statement that is nested in another, as in a WITH clause or a DO block. */
const BEFORE_STATEMENT = "( ) ; begin then else loop as analyze analyse verbose";

/** The tokens as plain words, in which a string is `'` and a quoted name is `"`. */
function wordsOf(tokens: readonly Token[]): string[] {
  return tokens.map(({ kind, value }) => (kind === "string" ? "'" : kind === "name" ? '"' : value));
}

/** For each parenthesis, the position of its partner. */
function partnersOf(words: readonly string[]): Map<number, number> {
  const partners = new Map<number, number>();
  const open: number[] = [];
  words.forEach((word, at) => {
    if (word === "(") open.push(at);
    const opening = word === ")" ? open.pop() : undefined;
    if (opening !== undefined) partners.set(opening, at).set(at, opening);
  });
  return partners;
}

/** A name with a parenthesis after it is a call, unless it is a type or names the columns of a table. */
function isCall(words: readonly string[], at: number, partners: ReadonlyMap<number, number>): boolean {
  if (words[at + 1] !== "(" || among(words[at - 1], "as :: copy")) return false;
  if (words[0] === "copy" && at === 3 && words[2] === ".") return false;
  if (words[at - 1] === ")") return among(words[(partners.get(at - 1) ?? 0) - 1], "on operator top");
  const closing = partners.get(at + 1) ?? words.length;
  return !/^as (not )?(materialized )?\( (select|values|with|\()/.test(words.slice(closing + 1, closing + 6).join(" "));
}

function unknownFunction(tokens: readonly Token[], words: readonly string[]): string | undefined {
  const partners = partnersOf(words);
  const isUnknown = ({ kind, value }: Token, at: number): boolean => {
    if ((kind !== "word" && kind !== "name") || !isCall(words, at, partners)) return false;
    if (words[0] === "copy" && value === "stdout") return false;
    return !isReadingFunction(value) || (words[at - 1] === "." && words[at - 2] !== "pg_catalog");
  };
  return tokens.find(isUnknown)?.value;
}

/** Whether the UPDATE or DELETE at `start` has a WHERE of its own that leaves any row out. */
function isLimited(words: readonly string[], start: number, partners: ReadonlyMap<number, number>): boolean {
  for (let at = start; at < words.length && !among(words[at], ") ;"); at++) {
    if (words[at] === "(") at = partners.get(at) ?? words.length;
    else if (words[at] === "where") {
      return !/^(true|1|(\d+) = \2)( returning| \)| ;|$)/.test(words.slice(at + 1, at + 5).join(" "));
    }
  }
  return false;
}

function dropsInAlter(words: readonly string[]): boolean {
  const keeps = "default not constraint index key primary foreign check identity expression";
  const drops = (word: string, at: number): boolean => among(word, "drop truncate") && !among(words[at + 1], keeps);
  return words[0] === "alter" && words[1] === "table" && words.some(drops);
}

/** What a statement that is known to write deletes or destroys. */
function effectOfWrite(words: readonly string[]): Effect {
  if (dropsInAlter(words)) return { deletes: true, destroys: "drops a part of a table for good" };
  if (among(words[0], "create alter grant revoke")) return {};
  const partners = partnersOf(words);
  const effect: Effect = {};
  for (const [at, word] of words.entries()) {
    if (!among(word, "drop truncate delete update") || (at > 0 && !among(words[at - 1], BEFORE_STATEMENT))) continue;
    if (word === "drop") return { deletes: true, destroys: "removes it, with all that it holds" };
    if (word === "truncate" && words[at + 1] !== "(") return { deletes: true, destroys: "empties the table" };
    effect.deletes ||= word === "delete";
    // The rows of a MERGE are chosen by its ON clause.
    if (word !== "truncate" && words[0] !== "merge" && !isLimited(words, at, partners))
      return { ...effect, destroys: `has no WHERE, so it ${word}s every row` };
  }
  return effect;
}

/** Where the statement inside an EXPLAIN starts, if EXPLAIN runs it. */
function analysedAt(words: readonly string[]): number | undefined {
  const start = words.findIndex((word) =>
    among(
      word,
      `select with values table execute create refresh declare
    replace ${WRITING_WORDS}`,
    ),
  );
  const options = words.slice(0, start < 0 ? undefined : start);
  return options.some((word) => among(word, `analyze analyse "`)) && start > 0 ? start : undefined;
}

function writesInQuery(words: readonly string[]): boolean {
  const [first, second] = words;
  if (among(first, "set reset") && words.some((word) => among(word, UNSAFE_SETTINGS))) return true;
  if (first === "set" && second === "default") return true;
  const destination = words.slice(second === "(" ? (partnersOf(words).get(1) ?? 0) : 0).join(" ");
  if (first === "copy" && !/^(\)|((?! from ).)*) to p?stdout\b/.test(destination)) return true;
  // SELECT … FOR SHARE takes locks that hold up other sessions.
  const locks = (word: string, at: number): boolean => word === "share" && among(words[at - 1], "for key");
  return words.some((word, at) => (among(word, WRITING_WORDS) && words[at - 1] !== ".") || locks(word, at));
}

/** Undefined if the statement only reads. */
export function effectOf(tokens: readonly Token[], dialect: Dialect): Effect | undefined {
  const words = wordsOf(tokens);
  const [first, second] = words;
  if (first === undefined) return undefined;
  if (tokens.at(-1)?.kind === "broken") return { ...effectOfWrite(words), doubt: "a quote or a comment is not closed" };
  if (among(first, "explain describe desc")) {
    const start = analysedAt(words);
    return start === undefined ? undefined : effectOf(tokens.slice(start), dialect);
  }
  if (among(first, HARMLESS) && (first === "show" || !among(second, NOT_A_TRANSACTION))) return undefined;
  if (first === "do") {
    const body = tokens.findLast(({ kind }) => kind === "string")?.value ?? "";
    return effectOfWrite(wordsOf([...tokensOf(body, dialect)]));
  }
  if (!among(first, QUERIES) || writesInQuery(words)) return effectOfWrite(words);
  const name = unknownFunction(tokens, words);
  return name === undefined ? undefined : { doubt: `it calls ${name}(), which may write` };
}
