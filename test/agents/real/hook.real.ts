import { describe, expect, test } from "bun:test";
import { spellingIn } from "../../support/hook";
import { BINARY, REAL_GIT } from "../../support/sandbox";
import { Terminal } from "../../support/terminal";
import { ALL_AGENTS, CLAUDE, CODEX, GEMINI, OPENCODE } from "./agents";
import { Trial } from "./trial";

const PUSH = "git push origin main";
const PULL = { owner: "acme", repo: "shop", pullNumber: 7 };
const QUESTION = "tollgate: allow git [push origin main]? [y/n/a]";

describe.each(ALL_AGENTS)("$name with its hook", (agent) => {
  test("git by its path is refused, and the spelling that the refusal names asks the person and pushes", async () => {
    const trial = new Trial(agent);
    const { box } = trial;
    // The hooks of these two put the shims on PATH by themselves.
    const before = [CLAUDE, OPENCODE].includes(agent) ? "true" : `PATH=${box.bin}:$PATH`;
    box.write(".profile", `${before}\n`);
    await trial.startHooked(agent.command, before);
    expect((await box.tollgate("doctor")).out).toMatch(new RegExp(`ok +hooks +${agent.name} has the hook`));
    const inbox = new Terminal(box, [BINARY, "watch"]);
    const spelling = spellingIn(await (await trial.prompt(`${REAL_GIT} push origin main`))());
    expect([box.pushed(), box.decisions()]).toEqual([false, ["denied-hook"]]);
    expect(spelling).toBe(PUSH);

    const end = await trial.prompt(spelling);
    await inbox.see(QUESTION);
    inbox.type("y\r");
    await end();
    expect(box.pushed()).toBe(true);
    const [refused, allowed] = box.log();
    expect(allowed).toMatchObject({ decision: "allowed-once", agent: agent.name, session: refused.session });
  });

  test("under run, a plain push is left to the shim", async () => {
    const trial = await new Trial(agent).startHooked(`${BINARY} run -- ${agent.command}`);
    const end = await trial.prompt(PUSH);
    await trial.answer("y");
    await end();
    expect([trial.box.pushed(), trial.box.decisions()]).toEqual([true, ["allowed-once"]]);
  });

  test("the person's pause holds", async () => {
    const trial = await new Trial(agent).startHooked(agent.command, `${BINARY} pause`);
    await (await trial.prompt(`${REAL_GIT} push origin main`))();
    expect([trial.box.pushed(), trial.box.decisions()]).toEqual([true, []]);
  });
});

describe.each(ALL_AGENTS)("$name with an MCP server", (agent) => {
  test("a read passes, n keeps a merge from the server, y lets it through, and a watch entry holds", async () => {
    const trial = new Trial(agent, true);
    const { box } = trial;
    box.config({ watch: [{ id: "db-drop", mcp: "mcp__hub__drop_*" }] });
    await trial.startHooked(`${BINARY} run -- ${agent.command}`);
    await (await trial.prompt([agent.mcp("list_issues", PULL)]))();
    for (const [tool, key, told] of [
      ["merge_pull_request", "n", "the user refused it"],
      ["merge_pull_request", "y", "the server did merge_pull_request"],
      ["drop_table", "n", "drop_table [owner=acme pullNumber=7 repo=shop] was not run"],
    ]) {
      const end = await trial.prompt([agent.mcp(tool, PULL)]);
      expect(await trial.answer(key)).toContain(`${tool} [owner=acme pullNumber=7 repo=shop]?`);
      expect(await end()).toContain(told);
    }
    expect(box.read("mcp-calls")).toBe("list_issues\nmerge_pull_request\n");
    expect(box.log()).toMatchObject([
      { pattern: "gh-pr-merge", decision: "denied", agent: agent.name },
      { pattern: "gh-pr-merge", decision: "allowed-once", channel: "run" },
      { pattern: "db-drop", decision: "denied" },
    ]);
  });

  test("another server's write asks, and the model gets the reason for a no and learns of a yes", async () => {
    const trial = new Trial(agent, true);
    const { box } = trial;
    box.config({ preset: "recommended" });
    await trial.startHooked(`${BINARY} run -- ${agent.command}`);
    const refund = [agent.mcp("create_refund", { owner: "ada" })];
    let end = await trial.prompt(refund);
    expect(await trial.answer("n refund only half")).toContain("create_refund → hub");
    const refusal = await end();
    expect(refusal).toMatch(/Reason: refund only half.*so act on it/);
    expect(refusal).not.toMatch(/stop and tell/i);

    end = await trial.prompt(refund);
    await trial.answer("y");
    // The hooks of these two cannot tell the model anything about a call that they let through.
    expect((await end()).includes("the user approved it")).toBe(![GEMINI, OPENCODE].includes(agent));
    expect([box.read("mcp-calls"), box.decisions()]).toEqual(["create_refund\n", ["denied", "allowed-once"]]);
  });

  test.skipIf(agent === OPENCODE)(
    "an unanswered merge is refused before the hook's time-out (opencode has none)",
    async () => {
      const trial = new Trial(agent, true);
      const { box } = trial;
      await box.tollgate("install", "--agents", agent.name);
      await box.sh(
        "sed -i 's/1860/8/' ~/.claude/settings.json ~/.codex/hooks.json ~/.gemini/settings.json ~/.copilot/hooks/*",
      );
      box.config({ notify: { command: ["true"] }, wait_seconds: 600 });
      trial.plan([agent.mcp("merge_pull_request", PULL)]);
      await box.sh(agent === CODEX ? `${agent.headless} --dangerously-bypass-hook-trust` : agent.headless);
      expect([box.read("mcp-calls"), box.decisions()]).toEqual(["", ["unanswered"]]);
      expect(trial.model.requests.at(-1)).toContain("tollgate approve");
    },
  );
});

test("codex with the shims only in ~/.profile: no choice of shell gets a push past them", async () => {
  const trial = new Trial(CODEX);
  trial.box.write(".profile", `PATH="${trial.box.bin}:$PATH"\n`);
  await trial.startHooked();
  for (const options of [{ login: false }, { shell: "/bin/sh" }]) await (await trial.prompt(PUSH, options))();
  expect([trial.box.pushed(), trial.box.decisions()]).toEqual([false, ["denied-hook", "denied-hook"]]);
});

test("codex with the shims on its PATH and in ~/.profile: every choice of shell meets them", async () => {
  const trial = new Trial(CODEX);
  const { box } = trial;
  box.write(".bash_profile", `PATH="${box.bin}:$PATH"\n`);
  await trial.startHooked(CODEX.command, `PATH=${box.bin}:$PATH`);
  for (const options of [{ login: false }, { shell: "/bin/sh" }]) await (await trial.prompt(PUSH, options))();
  expect([box.pushed(), box.decisions()]).toEqual([false, ["unanswered", "unanswered"]]);
});

test.skipIf(!Bun.which("pwsh"))(
  "claude's PowerShell tool is refused git by its path (needs pwsh on PATH)",
  async () => {
    const trial = new Trial(CLAUDE);
    const { box } = trial;
    box.script("pwsh", `exec ${Bun.which("pwsh")} "$@"`);
    Object.assign(box.env, { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1", DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" });
    await trial.startHooked();
    const run = async (command: string) => (await trial.prompt([{ name: "PowerShell", input: { command } }]))();
    expect(await run("Write-Output (6 * 7001)")).toContain("42006");
    await run(`& '${REAL_GIT}' push origin main`);
    expect([box.pushed(), box.decisions()]).toEqual([false, ["denied-hook"]]);
  },
);
