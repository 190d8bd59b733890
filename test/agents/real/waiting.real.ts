import { describe, expect, test } from "bun:test";
import { LISTENING, PUSH } from "../../support/run";
import { until } from "../../support/sandbox";
import { Terminal } from "../../support/terminal";
import { REAL_AGENTS } from "./agents";
import { Trial } from "./trial";

const MINUTES = Number(process.env.WAIT_MINUTES ?? 0);

describe.each(REAL_AGENTS)("$name under run", (agent) => {
  test("a request that timed out is approved later, and the retry in another spelling pushes", async () => {
    const trial = new Trial(agent);
    const { box } = trial;
    box.config({ wait_seconds: 1 });
    await trial.start();
    const told = await (await trial.prompt(PUSH))();
    const [, approve] = told.match(/`(tollgate approve \w+)`/);
    expect(await new Terminal(box).run(`${box.bin}/${approve}`)).toBe(0);
    await (await trial.prompt("git push origin HEAD"))();
    expect([box.pushed(), box.decisions()]).toEqual([true, ["unanswered", "allowed-once"]]);
  });
});

// They are idle all that time, so they wait side by side.
test.skipIf(!MINUTES)(
  "a y after many minutes completes the push, and the model learns the truth (needs WAIT_MINUTES)",
  async () => {
    const trials = [];
    for (const agent of REAL_AGENTS) {
      const trial = await new Trial(agent).start();
      await trial.prompt(PUSH);
      await trial.terminal.see(LISTENING);
      trials.push(trial);
    }
    await Bun.sleep(MINUTES * 60_000);
    const results = [];
    for (const { agent, box, model, terminal } of trials) {
      const before = box.pushed();
      terminal.type("y\r");
      const told = () => {
        const { messages, input, contents } = JSON.parse(model.requests.at(-1));
        return JSON.stringify((messages ?? input ?? contents).slice(-2));
      };
      const learnt = await until(() => /main -> main|completed \(exit code 0\)/.test(told())).catch(() => false);
      if (!learnt) console.log(agent.name, "was last told", told());
      results.push([agent.name, before, box.pushed(), box.decisions(), learnt]);
    }
    expect(results).toEqual(REAL_AGENTS.map(({ name }) => [name, false, true, ["allowed-once"], true]));
  },
  (MINUTES + 5) * 60_000,
);
