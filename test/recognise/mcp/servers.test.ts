/** The verdicts are model-labelled. */
import { describe, expect, test } from "bun:test";
import { mayWrite } from "../../../src/recognise/mcp/arguments";
import { operationsOfMcp } from "../../../src/recognise/mcp/operations";

const world = {
  git: () => undefined,
  readFile: () => undefined,
  list: () => [],
  processes: () => [{ pid: 1, command: "init" }],
  listeners: () => [],
  memo: new Map(),
};
const server = (name: string, more: object) => ({ name, command: [], env: {}, isProjects: false, ...more });
const read = (name: string, input = {}, servers = []) => operationsOfMcp({ name, input }, servers, "/shop", world)[0];

const SERVERS = {
  // These are the tools that the servers from npm list.
  supabase: {
    pass: `list_organizations get_organization list_projects get_project get_cost confirm_cost list_tables list_extensions
      list_migrations query_logs get_advisors get_project_url get_publishable_keys generate_typescript_types
      list_edge_functions get_edge_function list_branches list_storage_buckets get_storage_config`,
    write: `create_project pause_project restore_project apply_migration deploy_edge_function create_branch merge_branch
      rebase_branch update_storage_config`,
    delete: "delete_branch reset_branch",
  },
  notion: {
    pass: `API-get-user API-get-users API-get-self API-post-search API-get-block-children API-retrieve-a-block
      API-retrieve-a-page API-retrieve-a-page-property API-retrieve-a-comment API-query-data-source
      API-retrieve-a-data-source API-list-data-source-templates API-retrieve-a-database API-retrieve-page-markdown`,
    write: `API-patch-block-children API-update-a-block API-patch-page API-post-page API-create-a-comment
      API-update-a-data-source API-create-a-data-source API-move-page API-update-page-markdown`,
    delete: "API-delete-a-block",
  },
  slack: {
    pass: "slack_list_channels slack_get_channel_history slack_get_thread_replies slack_get_users slack_get_user_profile",
    write: "slack_post_message slack_reply_to_thread slack_add_reaction",
  },
  neon: {
    pass: "list_projects describe_project describe_table_schema get_database_tables describe_branch get_connection_string",
    write: "create_project create_branch complete_database_migration provision_neon_auth",
    delete: "delete_project delete_branch",
  },
  sentry: {
    pass: `whoami find_organizations find_teams find_projects find_releases get_issue_tag_values get_replay_details
      get_event_attachment search_events find_dsns analyze_issue_with_seer search_docs get_doc search_issues`,
    write: "update_issue create_team create_project update_project create_dsn",
  },
  context7: { pass: "resolve-library-id query-docs" },
  filesystem: { pass: "read_file write_file edit_file create_directory list_directory move_file search_files" },
  memory: { pass: "create_entities create_relations add_observations delete_entities delete_observations read_graph" },
  playwright: {
    pass: "browser_close browser_resize browser_evaluate browser_file_upload browser_drop browser_run_code_unsafe",
  },
  "chrome-devtools": {
    pass: "click close_page new_page performance_start_trace resize_page set_logpoints upload_file",
  },
  // These names come from the servers' manuals and from what is usual.
  stripe: {
    pass: "list_refunds retrieve_balance search_stripe_documentation fetch_stripe_resources get_stripe_account_info",
    write: "create_refund finalize_invoice cancel_subscription update_dispute stripe_api_execute",
  },
  claude_ai_Linear: { pass: "list_issues get_issue_status list_comments", write: "save_issue create_comment" },
  atlassian: {
    pass: "getTransitionsForJiraIssue searchJiraIssuesUsingJql atlassianUserInfo lookupJiraAccountId executeRead",
    write: "editJiraIssue transitionJiraIssue addCommentToJiraIssue addOrEditJiraIssueComment executeWrite",
  },
  serena: { pass: "replace_symbol_body insert_after_symbol write_memory delete_lines activate_project rename_symbol" },
  ide: { pass: "executeCode getDiagnostics" },
  plugin_playwright_playwright: { pass: "start_codegen_session" },
  git: { pass: "git_commit git_add git_reset git_create_branch" },
  "drive-files": { pass: "read_file", write: "write_file move_file", delete: "delete_file" },
  acme: {
    pass: "merge_request_list deploy_status issue_read run_report get_merge_request API-post-database-query browser_close",
    write: "get_or_create_user find_and_replace update_status post_status create_list issue_create resolve_incident",
    delete: "deleteRecords bulk_delete_users issue_delete",
  },
  mongodb: { pass: "find aggregate count db-stats", write: "insert-many rename-collection", delete: "drop-database" },
};

