/** Reads a script as psql or the mysql client would: its statements, and the client's own commands between them. */
import { dirname, resolve } from "node:path";
import { among } from "../tools/options";
import { splitWords } from "../tools/words";
import { effectOf } from "./sql";
import { type Dialect, type Token, tokensOf } from "./sql-tokens";
import type { Change } from "./statement";

export interface Client {
  dialect: Dialect;
  cwd: string;
  /** psql's variables, which `\set` adds to. */
  variables: Map<string, string>;
  /** Gives a file's text, or throws an error that says why it cannot. */
  readFile(path: string): string;
  /** Is told of each database that the script moves on to. It gets no name if the server may change too. */
  connect?(database?: string): void;
}

/** psql's commands that list, print or format. Any other may run SQL that the script does not show. */
const PSQL_HARMLESS =
  /^(d(?!rop)\w*\+?|l\w*\+?|z|s[fv]\+?|[axtHCTfhpqro?\\;]|q?echo|warn|pset|timing|conninfo|encoding|errverbose|help|quit|out|print|reset|unset|set|if|elif|else|endif|g|gx|gdesc|watch|crosstabview|(un)?restrict|copyright)$/;
const PSQL_ENDS_STATEMENT = "g gx gset gdesc gexec watch crosstabview ;";
const MYSQL_HARMLESS = "g G s q u n t T P p w W h ? # R";
/** The rows of a dump follow its COPY, up to this line. */
const END_OF_ROWS = /^\\\.\r?$/gm;

/** The changes that a file makes. A file that cannot be read counts as one. */
function changesInFile(path: string, client: Client): Change[] {
  let text: string;
  try {
    text = client.readFile(path);
  } catch (error) {
    return [{ text: path, doubt: (error as Error).message }];
  }
  return changesIn(text, client, dirname(path));
}

/** The client copies between a table and a file of this machine, so only a copy into the table writes. */
function copyChanges(text: string, client: Client): Change[] {
  const outward = /^\\(copy\s.*\sto\s+)(?!program\b)(?:'[^']*'|[^\s']+)[^']*(?:'.?'[^']*)*$/is.exec(text)?.[1];
  const effect = outward ? effectOf([...tokensOf(`${outward}stdout`, client.dialect)], client.dialect) : {};
  return effect ? [{ text, ...effect }] : [];
}

