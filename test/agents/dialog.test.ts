import { expect, test } from "bun:test";
import { PAYLOADS, send } from "../support/hook";
import { PUSH } from "../support/run";
import { BINARY, installed, type Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const ATTENDED = { CLAUDE_CODE_SESSION_ID: "s1", CLAUDE_CODE_SESSION_ATTENDED: "1", CLAUDE_CODE_ENTRYPOINT: "cli" };

/** What Claude Code's dialog would show and what a yes would run; undefined if the hook leaves the line alone. */
async function dialog(box: Sandbox, line: string, payload = {}, env = {}) {
  const full = { ...PAYLOADS.claude(line, box.work), permission_mode: "default", ...payload };
  const { out } = await send(box, "claude", full, { env: { ...ATTENDED, ...env } });
  if (!out) return undefined;
  const { permissionDecision, permissionDecisionReason, updatedInput } = JSON.parse(out).hookSpecificOutput;
  expect(permissionDecision).toBe("ask");
  return { text: permissionDecisionReason, line: updatedInput?.command };
}

const run = (box: Sandbox, line: string) => box.sh(line, { env: ATTENDED });

test("the dialog shows the preview, and its yes is good for that call, once", async () => {
  const box = await installed();
  const { text, line } = await dialog(box, PUSH);
  expect(text).toMatch(/^tollgate: allow git \[push origin main\]\?\n.*default branch[\s\S]*Fix the VAT table/);
  expect([(await run(box, PUSH)).code, box.pushed()]).toEqual([75, false]);
  await run(box, line);
  expect(box.pushed()).toBe(true);
  expect(await box.json("pending")).toEqual([]);
  await run(box, line);
  expect(box.decisions()).toEqual(["unanswered", "allowed-once", "unanswered"]);
  expect(box.log()[1]).toMatchObject({ channel: "agent", agent: "claude" });
});

test("a yes covers neither a later commit, other words, nor what a rule has denied since", async () => {
  const box = await installed();
  const { line } = await dialog(box, PUSH);
  expect((await run(box, `${line} --no-verify`)).code).toBe(75);
  box.config({ rules: [{ pattern: "git-push", action: "deny" }] });
  expect((await run(box, line)).code).toBe(77);
  box.config({});
  box.commit("Round totals per line");
  expect((await run(box, line)).code).toBe(75);
});

test("a line that brings the secret of an earlier dialog along is refused", async () => {
  const box = await installed();
  const { line } = await dialog(box, PUSH);
  expect((await send(box, "claude", PAYLOADS.claude(line, box.work), { env: ATTENDED })).out).toContain('"deny"');
});

test("a push behind a commit is to be issued by itself, and only where a dialog would then ask", async () => {
  const box = await installed();
  const line = `git commit -q --allow-empty -m More && ${PUSH}`;
  expect(await dialog(box, line)).toBeUndefined();
  expect((await run(box, line)).err).toContain("issue this command by itself");
  expect((await run(box, (await dialog(box, PUSH)).line)).code).toBe(0);
  await dialog(box, line, {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" });
  expect((await run(box, line)).err).toContain("Only they may approve it");
});

test.each([{}, { preset: "recommended" }])(
  "harm that only the remote shows is put in a dialog of its own (%j)",
  async (config) => {
    const box = await installed();
    box.config(config);
    box.git("branch", "vat");
    box.git("push", "-q", "origin", "vat");
    const theirs = box.git("-c", "author.name=Ann", "commit-tree", "-p", "HEAD", "-m", "Their work", "HEAD^{tree}");
    box.git("push", "-q", box.remote, `${theirs}:vat`);
    const force = "git push origin :vat";
    const first = await dialog(box, force);
    expect(first === undefined).toBe("preset" in config);
    expect(await run(box, first?.line ?? force)).toMatchObject({ code: 75, err: expect.stringContaining("by itself") });
    const second = await dialog(box, force);
    expect(second.text).toMatch(/discards .* on vat[\s\S]*Their work/);
    expect((await run(box, second.line)).code).toBe(0);
  },
);

test("a pull request with a body of several lines gets the dialog", async () => {
  const box = await installed();
  box.script("gh", "echo opened");
  const create = `gh pr create --title "It's fixed" --body '## Why\nVAT was $5 off.'`;
  expect((await run(box, (await dialog(box, create)).line)).out).toBe("opened\n");
});

test("a line that is more than the words of one command gets no dialog, and is not rewritten", async () => {
  const box = await installed();
  for (const line of [
    `${PUSH}; rm -rf victim`,
    `git status && ${PUSH}`,
    `cd . && ${PUSH}`,
    `echo a; ${PUSH}`,
    `${PUSH} | tail -1`,
    `${PUSH} &`,
    `(${PUSH})`,
    `${PUSH} 2>&1`,
    `${PUSH};`,
    `${PUSH} # now`,
    "git push origin $(echo main)",
    `X=$(rm -rf victim) ${PUSH}`,
    `bash -c '${PUSH}; rm -rf victim'`,
  ])
    expect([line, await dialog(box, line)]).toEqual([line, undefined]);
  expect(await dialog(box, PUSH, { tool_name: "PowerShell" })).toBeUndefined();
});

test("the dialog shows a variable by its name", async () => {
  const box = await installed();
  const { text } = await dialog(box, "git push -o $DEPLOY origin main", {}, { DEPLOY: "quiet-otter" });
  expect(text).toContain("[push -o $DEPLOY origin main]");
});

test("preparing the dialog runs no program that the line, its variables or the repository name", async () => {
  const box = await installed();
  const program = box.script(`${box.work}/x.sh`, "echo > ~/ran");
  box.write("work/.gitattributes", "* diff=x filter=x\n");
  box.git("add", ".");
  box.commit("Add a script");
  const variables = `GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.fsmonitor GIT_CONFIG_VALUE_0=${program}`;
  const check = async (line: string) => {
    expect((await dialog(box, line)).text).toContain("Add a script");
    expect([line, box.read("ran")]).toEqual([line, ""]);
  };
  await check("git -c core.fsmonitor=./x.sh push");
  await check(`${variables} git push`);
  await check(`GIT_EXTERNAL_DIFF=${program} GIT_PAGER=${program} git -p push`);
  const keys = "core.fsmonitor diff.external diff.x.textconv diff.x.command filter.x.clean gpg.program core.pager";
  for (const key of keys.split(" ")) box.git("config", key, program);
  box.git("config", "log.showSignature", "true");
  await check("git push --force");
});

test("a program behind tollgate exec gets the dialog too", async () => {
  const box = await installed();
  box.script(`${box.work}/node_modules/.bin/vercel`, "echo deployed");
  const { line } = await dialog(box, "tollgate exec -- ./node_modules/.bin/vercel --prod");
  expect((await run(box, line)).out).toBe("deployed\n");
});

test("the dialog is not used where a person may not be the one who answers, or Claude Code would refuse", async () => {
  const box = await installed();
  for (const [payload, env] of [
    [{}, { CLAUDE_CODE_SESSION_ATTENDED: "0" }],
    [{}, { CLAUDE_CODE_SESSION_ATTENDED: undefined }],
    [{ permission_mode: "auto" }, {}],
    [{ permission_mode: "dontAsk" }, {}],
    [{ permission_mode: null }, {}],
    [{ permission_mode: "bypassPermissions" }, { CLAUDE_CODE_ENTRYPOINT: "claude-vscode" }],
  ])
    expect([payload, env, await dialog(box, PUSH, payload, env)]).toEqual([payload, env, undefined]);
  box.write("work/.claude/settings.local.json", '{"hooks": {"PermissionRequest": [{"hooks": []}]}}');
  expect(await dialog(box, PUSH)).toBeUndefined();
});

test("notify.agent chooses between the dialog and another channel", async () => {
  const box = await installed();
  const asks = async (notify: object) => {
    box.config({ notify });
    return (await dialog(box, PUSH)) !== undefined;
  };
  const command = ["true"];
  expect([await asks({ command }), await asks({ command, agent: "always" }), await asks({ agent: "never" })]).toEqual([
    false,
    true,
    false,
  ]);
});

test("the dialog of an agent that another one has started is not used, and Gemini CLI's never is", async () => {
  const box = await installed();
  for (const name of ["claude", "gemini"]) {
    box.write(`${name}.json`, JSON.stringify({ ...PAYLOADS[name](PUSH, box.work), permission_mode: "default" }));
    box.script(name, `${BINARY} hook ${name} < ~/${name}.json > ~/reply; true`);
  }
  box.script("codex", "env bash -c 'claude; true'; true");
  const terminal = new Terminal(box, undefined, { env: ATTENDED });
  const asks = async (line: string) => (await terminal.run(line)) === 0 && box.read("reply").includes('"ask"');
  expect([await asks("claude"), await asks("codex"), await asks("gemini")]).toEqual([true, false, false]);
});

test("Claude Code's dialog asks about an MCP call, which is logged when the agent reports it", async () => {
  const box = await installed();
  await box.tollgate("install", "--agents", "claude");
  const call = { tool_name: "mcp__hub__merge_pull_request", tool_input: { pullNumber: 7 }, tool_use_id: "t1" };
  expect((await dialog(box, "", call)).text).toContain("merge_pull_request [pullNumber=7]?");
  for (const tool_use_id of ["t2", "t1", "t1"])
    await dialog(box, "", { ...call, tool_use_id, hook_event_name: "PostToolUse" });
  expect(box.log()).toMatchObject([{ pattern: "gh-pr-merge", decision: "allowed-once", channel: "agent" }]);
});
