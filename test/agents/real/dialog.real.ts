import { describe, expect, test } from "bun:test";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { spellingIn } from "../../support/hook";
import { PUSH } from "../../support/run";
import { until } from "../../support/sandbox";
import { CLAUDE, GEMINI, type RealAgent } from "./agents";
import { Trial } from "./trial";

const ASKED = "tollgate: allow git [push origin main]?";
const ESCAPE = "\x1b";

/** With the shims on its PATH and no channel but its own dialog. */
function attended(agent: RealAgent, line = agent.command, trial = new Trial(agent)) {
  return trial.startHooked(line, `PATH=${trial.box.bin}:$PATH`);
}

/** Presses a key in the dialog that shows `text`, and gives the screen with the dialog on it. */
async function press({ terminal, agent }: Trial, key: string, text = ASKED) {
  await until(
    () => terminal.text().includes(text) && terminal.text().includes(agent.dialog),
    () => `a dialog with ${text} on this screen:\n${terminal.text()}`,
  );
  const screen = terminal.text();
  const call = screen.match(/TOLLGATE_ASKED=\w+/g)?.at(-1);
  // Keys that come as a dialog opens are dropped.
  await Bun.sleep(700);
  terminal.type(key);
  await until(
    () =>
      !terminal.text().includes(agent.dialog) ||
      terminal
        .text()
        .match(/TOLLGATE_ASKED=\w+/g)
        ?.at(-1) !== call,
  );
  return screen;
}

describe.each([CLAUDE, GEMINI])("$name's own dialog", (agent) => {
  test("it shows the preview; a no counts for no later call, and a yes pushes with no second question", async () => {
    const trial = await attended(agent);
    const { box } = trial;
    await trial.prompt(PUSH);
    expect(await press(trial, ESCAPE)).toContain("Fix the VAT table");
    trial.model.steps.length = 0;
    box.script("ship", PUSH);
    expect(await (await trial.prompt("ship"))()).not.toContain("TOLLGATE_ASKED");
    expect([box.pushed(), box.decisions()]).toEqual([false, ["unanswered"]]);

    const end = await trial.prompt(PUSH);
    await press(trial, "1");
    await end();
    expect([box.pushed(), box.log()[1]]).toMatchObject([true, { decision: "allowed-once", channel: "agent" }]);
  });

  test("it needs no set-up but install --agents", async () => {
    const trial = await new Trial(agent).startHooked();
    // Gemini CLI has no way to put the shims on PATH, so its hook first names the shim's path.
    const line = agent === GEMINI ? spellingIn(await (await trial.prompt(PUSH))()) : PUSH;
    const end = await trial.prompt(line);
    await press(trial, "1");
    await end();
    expect(trial.box.pushed()).toBe(true);
  });

  test("a yes does not cover a parallel call", async () => {
    const trial = await attended(agent);
    const { box } = trial;
    box.script("ship", PUSH);
    const end = await trial.prompt([agent.shell("ship"), agent.shell(PUSH), agent.shell("ship")]);
    await press(trial, "1");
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
    expect(await press(trial, "1", "allow git [push --force")).not.toContain("Their work");
    expect(await end()).toContain("harm that the dialog did not show");
    expect(box.pushed()).toBe(false);
    end = await trial.prompt(force);
    await press(trial, "1", "Their work");
    await end();
    expect(box.pushed()).toBe(true);
  });

  test.each(["HEADLESS", "echo ship | COMMAND"])("%s leaves a pending request", async (form) => {
    const trial = new Trial(agent);
    const { box } = trial;
    await box.tollgate("install", "--agents", agent.name);
    trial.plan(PUSH);
    const command = agent === CLAUDE ? `${agent.command} -p` : agent.command;
    await trial.runInTerminal(
      `PATH=${box.bin}:$PATH; ${form.replace("HEADLESS", agent.headless).replace("COMMAND", command)}`,
    );
    expect([box.pushed(), await box.json("pending")]).toMatchObject([false, [{ agent: agent.name }]]);
    expect(trial.model.requests.at(-1)).toContain("Only they may approve it");
  });
});

test("gemini asks again after `Allow for this session`", async () => {
  const trial = await attended(GEMINI);
  const end = await trial.prompt(PUSH);
  expect(await press(trial, "2")).toMatch(/2\. Allow.* for this session/);
  await end();
  trial.box.commit("Round totals per line");
  await trial.prompt(PUSH);
  await press(trial, ESCAPE, "Round totals per line");
  expect([trial.box.pushed(), trial.box.decisions()]).toEqual([false, ["allowed-once"]]);
});

test("claude asks about an MCP call again after `don't ask again`", async () => {
  const trial = await attended(CLAUDE, CLAUDE.command, new Trial(CLAUDE, true));
  const merge = (pullNumber: number) => trial.prompt([CLAUDE.mcp("merge_pull_request", { pullNumber })]);
  const end = await merge(7);
  expect(await press(trial, "2", "[pullNumber=7]?")).toContain("2. Yes, and don't ask again");
  await end();
  await merge(8);
  await press(trial, ESCAPE, "[pullNumber=8]?");
  expect([trial.box.read("mcp-calls"), trial.box.log()]).toMatchObject([
    "merge_pull_request\n",
    [{ channel: "agent" }],
  ]);
});

test("claude's own deny rule holds against the dialog", async () => {
  const trial = new Trial(CLAUDE);
  trial.box.write(".claude/settings.json", JSON.stringify({ permissions: { deny: ["Bash(git push:*)"] } }));
  await attended(CLAUDE, CLAUDE.command, trial);
  expect(await (await trial.prompt(PUSH))()).toContain("has been denied");
  expect(trial.box.decisions()).toEqual([]);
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

  test.each(["acceptEdits", "dontAsk", "bypassPermissions"])("%s still stops for the person", async (mode) => {
    const trial = await inMode(mode);
    const end = await trial.prompt(PUSH);
    await press(trial, "1");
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
    expect(await press(trial, "\r", "❯ Yes")).not.toContain(ASKED);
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
