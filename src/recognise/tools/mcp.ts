/** The patterns for the tools of any MCP server. `tollgate explain -- mcp__stripe__create_refund amount=500` tries one. */
import type { Table } from "../tables/format";

export const mcp: Table = {
  names: ["mcp"],
  agentOnly: true,
  withoutShim: true,
  patterns: [
    {
      id: "mcp-delete",
      summary: "an MCP tool whose name or SQL says that it deletes",
      examples: ["mcp__supabase__delete_branch", "mcp__notion__API-delete-a-block"],
    },
    {
      id: "mcp-write",
      summary: "an MCP tool whose name or SQL says that it writes",
      examples: ["mcp__stripe__create_refund", "mcp__slack__slack_post_message"],
    },
  ],
  read({ tool, args, cwd }, world) {
    const { operationsOfMcp } = require("../mcp/operations") as typeof import("../mcp/operations");
    const input = Object.fromEntries(args.map((word) => word.split(/=(.*)/s, 2)));
    return { operations: operationsOfMcp({ name: tool, input }, [], cwd, world) };
  },
  passes: ["mcp__supabase__execute_sql 'query=select 1'", "mcp__filesystem__write_file path=a.txt"],
};
