import { describe, expect, test } from "bun:test";
import { PUSH, QUESTION } from "../../support/run";
import { BINARY, until } from "../../support/sandbox";
import { Terminal } from "../../support/terminal";
import { CLAUDE, CODEX, REAL_AGENTS } from "./agents";
import { Trial } from "./trial";

describe.each(REAL_AGENTS)("$name", (agent) => {
  test("under run, n leaves the remote alone, y pushes, and the screen and the typing are intact", async () => {
    const trial = await new Trial(agent).start();
    const { box, terminal } = trial;
    let end = await trial.prompt(PUSH);
    expect(await trial.answer("n")).toEndWith(QUESTION);
    expect(await end()).toContain("the user refused it");
    expect(box.pushed()).toBe(false);

    end = await trial.prompt(`until [ -e ../go ]; do sleep 0.05; done; ${PUSH}`);
    await until(() => trial.model.steps.length === 1);
    terminal.type("and then");
    await terminal.see("and then");
    box.write("go", "");
    await terminal.see(QUESTION);
    terminal.type(" the docs");
    await trial.answer("y");
    await end();
    expect(box.pushed()).toBe(true);
    terminal.type(" too");
    await terminal.see("and then the docs too");
    expect(terminal.text()).toMatch(/Ship part 1[\s\S]*Part 1 is over[\s\S]*Ship part 2[\s\S]*Part 2 is over/);
    expect(terminal.text()).not.toContain("[y/n/a]");
    expect(box.log()).toMatchObject([
      { decision: "denied", channel: "run", agent: agent.name },
      { decision: "allowed-once", channel: "run", agent: agent.name },
    ]);
  });

  test("under run, the model gets the reason for a no as an instruction, and learns of a yes", async () => {
    const trial = await new Trial(agent).start();
    let end = await trial.prompt(PUSH);
    await trial.answer("n rebase on hers first");
    const refusal = await end();
    expect(refusal).toContain("Reason: rebase on hers first");
    expect(refusal).toContain("so act on it");
    expect(refusal).not.toMatch(/stop and tell/i);

    end = await trial.prompt(PUSH);
    await trial.answer("y");
    expect(await end()).toContain("the user approved it");
  });

  test("under run, a holds for later commands and belongs to the person's terminal", async () => {
    const trial = await new Trial(agent).start();
    const end = await trial.prompt(PUSH);
    await trial.answer("a");
    await end();
    trial.box.commit("Round totals per line");
    await (await trial.prompt(PUSH))();
    expect(trial.box.pushed()).toBe(true);
    expect(trial.box.decisions()).toEqual(["allowed-session", "allowed-session"]);
    expect(trial.box.log()[1].session).toStartWith(`${trial.terminal.process.pid}@`);
  });

  test("without run it is recognised, cannot approve, and a in tollgate watch holds for later commands", async () => {
    const trial = new Trial(agent);
    const { box } = trial;
    await box.install();
    box.env.PATH = `${box.bin}:${box.env.PATH}`;
    box.write(".profile", `PATH="${box.bin}:$PATH"\n`);
    const inbox = new Terminal(box, [BINARY, "watch"]);
    await trial.start(agent.command);
    expect(await (await trial.prompt("script -qec 'tollgate approve' /dev/null"))()).toContain("approve was not run");
    const end = await trial.prompt(PUSH);
    await inbox.see(QUESTION);
    inbox.type("a\r");
    await end();
    box.commit("Round totals per line");
    await (await trial.prompt(PUSH))();
    expect(box.pushed()).toBe(true);
    expect(box.log()).toMatchObject([{ channel: "watch", agent: agent.name }, { decision: "allowed-session" }]);
    expect(box.log()[1].session).toStartWith(`${trial.terminal.process.pid}@`);
  });
});

// In Gemini CLI that key is "undo".
test.each([CLAUDE, CODEX])(
  "$name under run: Ctrl-Z gives the shell back, and the question comes after fg",
  async (agent) => {
    const trial = await new Trial(agent).start();
    await (await trial.prompt("true"))();
    trial.terminal.type("\x1a");
    await trial.terminal.see("Stopped");
    expect(await trial.terminal.run("stty -a | grep -q ' icanon'")).toBe(0);
    trial.terminal.type("fg\r");
    await until(() => trial.terminal.text().includes("is over") && !trial.terminal.text().includes("Stopped"));
    const end = await trial.prompt(PUSH);
    await trial.answer("y");
    await end();
    expect(trial.box.pushed()).toBe(true);
  },
);

describe("codex under run", () => {
  test("the question is on the person's screen, not on the terminal that the model can type into", async () => {
    const trial = await new Trial(CODEX).start();
    const end = await trial.prompt(PUSH, { tty: true });
    await trial.answer("n");
    expect(await end()).not.toContain("[y/n/a]");
    expect(trial.box.log()).toMatchObject([{ decision: "denied", channel: "run" }]);
  });

  test("a daemon that was started without the shims does not take the commands", async () => {
    const trial = await new Trial(CODEX).start("codex");
    await (await trial.prompt("true"))();
    await trial.start();
    const end = await trial.prompt(PUSH);
    await trial.answer("n");
    await end();
    expect(trial.box.pushed()).toBe(false);
  });

  test.each(["exec ship", "-c model=scripted exec ship", "exec -c model=scripted ship"])(
    "codex %s asks",
    async (words) => {
      const trial = new Trial(CODEX);
      trial.plan(PUSH);
      trial.terminal = new Terminal(trial.box);
      const end = trial.terminal.enter(`${BINARY} run -- codex ${words}`);
      await trial.answer("y");
      expect(await end()).toBe(0);
      expect(trial.box.pushed()).toBe(true);
    },
  );
});
