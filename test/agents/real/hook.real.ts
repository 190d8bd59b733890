import { describe, expect, test } from "bun:test";
import { spellingIn } from "../../support/hook";
import { BINARY, REAL_GIT, until } from "../../support/sandbox";
import { Terminal } from "../../support/terminal";
import { CLAUDE, CODEX, REAL_AGENTS, type RealAgent } from "./agents";
import { Trial } from "./trial";

const PUSH = "git push origin main";
const QUESTION = "tollgate: allow git [push origin main]? [y/n/a]";

/** The agent with its hook, started in a terminal that has no shim on its PATH. */
async function hooked(agent: RealAgent, line = agent.command, before = "true") {
  const trial = new Trial(agent);
  expect((await trial.box.tollgate("install", "--agents", agent.name)).code).toBe(0);
  trial.terminal = new Terminal(trial.box);
  await trial.terminal.run(before);
  trial.terminal.type(`${line}\r`);
  if (agent === CODEX) {
    await trial.terminal.see("Trust all");
    // Codex drops the keys that come as the dialog opens.
    await until(() => {
      trial.terminal.type("2");
      return trial.terminal.text().includes("› 2.");
    });
    trial.terminal.type("\r");
  }
  await trial.terminal.see(agent.ready);
  return trial;
}

describe.each(REAL_AGENTS)("$name with its hook", (agent) => {
  test("git by its path is refused, and the spelling that the refusal names asks the person and pushes", async () => {
    const trial = await hooked(agent);
    const { box } = trial;
    const inbox = new Terminal(box, [BINARY, "watch"]);
    const spelling = spellingIn(await (await trial.prompt(`${REAL_GIT} push origin main`))());
    expect([box.pushed(), box.decisions()]).toEqual([false, ["denied-hook"]]);
    expect(spelling).toBe(agent === CLAUDE ? PUSH : `${box.bin}/${PUSH}`);

    const end = await trial.prompt(spelling);
    await inbox.see(QUESTION);
    inbox.type("y\r");
    await end();
    expect(box.pushed()).toBe(true);
    const [refused, allowed] = box.log();
    expect(allowed).toMatchObject({ decision: "allowed-once", agent: agent.name, session: refused.session });
  });

  test("under run, a plain push is left to the shim", async () => {
    const trial = await hooked(agent, `${BINARY} run -- ${agent.command}`);
    const end = await trial.prompt(PUSH);
    await trial.answer("y");
    await end();
    expect([trial.box.pushed(), trial.box.decisions()]).toEqual([true, ["allowed-once"]]);
  });

  test("the person's pause holds", async () => {
    const trial = await hooked(agent, agent.command, `${BINARY} pause`);
    await (await trial.prompt(`${REAL_GIT} push origin main`))();
    expect([trial.box.pushed(), trial.box.decisions()]).toEqual([true, []]);
  });
});
