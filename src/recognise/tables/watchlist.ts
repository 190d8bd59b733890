/** Reads a call by the `watch` entries of a config. Each entry is a command of a table, so the same engine reads it. */
import { among } from "../tools/options";
import type { Call, Operation, World } from "../vocabulary";
import { inDirectory, isHarmless, lineOf, operationOf } from "./engine";
import type { Command, Line, Reads, Table } from "./format";
import { readLine } from "./line";
import { asksForHelp, endsInShortHelp, mayBe } from "./match";
import { accessOfLine, USUAL_SWITCHES } from "./verbs";

export interface WatchEntry extends Pick<Command, "includes" | "anywhere"> {
  id: string;
  tool: string;
  /** A glob over MCP tools. Such an entry fits no command. */
  mcp?: string;
  /** The words of the command, and the options that must be there as well. */
  command: readonly string[];
  unless?: readonly string[];
  switches?: readonly string[];
  /** Only the calls that are no read count. */
  writes?: boolean;
  /** Further verbs that read, or whole commands. */
  reads?: readonly string[];
}

const TASK_RUNNERS = "make gmake bmake just task rake mage ninja ant mvn gradle sbt invoke fab grunt gulp turbo";

function readsOf({ reads = [] }: WatchEntry): Reads {
  const { commands, verbs } = Object.groupBy(reads, (read) => (/[\s:]|^-/.test(read) ? "commands" : "verbs"));
  return { commands: commands?.join(","), verbs: verbs?.join(" ") };
}

function commandOf(entry: WatchEntry): Command {
  const { command, unless, includes, anywhere = among(entry.tool, TASK_RUNNERS) } = entry;
  const isRead = (line: Line): boolean =>
    endsInShortHelp(line, line.words.length) || accessOfLine(line, readsOf(entry)) === "read";
  return { match: command, unless, includes, anywhere, except: entry.writes ? isRead : undefined };
}

function fits(entry: WatchEntry, call: Call, world: World): boolean {
  const switches = [...(entry.switches ?? []), entry.writes ? USUAL_SWITCHES : ""].join(" ");
  const [line, command] = [readLine(call, { switches }), commandOf(entry)];
  return mayBe(line, command.match, command.anywhere) && !isHarmless(command, line, world) && !asksForHelp(line);
}

/** The target by the tool's built-in table. Whoever adds a pattern of their own wants it watched on this machine too. */
function placeOf(pattern: string, call: Call, table: Table | undefined, world: World): Partial<Operation> {
  if (!table?.target) return {};
  const { targetOf } = require("./sources") as typeof import("./sources");
  const target = targetOf(table.target, inDirectory(lineOf(call, table), table, world), world);
  const isBuiltIn = table.patterns.some(({ id }) => id === pattern);
  return { target: target && (isBuiltIn ? target : { ...target, local: undefined }) };
}

/** Adds what the entries make of a call to the operations that the tool's built-in table has found. */
export function withWatchlist(
  found: readonly Operation[],
  call: Call,
  entries: readonly WatchEntry[],
  table: Table | undefined,
  world: World,
): Operation[] {
  const fitting = entries.filter((entry) => entry.tool === call.tool && !entry.mcp && fits(entry, call, world));
  const operations = [...found];
  for (const [pattern, group] of Map.groupBy(fitting, ({ id }) => id)) {
    const own = operationOf(pattern, group.map(commandOf), readLine(call), world);
    const at = operations.findIndex((operation) => operation.pattern === pattern);
    const builtIn = operations[at];
    // An entry holds for people too, even if its built-in pattern holds only inside an agent.
    if (builtIn) operations[at] = { ...own, ...builtIn, agentOnly: undefined };
    else operations.push({ ...own, ...placeOf(pattern, call, table, world) });
  }
  return operations;
}
