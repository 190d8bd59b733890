/** Judges the SQL and the shell lines that a cloud's command hands on to a database or a server. */
import { harmsOf } from "../databases/session";
import { changesInSql } from "../databases/sql-script";
import { operationFor, type Write, writesOfLine } from "../servers/remote-command";
import type { Line } from "../tables/format";
import { readLine } from "../tables/line";
import { anyIsOn } from "../tables/match";
import { last, values } from "../tools/options";
import { ssh } from "../tools/ssh";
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

/** For a command that starts ssh. What follows `--` goes to ssh: its own options, and then maybe a command. */
export function readSsh(line: Line): Reading {
  const flags = values(line, "--ssh-flag").flatMap((flag) => flag.split(" "));
  const inner = readLine({ ...line, args: ["host", ...flags, ...line.rest] }, ssh.options);
  const command = [...values(line, "--command"), ...inner.words.slice(1)].join(" ");
  const runsNothing = anyIsOn(line, "--dry-run") || (!command && last(inner, "-N -W") !== undefined);
  return { ...(runsNothing ? {} : readShellLines(command ? [command] : [], line)), transports: ["ssh-*"] };
}
