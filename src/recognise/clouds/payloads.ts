/** Judges the SQL and the shell lines that a cloud's command hands on to a database or a server. */
import { harmsOf } from "../databases/session";
import { changesInSql } from "../databases/sql-script";
import { operationFor, type Write, writesOfLine } from "../servers/remote-command";
import type { Line } from "../tables/format";
import type { Reading } from "../vocabulary";

/** aws takes any value from `file://name`, and az from `@name`. */
const FROM_FILE = /^(fileb?:\/\/|@)/;

function readPayloads(texts: readonly string[], line: Line, writesOf: (text: string) => Write[]): Reading {
  const isShown = texts.length > 0 && !texts.some((text) => FROM_FILE.test(text));
  const writes = isShown ? texts.flatMap(writesOf) : [{ why: "What it will run there is not on the command line." }];
  return { operations: operationFor(line.tool, writes, line.cwd) };
}

function writesOfSql(sql: string): Write[] {
  const why = "The statement is not a known read.";
  return changesInSql(sql).map((change) => ({ why, deletes: change.deletes, harms: harmsOf([change]) }));
}

export function readStatements(statements: readonly string[], line: Line): Reading {
  return readPayloads(statements, line, writesOfSql);
}

export function readShellLines(lines: readonly string[], line: Line): Reading {
  return readPayloads(lines, line, (text) => writesOfLine(text));
}
