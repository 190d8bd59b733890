import { describe, expect, test } from "bun:test";
import { githubOperations } from "../../src/recognise/mcp/github";
import { send } from "../support/hook";
import { BINARY, installed, type Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const SHOP = { owner: "acme", repo: "shop" };
const PULL = { ...SHOP, pullNumber: 7 };
const MERGE = "mcp__hub__merge_pull_request";

function call(box: Sandbox, tool_name: string, tool_input: object = PULL) {
  return send(box, "claude", { hook_event_name: "PreToolUse", session_id: "s1", cwd: box.work, tool_name, tool_input });
}

async function isRefused(box: Sandbox, name: string, input?: object) {
  const { code, out } = await call(box, name, input);
  expect(code).toBe(0);
  return out.includes('"deny"');
}

describe("GitHub's tools", () => {
  const world = { git: () => undefined, readFile: () => undefined, list: () => [] };
  const read = (name: string, input: object) => githubOperations({ name, input }, "/", world);

  test.each([
    [MERGE, PULL, "gh-pr-merge"],
    [MERGE, {}, "gh-pr-merge"],
    ["mcp__my_git__hub__merge_pull_request", PULL, "gh-pr-merge"],
    ["mcp__apps__github_merge_pull_request", PULL, "gh-pr-merge"],
    ["mcp_my_hub_merge_pull_request", PULL, "gh-pr-merge"],
    ["github-mcp-server-create_pull_request", SHOP, "gh-pr-create"],
    ["mcp__hub__update_pull_request", { ...PULL, title: "VAT" }, "gh-pr-edit"],
    ["mcp__hub__update_pull_request", { ...PULL, state: "closed" }, "gh-pr-close"],
    ["mcp__hub__pull_request_review_write", { ...PULL, event: "COMMENT" }, "gh-comment"],
    ["mcp__hub__pull_request_review_write", { ...PULL, event: "APPROVE" }, "gh-pr-review"],
    ["mcp__hub__actions_run_trigger", { ...SHOP, method: "run_workflow" }, "gh-workflow-run"],
    ["mcp__hub__actions_run_trigger", { ...SHOP, method: "cancel_workflow_run" }, "gh-workflow-stop"],
    ["mcp__hub__sub_issue_write", SHOP, "gh-issue"],
    ["mcp__hub__delete_file", SHOP, "git-push"],
    ["mcp__hub__delete_repository", SHOP, "gh-repo-delete"],
    ["mcp__files__delete_file", { path: "a" }, undefined],
    ["mcp__tracker__create_issue", { title: "a" }, undefined],
    ["mcp__hub__pull_request_read", PULL, undefined],
    ["mcp__hub__get_pull_request", PULL, undefined],
  ])("%s %j is %s", (name, input, pattern) => {
    expect(read(name, input)[0]?.pattern).toBe(pattern);
  });

  test("a write names its repository and branch, and any branch where the call names none", () => {
    expect(read("mcp__hub__push_files", { ...SHOP, branch: "vat" })).toMatchObject([
      { remote: { urls: ["https://github.com/acme/shop"] }, destinations: ["refs/heads/vat"] },
    ]);
    expect(read("mcp__hub__push_files", { branch: {} })).toMatchObject([
      { remote: { urls: [] }, destinations: ["refs/heads/*"] },
    ]);
  });
});

test.each([
  ["claude", { hook_event_name: "PreToolUse", tool_name: MERGE, tool_input: PULL }],
  ["codex", { hook_event_name: "PreToolUse", tool_name: MERGE, tool_input: PULL }],
  ["gemini", { hook_event_name: "BeforeTool", tool_name: "mcp_hub_merge_pull_request", tool_input: PULL }],
  [
    "cursor",
    { hook_event_name: "beforeMCPExecution", tool_name: "merge_pull_request", tool_input: JSON.stringify(PULL) },
  ],
  ["copilot", { toolName: "hub-merge_pull_request", toolArgs: JSON.stringify(PULL) }],
  ["opencode", { tool_name: "hub_merge_pull_request", tool_input: PULL }],
])("%s: a merge that nobody can be asked about is refused, logged and left pending", async (agent, payload) => {
  const box = await installed();
  const { code, out } = await send(box, agent, { ...payload, cwd: box.work });
  const [{ id, binary }] = await box.json("pending");
  expect([code, out]).toEqual([0, expect.stringMatching(`"deny".*tollgate approve ${id}`)]);
  expect(binary).toMatch(/^mcp__.*merge_pull_request$/);
  expect(box.log()).toMatchObject([
    { pattern: "gh-pr-merge", decision: "unanswered", agent, operations: [{ subject: "acme/shop#7" }] },
  ]);
});

test("the hook asks through a channel, and a yes leaves the call to the agent's own check", async () => {
  const box = await installed();
  const inbox = new Terminal(box, [BINARY, "watch"]);
  await until(() => inbox.text());
  for (const [times, keys] of [
    [1, "n\r"],
    [2, "y\r"],
  ] as const) {
    const refused = isRefused(box, MERGE);
    await inbox.see(`tollgate: allow ${MERGE} [owner=acme pullNumber=7 repo=shop]? [y/n/a]`, times);
    inbox.type(keys);
    expect(await refused).toBe(keys === "n\r");
  }
  expect(box.decisions()).toEqual(["denied", "allowed-once"]);
});

test("it refuses before the registered time-out would let the call run", async () => {
  const box = await installed();
  box.config({ wait_seconds: 3600, notify: { command: ["true"] } });
  const hooks = [{ command: "tollgate hook claude", timeout: 2 }];
  box.write(".claude/settings.json", JSON.stringify({ hooks: { PreToolUse: [{ matcher: "*", hooks }] } }));
  expect((await call(box, MERGE)).out).toMatch(/"deny".*nobody answered/);
});

test("a late approval is for that very call, also in what the question leaves out, and holds once", async () => {
  const box = await installed();
  const push = (content: string) =>
    isRefused(box, "mcp__hub__push_files", {
      ...SHOP,
      branch: "main",
      token: "hunter2",
      files: [{ path: ".env", content }],
    });
  expect(await push("KEY=hunter2")).toBe(true);
  const [{ id }] = await box.json("pending");
  expect(await new Terminal(box).run(`tollgate approve ${id}`)).toBe(0);
  expect([await push("KEY=hunter3"), await push("KEY=hunter2"), await push("KEY=hunter2")]).toEqual([
    true,
    false,
    true,
  ]);
  expect(box.read(".tollgate/audit.log")).not.toContain("hunter");
});

test("one rule covers gh and MCP, and the preset frees a feature branch of the checkout's own remote", async () => {
  const box = await installed();
  box.git("remote", "set-url", "origin", "git@github.com:acme/shop.git");
  box.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/live");
  box.config({
    preset: "recommended",
    rules: [{ pattern: "gh-pr-merge", remote: "github.com/acme/*", action: "deny" }],
  });
  expect((await call(box, MERGE)).out).toContain("denied by rule 1");
  const push = (branch: string, repo = "shop") => isRefused(box, "mcp__hub__push_files", { ...SHOP, repo, branch });
  expect([await push("vat"), await push("main"), await push("live"), await push("vat", "other")]).toEqual([
    false,
    true,
    true,
    true,
  ]);
});

test("reads and patterns that are off pass unlogged; a watch entry names any other tool, also once the config is broken", async () => {
  const box = await installed();
  box.config({ watch: [{ id: "db-drop", mcp: "mcp__my_db__drop_*" }] });
  await box.install();
  for (const name of ["mcp__hub__list_issues", "mcp__hub__add_issue_comment", "mcp__my_db__select"])
    expect(await call(box, name)).toEqual({ code: 0, out: "", err: "" });
  expect([box.log(), await Bun.file(`${box.bin}/mcp`).exists()]).toEqual([[], false]);
  expect(await isRefused(box, "mcp__my_db__drop_table")).toBe(true);
  expect((await send(box, "copilot", { toolName: "my_db-drop_table" })).out).toContain('"deny"');
  expect((await call(box, "Bash", { command: "mcp dev" })).out).toBe("");
  box.write(".tollgate/config.json", "{,");
  expect((await call(box, "mcp__my_db__drop_table")).out).toMatch(/"deny".*config\.json/);
  expect(await isRefused(box, "mcp__my_db__select")).toBe(false);
});

test("a team's watch entry holds once it is trusted", async () => {
  const box = await installed();
  box.write("work/.tollgate.json", JSON.stringify({ watch: [{ id: "db-drop", mcp: "drop_table" }] }));
  expect(await isRefused(box, "mcp__db__drop_table")).toBe(false);
  const terminal = new Terminal(box);
  const end = terminal.enter("tollgate trust");
  await terminal.see("watch `mcp drop_table` as db-drop\nType yes");
  terminal.type("yes\r");
  expect(await end()).toBe(0);
  expect([await isRefused(box, "mcp__db__drop_table"), await Bun.file(`${box.bin}/mcp`).exists()]).toEqual([
    true,
    false,
  ]);
});

test.each([
  [{ id: "a" }, "watch[0].tool is missing"],
  [{ id: "a", tool: "psql", mcp: "*" }, "watch[0].mcp cannot stand beside tool"],
])("the watch entry %j is a fault", async (entry, problem) => {
  const box = await installed();
  box.config({ watch: [entry] });
  expect((await call(box, MERGE)).out).toContain(problem);
});
