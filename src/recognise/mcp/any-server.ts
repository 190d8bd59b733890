/** A call to any MCP server as an operation, by what its tool's name and its arguments say. */
import { harmsOf, linesOf } from "../databases/session";
import { changesInSql } from "../databases/sql-script";
import type { Change } from "../databases/statement";
import { harmsOfLeaks, leaksIn } from "../leaks";
import type { Harm, Operation, World } from "../vocabulary";
import { accessOfCall, isPlaceForSecret, sqlIn, textsIn } from "./arguments";
import type { McpCall } from "./call";
import { type ConfiguredServer, identify, targetOfServer, worksOnThisMachine } from "./servers";
import { accessOfName, destroyedBy } from "./tool-names";

const MOST_SQL_CHARACTERS = 1_000_000;

function changesIn(scripts: readonly string[], tool: string): Change[] {
  const length = scripts.reduce((sum, script) => sum + script.length, 0);
  if (length > MOST_SQL_CHARACTERS) return [{ text: "", doubt: "its SQL is larger than 1 MB" }];
  // A tool for reading may speak a dialect with functions of its own, so there only a certain write counts.
  const isForReading = accessOfName(tool) === "read" || /logs/i.test(tool);
  return scripts.flatMap(changesInSql).filter(({ doubt }) => !(doubt && isForReading));
}

function destructionBy(tool: string, { filter }: McpCall["input"]): Harm[] {
  const verb = /(delete|update)[-_]?many$/i.exec(tool)?.[1]?.toLowerCase();
  const hasNoFilter = verb && Object.keys(filter ?? {}).length === 0;
  const text = hasNoFilter ? `has no filter, so it ${verb}s every document` : destroyedBy(tool);
  return text ? [{ kind: "destroys", text }] : [];
}

function postedSecrets(tool: string, input: McpCall["input"]): Harm[] {
  const posted = textsIn(input).filter(({ keys }) => !isPlaceForSecret(tool, keys));
  return harmsOfLeaks(posted.flatMap(({ keys, text }) => leaksIn(text, `the argument ${keys.at(-1)}`)));
}

/** Undefined if the call only reads, or if its server works only on this machine. */
export function serverOperation(
  call: McpCall,
  servers: readonly ConfiguredServer[],
  cwd: string,
  world: World,
): Operation | undefined {
  const identity = identify(call, servers);
  const { tool } = identity;
  const scripts = sqlIn(tool, call.input);
  const changes = changesIn(scripts, tool);
  const hasSql = scripts.length > 0;
  const access = accessOfCall(tool, call.input);
  const writesByName = access === "write" || access === "delete" || (access === "depends" && !hasSql);
  if (!writesByName && changes.length === 0) return undefined;
  // An editor's server may have a tool for the project's databases, wherever those are.
  if (changes.length === 0 && worksOnThisMachine(identity, call, cwd, world)) return undefined;

  const deletes = access === "delete" || changes.some((change) => change.deletes);
  return {
    pattern: deletes ? "mcp-delete" : "mcp-write",
    also: deletes && changes.some((change) => !change.deletes) ? ["mcp-write"] : [],
    agentOnly: true,
    directory: cwd,
    target: targetOfServer(identity, { ...call, hasSql }, cwd, world),
    subject: tool,
    harms: [...harmsOf(changes), ...destructionBy(tool, call.input), ...postedSecrets(tool, call.input)],
    describe: () => ({ lines: linesOf(changes) }),
  };
}
