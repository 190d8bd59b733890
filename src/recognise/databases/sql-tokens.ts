/** Splits SQL into tokens, so that a word inside a string, a quoted name or a comment is never taken for a keyword. */

export type Dialect = "postgres" | "mysql";

export interface Token {
  /** A `client` token is a backslash command. `broken` is a string or a comment that never ends. */
  kind: "word" | "name" | "string" | "symbol" | "client" | "broken";
  /** A word is in lower case, and a name or a string is without its quotes. */
  value: string;
  start: number;
  end: number;
}

const SPACE = /\s+/y;
const WORD = /[\w\u0080-\uffff][\w$\u0080-\uffff]*/y;
const DOLLAR_QUOTE = /\$(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]{0,60})?\$/iy;
const LINE_COMMENT: Readonly<Record<Dialect, RegExp>> = { postgres: /--[^\r\n]*/y, mysql: /(?:--(?=\s|$)|#).*/y };
/** In psql the arguments of a backslash command reach to the next one. The mysql client's commands are one letter. */
const CLIENT_COMMAND: Readonly<Record<Dialect, RegExp>> = {
  postgres: /\\(?:[\\;]|(?:copy|!)[^\n]*|(?:'[^'\n]*'|[^\\\n]){0,10000})/iy,
  mysql: /\\(?:[.!urCPRT][^\n;]*|.?)/y,
};
/** MySQL runs what stands in such a comment. */
const EXECUTED_COMMENT = /\/\*M?!\d*|\*\//y;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** The position after the closing quote, or -1. A doubled quote stands for the quote itself. */
function endOfQuoted(text: string, start: number, hasEscapes: boolean): number {
  const quote = text[start];
  for (let at = start + 1; at < text.length; at++) {
    if (hasEscapes && text[at] === "\\") at++;
    else if (text[at] === quote && text[++at] !== quote) return at;
  }
  return -1;
}

/** The position after the comment, or -1. Only PostgreSQL nests comments. */
function endOfComment(text: string, start: number, dialect: Dialect): number {
  const marks = dialect === "postgres" ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + 2;
  for (let depth = 1, mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return -1;
}

/** Reads the token at `start`. A space or a comment gives no kind. */
function tokenAt(text: string, start: number, dialect: Dialect): Omit<Token, "kind"> & Partial<Token> {
  const isMysql = dialect === "mysql";
  const upTo = (end: number, kind?: Token["kind"], quote = 0): ReturnType<typeof tokenAt> =>
    end < 0
      ? { kind: "broken", value: "", start, end: text.length }
      : { kind, value: text.slice(start + quote, end - quote), start, end };
  const match = (pattern: RegExp): string | undefined => matchAt(pattern, text, start);

  const skipped = match(SPACE) ?? match(LINE_COMMENT[dialect]) ?? (isMysql ? match(EXECUTED_COMMENT) : undefined);
  if (skipped) return upTo(start + skipped.length);
  if (text.startsWith("/*", start)) return upTo(endOfComment(text, start, dialect));

  const first = text.charAt(start);
  if (first === "'" || (isMysql && first === '"')) return upTo(endOfQuoted(text, start, isMysql), "string", 1);
  if (first === (isMysql ? "`" : '"')) return upTo(endOfQuoted(text, start, false), "name", 1);
  if (!isMysql && /^e'/i.test(text.slice(start, start + 2))) return upTo(endOfQuoted(text, start + 1, true), "string");
  const tag = isMysql ? undefined : match(DOLLAR_QUOTE);
  if (tag) {
    const closing = text.indexOf(tag, start + tag.length);
    return upTo(closing < 0 ? -1 : closing + tag.length, "string", tag.length);
  }

  const command = match(CLIENT_COMMAND[dialect]);
  if (command) return upTo(start + command.length, "client");
  const word = match(WORD);
  if (word) return { kind: "word", value: word.toLowerCase(), start, end: start + word.length };
  return upTo(start + (text.startsWith("::", start) ? 2 : 1), "symbol");
}

export function* tokensOf(text: string, dialect: Dialect, from = 0): Generator<Token> {
  for (let at = from; at < text.length; ) {
    const { kind, ...token } = tokenAt(text, at, dialect);
    if (kind) yield { kind, ...token };
    at = token.end;
  }
}