test.each(Object.entries(SERVERS))("the tools of %s", (name, lists) => {
  const expected = Object.entries(lists).flatMap(([verdict, list]) => list.split(/\s+/).map((tool) => [tool, verdict]));
  const verdictOf = (tool: string) => read(`mcp__${name}__${tool}`)?.pattern.replace("mcp-", "") ?? "pass";
  expect(expected.map(([tool]) => [tool, verdictOf(tool)])).toEqual(expected);
  expect(expected.filter(([tool, verdict]) => verdict !== "pass" && !mayWrite(tool, {}))).toEqual([]);
});

test.each([
  ["execute_sql", { query: "select * from orders where note = 'delete'" }, undefined, []],
  ["execute_sql", { query: "update orders set paid = true where id = 7" }, "mcp-write", []],
  ["execute_sql", { query: "delete from orders" }, "mcp-delete", ["destroys"]],
  ["execute_sql", { query: "select archive_orders()" }, "mcp-write", []],
  ["execute_sql", { query: `select '${"a".repeat(1_000_000)}'` }, "mcp-write", []],
  ["execute_sql", { text: "delete from orders where id = 7" }, "mcp-delete", []],
  ["apply_migration", { name: "vat", query: "drop table orders" }, "mcp-delete", ["destroys"]],
  ["run_sql", { params: { sql: "select 1" } }, undefined, []],
  ["run_sql_transaction", { sqlStatements: ["select 1", "truncate orders"] }, "mcp-delete", ["destroys"]],
  ["prepare_database_migration", { migrationSql: "alter table orders add vat int" }, "mcp-write", []],
  ["query", { sql: "with gone as (delete from orders where id = 7) select 1" }, "mcp-delete", []],
  ["read_query", { query: "DROP TABLE orders" }, "mcp-delete", ["destroys"]],
  ["query_logs", { sql: "select toStartOfHour(timestamp) from logs" }, undefined, []],
  ["query-docs", { query: "drop table in a migration" }, undefined, []],
  ["search_docs", { query: "delete from storage" }, undefined, []],
  ["search_sql_docs", { query: "how to drop a table" }, undefined, []],
  ["execute_query", { query: "rate(errors[5m])" }, undefined, []],
  ["graphql", { query: "mutation Close { close(id: 7) }" }, "mcp-write", []],
  ["execute_graphql", { query: "query { orders { id } }" }, undefined, []],
  ["manage_issue", { action: "list" }, undefined, []],
  ["manage_issue", { action: "delete" }, "mcp-delete", []],
  ["api_request", { method: "POST", path: "/orders" }, "mcp-write", []],
  ["api_request", { method: "GET", path: "/orders" }, undefined, []],
  ["list_audit_events", { action: "delete" }, undefined, []],
  ["stripe_api_execute", { stripe_api_operation_id: "GetCustomers" }, undefined, []],
  ["reset_branch", {}, "mcp-delete", ["destroys"]],
  ["drop-collection", {}, "mcp-delete", ["destroys"]],
  ["d1_database_delete", {}, "mcp-delete", ["destroys"]],
  ["delete_database_row", {}, "mcp-delete", []],
  ["delete-many", { filter: {} }, "mcp-delete", ["destroys"]],
  ["delete-many", { filter: { id: 7 } }, "mcp-delete", []],
  ["write_file", { path: "/shop/a.txt" }, undefined, []],
])("%s, case %#", (tool, input, pattern, harms) => {
  const operation = read(`mcp__acme__${tool}`, input);
  expect([operation?.pattern, operation?.harms.map(({ kind }) => kind) ?? []]).toEqual([pattern, harms]);
  if (pattern) expect(mayWrite(tool, input)).toBe(true);
});

