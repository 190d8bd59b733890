/** Reads a call by its table. */

import { merge } from "../readings";
import type { Call, Harm, Operation, Pattern, Reading, World } from "../vocabulary";
import type { Command, Line, Table, TablePattern } from "./format";
import { readLine } from "./line";
import { anyIsOn, asksForHelp, endsInShortHelp, mayBe, withOperands } from "./match";
import { sendsInput, sentInput, sentSecrets } from "./sent";
import { accessOfLine, USUAL_SWITCHES } from "./verbs";

/** Most calls are not watched, and they need no target. */
const sources = (): typeof import("./sources") => require("./sources");

/** A table's patterns, with what the table says about all of them. */
export function patternsOf({ patterns, optional, agentOnly }: Table): Pattern[] {
  return patterns.map((pattern) => {
    const onlyInAgent = pattern.agentOnly ?? agentOnly;
    return { ...pattern, agentOnly: onlyInAgent, optional: onlyInAgent || (pattern.optional ?? optional) };
  });
}

export function lineOf(call: Call, { options = {}, patterns }: Table): Line {
  const goesByVerbs = patterns.some(({ writes }) => writes);
  const syntax = goesByVerbs ? { ...options, switches: `${options.switches ?? ""} ${USUAL_SWITCHES}` } : options;
  const line = readLine(call, syntax);
  const more = Object.entries(options.valuedIn ?? {}).flatMap(([match, valued]) =>
    mayBe(line, match) ? [valued] : [],
  );
  return more.length === 0 ? line : readLine(call, { ...syntax, valued: [options.valued, ...more].join(" ") });
}

function commandsOf({ commands = [] }: TablePattern): Command[] {
  return commands.map((command) => (typeof command === "string" ? { match: command } : command));
}

function harmsOf({ destroys, harms, sends }: Command, line: Line, world: World): Harm[] {
  const destroyed: Harm[] = destroys ? [{ kind: "destroys", text: destroys }] : [];
  return [...destroyed, ...(harms?.(line, world) ?? []), ...(sends ? sentSecrets(sends, line) : [])];
}

/** The one operation for all the commands of a pattern that fit. */
export function operationOf(pattern: string, commands: readonly Command[], line: Line, world: World): Operation {
  const harms = commands.flatMap((command) => harmsOf(command, withOperands(line, command.match), world));
  // The commands are alternatives, so an approval covers only what all of them include.
  const includes = commands[0]?.includes?.filter((id) => commands.every((each) => each.includes?.includes(id)));
  const isPiped = commands.some(({ sends, match }) => sends && sendsInput(sends, withOperands(line, match)));
  const operation = {
    pattern,
    directory: line.cwd,
    ...(includes && { includes }),
    ...(harms.length > 0 && { harms }),
    ...(isPiped && sentInput(line)),
  };
  for (const { details, match } of commands) {
    // A getter stays one, so that what is costly to find out is left until a pattern is known to be on.
    Object.defineProperties(
      operation,
      Object.getOwnPropertyDescriptors(details?.(withOperands(line, match), world) ?? {}),
    );
  }
  return operation;
}

export function isHarmless({ match, unless, except }: Command, line: Line, world: World): boolean {
  return anyIsOn(line, unless) || (except?.(withOperands(line, match), world) ?? false);
}

/** The pattern for a command that the table does not list, if the table goes by verbs. */
function patternByVerb({ patterns, reads }: Table, line: Line): TablePattern | undefined {
  const writes = patterns.find((pattern) => pattern.writes);
  if (!writes || line.words.length === 0 || endsInShortHelp(line, line.words.length)) return undefined;
  const access = accessOfLine(line, reads);
  if (access === "read") return undefined;
  return (access === "delete" && patterns.find((pattern) => pattern.deletes)) || writes;
}

function readCommands(table: Table, line: Line, world: World): Reading[] {
  if (anyIsOn(line, table.unless)) return [];
  const readers = Object.entries(table.readers ?? {}).filter(([match]) => mayBe(line, match));
  let isListed = readers.length > 0;
  const operations = table.patterns.flatMap((pattern) => {
    const fitting = commandsOf(pattern).filter(({ match, anywhere }) => mayBe(line, match, anywhere));
    isListed ||= fitting.length > 0;
    const harmful = fitting.filter((command) => !isHarmless(command, line, world));
    const [first] = harmful;
    if (!first) return [];
    const operation = operationOf(pattern.id, harmful, line, world);
    if (table.action) operation.action = () => table.action?.(withOperands(line, first.match));
    return [operation];
  });
  const byVerb = isListed ? undefined : patternByVerb(table, line);
  if (byVerb) operations.push(operationOf(byVerb.id, [], line, world));
  const byCode = readers.map(([match, read]) => read(withOperands(line, match), world));
  return operations.length > 0 ? [...byCode, { operations }] : byCode;
}

/** The line as the tool sees it once it has changed to the directory that it acts on. */
export function inDirectory(line: Line, table: Table, world: World): Line {
  const directory = table.directory && sources().lookUp(table.directory, line, world);
  if (!directory) return line;
  const { resolve } = require("node:path") as typeof import("node:path");
  return { ...line, cwd: resolve(line.cwd, directory) };
}

/** Fills in what the table says about all of its operations. */
function completed(operation: Operation, table: Table, line: Line, world: World): Operation {
  const agentOnly = table.patterns.find(({ id }) => id === operation.pattern)?.agentOnly ?? table.agentOnly;
  if (!agentOnly && !table.target) return operation;
  const target = operation.target ?? sources().targetOf(table.target, line, world);
  return { ...operation, ...(target && { target }), ...(agentOnly && { agentOnly }) };
}

export function readByTable(table: Table, call: Call, world: World): Reading {
  const typed = inDirectory(lineOf(call, table), table, world);
  const { args, ...resolved } = table.resolve?.(typed, world) ?? { args: typed.args };
  if (!args) return resolved;
  const line = args === typed.args ? typed : inDirectory(lineOf({ ...call, args }, table), table, world);
  const wantsHelp = asksForHelp(line, table.options);
  // A table that gives no syntax leaves it to its own code to tell a request for help.
  const own = table.read && !(wantsHelp && table.options) ? [table.read(line, world)] : [];
  const reading = merge([resolved, ...own, ...(wantsHelp ? [] : readCommands(table, line, world))]);
  if (!reading.operations) return reading;
  return { ...reading, operations: reading.operations.map((operation) => completed(operation, table, line, world)) };
}
