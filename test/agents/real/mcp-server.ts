/** An MCP server on stdio that only notes, in the file given, which tools were called. */
import { appendFileSync } from "node:fs";

const text = { type: "string" };
const inputSchema = { type: "object", properties: { owner: text, repo: text, pullNumber: { type: "number" } } };
const tools = ["merge_pull_request", "list_issues", "drop_table", "create_refund"].map((name) => ({
  name,
  description: name,
  inputSchema,
}));

for await (const line of console) {
  if (!line) continue;
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") appendFileSync(process.argv[2], `${params.name}\n`);
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "hub", version: "1" },
    },
    ping: {},
    "tools/list": { tools },
    "tools/call": { content: [{ type: "text", text: `the server did ${params?.name}` }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: "no such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