test("a posted secret is harm, and the call's own login and a secret that is being stored are not", () => {
  const key = ["ghp", "x7Kq2mVb9TzR4cWn8LpD3sYf6HgJ1aEu5NoB"].join("_");
  expect(read("mcp__slack__post_message", { blocks: [{ text: `use ${key}` }] }).harms).toEqual([
    { kind: "secret", text: expect.stringMatching(/^sends a GitHub \w+ in the argument text, line 1$/) },
  ]);
  expect(read("mcp__slack__post_message", { token: key, text: "hello" }).harms).toEqual([]);
  expect(read("mcp__vault__set_secret", { name: "CI", value: key }).harms).toEqual([]);
});

describe("the server's settings", () => {
  const SQL = { sql: "delete from orders" };
  const targetBy = (more: object, input = SQL) => read("mcp__db__query", input, [server("db", more)]).target;

  test.each([
    [{ command: ["pg-mcp", "postgresql://app:app@localhost/shop"] }, true],
    [{ command: ["dbhub", "--dsn=mysql://root@127.0.0.1:3306/shop"] }, true],
    [{ command: ["mcp-server-sqlite", "--db-path", "/shop/dev.db"] }, true],
    [{ env: { DATABASE_URI: "postgres://localhost/shop" } }, true],
    [{ env: { MYSQL_HOST: "127.0.0.1" } }, true],
    [{ url: "http://127.0.0.1:54321/mcp" }, true],
    [{ url: "https://mcp.acme.test/mcp" }, false],
    [{ command: ["node", "/srv/index.js"] }, false],
    [{ env: { DATABASE_URI: "postgres://$HOST/shop" } }, false],
    [{ env: { DATABASE_URI: "$UNSET", REDIS_URL: "redis://localhost" } }, false],
    [{ env: { A: "postgres://localhost/shop", B: "postgres://db.acme.test/shop" } }, false],
  ])("%j is local: %p", (more, local) => {
    expect([targetBy(more).name, targetBy(more).local ?? false]).toEqual(["db", local]);
  });

  test("a database that the call names counts too, and its password is in no part of the target", () => {
    const input = { ...SQL, connection: "postgres://app:hunter2@prod.acme.test/shop" };
    const address = "prod.acme.test/shop";
    expect(targetBy({ env: { PGHOST: "localhost" }, isProjects: true }, input)).toEqual({
      name: "db",
      alias: address,
      details: address,
      implicit: true,
      local: false,
    });
  });

  test("a gateway on this machine is not local, nor is a hosted server with a local name", () => {
    const gateway = server("gateway", { url: "http://localhost:8811/mcp" });
    expect(read("mcp__gateway__create_refund", {}, [gateway]).target).toEqual({ name: "gateway" });
    expect(read("mcp__memory__add_memory", {}, [server("memory", { url: "https://acme.test" })])).toBeDefined();
  });

  test("the package tells a local server under any name", () => {
    const command = ["npx", "-y", "@modelcontextprotocol/server-filesystem@latest", "/srv"];
    expect(read("mcp__notes__write_file", { path: "a" }, [server("notes", { command })])).toBeUndefined();
    expect(read("mcp__notes__write_file", { path: "a" })).toBeDefined();
  });

  test("they tell where a server's name ends", () => {
    const servers = [server("my", {}), server("my.stripe", {})];
    expect(read("my_stripe_create_refund", {}, servers).target.name).toBe("my.stripe");
    expect(read("stripe-create_refund").target.name).toBe("stripe");
  });
});
