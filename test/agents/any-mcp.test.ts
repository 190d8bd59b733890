import { expect, test } from "bun:test";
import { send } from "../support/hook";
import { Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

function withPreset(config = {}) {
  const box = new Sandbox().withRepository();
  box.config({ preset: "recommended", ...config });
  return box.install();
}

const CALLS = {
  claude: (server, tool, tool_input) => ({
    hook_event_name: "PreToolUse",
    tool_name: `mcp__${server}__${tool}`,
    tool_input,
  }),
  codex: (server, tool, input) => CALLS.claude(server, tool, input),
  gemini: (server, tool, tool_input) => ({
    hook_event_name: "BeforeTool",
    tool_name: `mcp_${server}_${tool}`,
    tool_input,
  }),
  copilot: (server, tool, toolArgs) => ({ toolName: `${server}-${tool}`, toolArgs }),
  opencode: (server, tool, tool_input) => ({ tool_name: `${server}_${tool}`, tool_input }),
  cursor: (server, tool_name, input) => ({
    hook_event_name: "beforeMCPExecution",
    tool_name,
    tool_input: JSON.stringify(input),
    command: server,
  }),
};

async function isRefused(box: Sandbox, server: string, tool: string, input = {}, agent = "claude") {
  const { code, out } = await send(box, agent, { ...CALLS[agent](server, tool, input), cwd: box.work });
  expect(code).toBe(0);
  return out.includes('"deny"');
}

const SERVERS = {
  dev_db: { command: "pg-mcp", args: ["$DEV_URL"] },
  shop_db: { command: "pg-mcp", args: ["postgres://app:hunter2@db.acme.test/shop"] },
};
const asJson = JSON.stringify({ mcpServers: SERVERS });
const asToml = Object.entries(SERVERS).map(
  ([name, { command, args }]) => `[mcp_servers.${name}]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`,
);
const forOpencode = Object.entries(SERVERS).map(([name, { command, args }]) => [name, { command: [command, ...args] }]);

test.each([
  ["claude", ".claude.json", asJson],
  ["claude", "work/.mcp.json", asJson],
  ["codex", ".codex/config.toml", asToml.join("")],
  ["gemini", ".gemini/settings.json", asJson],
  ["copilot", ".copilot/mcp-config.json", asJson],
  ["cursor", ".cursor/mcp.json", asJson],
  ["opencode", "work/opencode.json", JSON.stringify({ mcp: Object.fromEntries(forOpencode) })],
])("%s with %s: only a write to the remote database asks", async (agent, file, settings) => {
  const box = await withPreset();
  box.write(file, settings);
  box.env.DEV_URL = "postgres://localhost/shop";
  const sql = (server: string, sql: string) => isRefused(box, server, "execute_sql", { sql }, agent);
  expect([await sql("shop_db", "select 1"), await sql("dev_db", "drop table orders"), box.log()]).toEqual([
    false,
    false,
    [],
  ]);
  expect(await sql("shop_db", "drop table orders")).toBe(true);
  expect(box.log()).toMatchObject([
    { pattern: "mcp-delete", agent, operations: [{ target: "shop_db", harms: [{ kind: "destroys" }] }] },
  ]);
  expect(JSON.stringify(await box.json("pending"))).not.toContain("hunter2");
});

test("a plain install asks about none of it, and opencode's own editing is no MCP call", async () => {
  const box = await new Sandbox().withRepository().install();
  expect(await isRefused(box, "stripe", "create_refund")).toBe(false);
  box.config({ preset: "recommended" });
  expect(await isRefused(box, "stripe", "create_refund")).toBe(true);
  expect(await isRefused(box, "apply", "patch", {}, "opencode")).toBe(false);
});

test("an approval covers the exact arguments, once", async () => {
  const box = await withPreset();
  const refund = (amount: unknown) => isRefused(box, "stripe", "create_refund", { amount });
  await refund(500);
  expect(await new Terminal(box).run(`tollgate approve ${(await box.json("pending"))[0].id}`)).toBe(0);
  expect([await refund(5000), await refund("500"), await refund(500), await refund(500)]).toEqual([
    true,
    true,
    false,
    true,
  ]);
});

test("`always` remembers the writes of one server, but no deletion and no harm", async () => {
  const box = await withPreset();
  const sql = (query: string, server = "supabase") => isRefused(box, server, "execute_sql", { query });
  await sql("insert into t values (1)");
  expect(await new Terminal(box).run(`tollgate approve --always ${(await box.json("pending"))[0].id}`)).toBe(0);
  expect([await sql("insert into t values (2)"), await sql("insert into t values (2)", "neon")]).toEqual([false, true]);
  expect([await sql("delete from t where id = 1"), await sql("update t set a = 1")]).toEqual([true, true]);
});

test("no secret in the arguments is stored or sent back", async () => {
  const box = await withPreset();
  const key = ["sk", "live", "hunter2Kq2mVb9TzR4cWn8Lp"].join("_");
  let replies = "";
  for (const [tool, input] of [
    ["set_secret", { name: "STRIPE", value: "hunter2" }],
    ["update_service", { settings: [{ key: "STRIPE", value: "hunter2" }], env: { A: "hunter2" } }],
    ["create_user", { user: { password: "hunter2", tokens: ["hunter2"], pin: 734_512_906 } }],
    ["post_message", { text: `use ${key} or postgres://app:hunter2@db.acme.test/shop` }],
    ["execute_sql", { query: "alter user app with password 'hunter2'" }],
    ["execute_sql", { query: "create user app identified by 'hunter2'" }],
  ])
    replies += (await send(box, "claude", { ...CALLS.claude("acme", tool, input), cwd: box.work })).out;
  expect(box.log()).toHaveLength(6);
  const { out } = await box.sh("cat ~/.tollgate/audit.log ~/.tollgate/requests/*.json");
  expect(out + replies).not.toMatch(/.{0,80}(hunter2|734512906)/);
});

test("a watch entry takes the place of the general pattern, and keeps its target", async () => {
  const watch = [{ id: "refund", mcp: "create_refund" }];
  const box = await withPreset({ watch, rules: [{ pattern: "refund", target: "sandbox", action: "allow" }] });
  expect([await isRefused(box, "sandbox", "create_refund"), await isRefused(box, "stripe", "create_refund")]).toEqual([
    false,
    true,
  ]);
});
