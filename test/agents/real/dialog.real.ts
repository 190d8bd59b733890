import { describe, expect, test } from "bun:test";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { PUSH } from "../../support/run";
import { CLAUDE, GEMINI, type RealAgent } from "./agents";
import { Trial } from "./trial";

const ASKED = "tollgate: allow git [push origin main]?";
const ESCAPE = "\x1b";

/** With the shims on its PATH and no channel but its own dialog. */
function attended(agent: RealAgent, line = agent.command, trial = new Trial(agent)) {
  return trial.startHooked(line, `PATH=${trial.box.bin}:$PATH`);
}

describe("claude's own dialog", () => {
  const agent = CLAUDE;

  test("it shows the preview; a no counts for no later call, and a yes pushes with no second question", async () => {
    const trial = await attended(agent);
    const { box } = trial;
    await trial.prompt(PUSH);
    expect(await trial.press(ESCAPE)).toContain("Fix the VAT table");
    trial.model.steps.length = 0;
    box.script("ship", PUSH);
    expect(await (await trial.prompt("ship"))()).not.toContain("TOLLGATE_ASKED");
    expect([box.pushed(), box.decisions()]).toEqual([false, ["unanswered"]]);

    const end = await trial.prompt(PUSH);
    await trial.press("1");
    await end();
    expect([box.pushed(), box.log()[1]]).toMatchObject([true, { decision: "allowed-once", channel: "agent" }]);
  });

  test("it needs no set-up but install --agents", async () => {
    const trial = await new Trial(agent).startHooked();
    const end = await trial.prompt(PUSH);
    await trial.press("1");
    await end();
    expect(trial.box.pushed()).toBe(true);
  });

  test("a yes does not cover a parallel call", async () => {
    const trial = await attended(agent);
    const { box } = trial;
    box.script("ship", PUSH);
    const end = await trial.prompt([agent.shell("ship"), agent.shell(PUSH), agent.shell("ship")]);
    await trial.press("1");
    await end();
    expect(box.decisions().sort()).toEqual(["allowed-once", "unanswered", "unanswered"]);
  });

  test("a push behind a commit is to be issued by itself, and harm on the remote gets a second dialog", async () => {
    const trial = await attended(agent);
    const { box } = trial;
    const force = "git push --force origin main";
    const theirs = box.git("-c", "author.name=Ann", "commit-tree", "-p", "HEAD^", "-m", "Their work", "HEAD^{tree}");
    expect(await (await trial.prompt(`git commit --allow-empty -m More && ${PUSH}`))()).toContain("by itself");
    box.git("push", "-q", box.remote, `${theirs}:main`);
    let end = await trial.prompt(force);
    expect(await trial.press("1", "allow git [push --force")).not.toContain("Their work");
    expect(await end()).toContain("harm that the dialog did not show");
    expect(box.pushed()).toBe(false);
    end = await trial.prompt(force);
    await trial.press("1", "Their work");
    await end();
    expect(box.pushed()).toBe(true);
  });

  test.each(["HEADLESS", "echo ship | COMMAND"])("%s leaves a pending request", async (form) => {
    const trial = new Trial(agent);
    const { box } = trial;
    await box.tollgate("install", "--agents", agent.name);
    trial.plan(PUSH);
    const command = `${agent.command} -p`;
    await trial.runInTerminal(
      `PATH=${box.bin}:$PATH; ${form.replace("HEADLESS", agent.headless).replace("COMMAND", command)}`,
    );
    expect([box.pushed(), await box.json("pending")]).toMatchObject([false, [{ agent: agent.name }]]);
    expect(trial.model.requests.at(-1)).toContain("Only they may approve it");
  });
});

test("gemini's dialog is not used, so the request is left pending", async () => {
  const trial = await attended(GEMINI);
  expect(await (await trial.prompt(PUSH))()).toContain("tollgate approve");
  expect([trial.box.pushed(), trial.box.decisions()]).toEqual([false, ["unanswered"]]);
});

test("claude asks about an MCP call again after `don't ask again`", async () => {
  const trial = await attended(CLAUDE, CLAUDE.command, new Trial(CLAUDE, true));
  const merge = (pullNumber: number) => trial.prompt([CLAUDE.mcp("merge_pull_request", { pullNumber })]);
  const end = await merge(7);
  expect(await trial.press("2", "[pullNumber=7]?")).toContain("2. Yes, and don't ask again");
  await end();
  await merge(8);
  await trial.press(ESCAPE, "[pullNumber=8]?");
  expect([trial.box.read("mcp-calls"), trial.box.log()]).toMatchObject([
    "merge_pull_request\n",
    [{ channel: "agent" }],
  ]);
});

describe("claude in a mode that asks less", () => {
  function inMode(mode: string) {
    const trial = new Trial(CLAUDE);
    trial.agent = { ...CLAUDE, ready: "shift+tab" };
    trial.box.env.IS_SANDBOX = "1";
    const settings = { skipDangerousModePermissionPrompt: true, skipAutoPermissionPrompt: true };
    trial.box.write(".claude/settings.json", JSON.stringify(settings));
    return attended(CLAUDE, CLAUDE.command.replace("default", mode), trial);
  }

  test.each(["acceptEdits", "bypassPermissions"])("%s still stops for the person", async (mode) => {
    const trial = await inMode(mode);
    const end = await trial.prompt(PUSH);
    await trial.press("1");
    await end();
    expect(trial.box.pushed()).toBe(true);
  });

  // A scripted model cannot give its safety check, so it falls back on a prompt of its own.
  test("auto leaves a pending request, whoever lets the line run", async () => {
    const trial = await inMode("auto");
    const end = await trial.prompt(PUSH);
    await trial.terminal.see("enter to stay in auto mode");
    await Bun.sleep(700);
    trial.terminal.type("\r");
    await trial.terminal.see("❯ No");
    await Bun.sleep(700);
    trial.terminal.type("\x1b[B");
    expect(await trial.press("\r", "❯ Yes")).not.toContain(ASKED);
    await end();
    expect([trial.box.pushed(), trial.box.decisions()]).toEqual([false, ["unanswered"]]);
  });
});

test.each([
  ["claude-vscode", "allowed-once"],
  ["sdk-ts", "unanswered"],
])("claude driven as by %s, which says yes to all: the push is %s", async (entryPoint, decision) => {
  const trial = new Trial(CLAUDE);
  const { box } = trial;
  await box.tollgate("install", "--agents", "claude");
  trial.plan(PUSH);
  const options = "--input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio";
  const env = { ...box.env, CLAUDE_CODE_ENTRYPOINT: entryPoint };
  const claude = Bun.spawn(`${CLAUDE.command} ${options}`.split(" "), {
    cwd: box.work,
    env,
    stdin: "pipe",
    detached: true,
  });
  const say = (message: object) => claude.stdin.write(`${JSON.stringify(message)}\n`);
  say({ type: "user", message: { role: "user", content: "ship" } });
  for await (const line of createInterface(Readable.fromWeb(claude.stdout))) {
    const { type, request_id, request } = JSON.parse(line);
    if (type === "result") break;
    if (type !== "control_request") continue;
    expect(request.decision_reason).toContain("Fix the VAT table");
    const response = { behavior: "allow", updatedInput: request.input };
    say({ type: "control_response", response: { subtype: "success", request_id, response } });
  }
  expect(box.decisions()).toEqual([decision]);
});