function psqlChanges(text: string, client: Client, directory: string): Change[] {
  const [name = "", first = "", ...rest] = /^\\[\\;]$/.test(text) ? [text.slice(1)] : (splitWords(text.slice(1)) ?? []);
  if (name.toLowerCase() === "copy") return copyChanges(text, client);
  if (among(name, "i include")) return changesInFile(resolve(client.cwd, first), client);
  if (among(name, "ir include_relative")) return changesInFile(resolve(directory, first), client);
  if (name === "set") client.variables.set(first, rest.join(""));
  const connects = among(name, "c connect");
  const staysOnServer = rest.length === 0 && /^[\w-]*$/.test(first);
  if (connects && !(staysOnServer && /^-?$/.test(first))) client.connect?.(staysOnServer ? first : undefined);
  const isHarmless = connects ? staysOnServer : PSQL_HARMLESS.test(name) && !name.startsWith("lo_");
  return isHarmless && !/[`|]/.test(text) ? [] : [{ text, doubt: `what \\${name} runs cannot be read beforehand` }];
}

/** `use` names a database, and `connect` may name a host after it. */
function noteMysqlConnection(line: string, client: Client): void {
  const [, database, host] = /^(?:use\s|connect\s|\\[ur])\s*`?([^\s`;]+)`?[ \t]*([^\s;#/-])?/i.exec(line) ?? [];
  if (database) client.connect?.(host ? undefined : database);
}

function mysqlChanges(text: string, client: Client): Change[] {
  noteMysqlConnection(text, client);
  if (text[1] === ".") return changesInFile(resolve(client.cwd, text.slice(2).trim()), client);
  return among(text[1], MYSQL_HARMLESS) ? [] : [{ text, doubt: "what it runs cannot be read beforehand" }];
}

function endsStatement({ kind, value }: Token, dialect: Dialect): boolean {
  if (kind !== "client") return kind === "symbol" && value === ";";
  return among(/^\\(\w+|;)/.exec(value)?.[1], dialect === "mysql" ? "g G" : PSQL_ENDS_STATEMENT);
}

/** psql puts a variable's value in place of `:name` before it sends a statement, so the value is SQL too. */
function withVariables(tokens: readonly Token[], { variables, dialect }: Client): Token[] {
  const valueAt = (at: number): string | undefined =>
    tokens[at]?.value === ":" && tokens[at]?.kind === "symbol" && tokens[at + 1]?.kind === "word"
      ? [...variables].findLast(([name]) => name.toLowerCase() === tokens[at + 1]?.value)?.[1]
      : undefined;
  return tokens.flatMap((token, at) => {
    const value = valueAt(at);
    return value !== undefined ? [...tokensOf(value, dialect)] : valueAt(at - 1) === undefined ? [token] : [];
  });
}

function statementChanges(tokens: readonly Token[], script: string, client: Client): Change[] {
  const text = script.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);
  const sourced = client.dialect === "mysql" ? /^source\s+(.+)$/i.exec(text)?.[1] : undefined;
  if (sourced) return changesInFile(resolve(client.cwd, sourced), client);
  // The mysql client takes these for a whole line, so what follows them is a statement of its own.
  if (client.dialect === "mysql") {
    const lines = /^(?:(?:use|status|help|exit|quit|warnings)\b.*\s*)+/i.exec(text)?.[0];
    for (const line of (lines ?? text).split("\n", lines ? undefined : 1)) noteMysqlConnection(line.trim(), client);
    if (lines) return changesIn(text.slice(lines.length), client);
  }

  const statements: Token[][] = [[]];
  for (const token of withVariables(tokens, client)) {
    if (endsStatement(token, client.dialect)) statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.flatMap((each) => effectOf(each, client.dialect) ?? []).map((effect) => ({ text, ...effect }));
}

/** Every change that a script may make. `directory` is where its file lies. */
export function changesIn(script: string, client: Client, directory: string = client.cwd): Change[] {
  const changes: Change[][] = [];
  let statement: Token[] = [];
  let tokens = tokensOf(script, client.dialect);
  for (let token = tokens.next().value; token; token = tokens.next().value) {
    const isEnd = endsStatement(token, client.dialect);
    if (isEnd) {
      changes.push(statementChanges(statement, script, client));
      if (statement[0]?.value === "copy" && statement.some(({ value }) => value === "stdin")) {
        END_OF_ROWS.lastIndex = token.end;
        if (END_OF_ROWS.test(script)) tokens = tokensOf(script, client.dialect, END_OF_ROWS.lastIndex);
      }
      statement = [];
    }
    if (token.kind !== "client") {
      if (!isEnd) statement.push(token);
    } else if (client.dialect === "mysql") changes.push(mysqlChanges(token.value, client));
    else changes.push(psqlChanges(token.value.trim(), client, directory));
  }
  return [...changes.flat(), ...statementChanges(statement, script, client)];
}

/** The changes in SQL that goes to a server of an unknown kind: those that either dialect finds. */
export function changesInSql(sql: string): Change[] {
  const readFile = (): never => {
    throw new Error("it names a file");
  };
  const [postgres = [], mysql = []] = (["postgres", "mysql"] as const).map((dialect) =>
    changesIn(sql, { dialect, cwd: "/", variables: new Map(), readFile }),
  );
  // What is merely odd in MySQL, such as a dollar quote, is no reason to doubt a statement that PostgreSQL can read.
  return postgres.length > 0 ? postgres : mysql.filter(({ doubt }) => !doubt);
}
