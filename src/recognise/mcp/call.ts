/** A call to a tool of an MCP server, and the names that it goes by. */

export interface McpCall {
  /** As the agent spells it. */
  name: string;
  /** The server's name and the tool's, if the agent gives them apart. */
  parts?: readonly [string, string];
  /** The server's URL or command line, from an agent that gives this in place of its name. */
  address?: string;
  input: Readonly<Record<string, unknown>>;
}

/** The `tool` of a `watch` entry that names MCP tools. It needs no shim. */
export const MCP_TOOL = "mcp";

/** No agent allows a longer name. */
const LONGEST_NAME = 200;

/** Every way to cut the name into a server's and a tool's: both may hold the character that joins them. */
export function nameSplitsOf({ name, parts }: McpCall): (readonly [server: string, tool: string])[] {
  const exact = parts ?? /^mcp__(.+?)__(.+)$/s.exec(name)?.slice(1);
  if (exact) return [[exact[0] ?? "", exact[1] ?? ""]];
  const joined = name.replace(/^mcp_/, "").slice(-LONGEST_NAME);
  const cuts = [...joined.matchAll(/[_-]/g)].map(
    ({ index }) => [joined.slice(0, index), joined.slice(index + 1)] as const,
  );
  return [...cuts, ["", joined]];
}

/** What the glob of a `watch` entry is matched against, so that one entry holds for every agent. */
export function namesOf(call: McpCall): string[] {
  return [call.name, ...nameSplitsOf(call).flatMap(([server, tool]) => [`mcp__${server}__${tool}`, tool])];
}
