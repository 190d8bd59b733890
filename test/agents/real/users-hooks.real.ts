/** The patterns that apply only inside an agent are for the model's commands, not for the user's hooks or status line. */
import { expect, test } from "bun:test";
import { BINARY, type Sandbox, until } from "../../support/sandbox";
import { addSettings, CLAUDE, CODEX, COPILOT, GEMINI } from "./agents";
import { Trial } from "./trial";

const handler = (command: string) => ({ type: "command", command });
const group = (command: string) => [{ hooks: [handler(command)] }];

/** Each has the agent run `report hook` after a turn, and `report status` as its status line or notification. */
const SETTINGS: Record<string, (box: Sandbox, report: string) => string[]> = {
  claude(box, report) {
    const settings = { hooks: { Stop: group(`${report} hook`) }, statusLine: handler(`${report} status`) };
    addSettings(box, ".claude/settings.json", settings);
    return ["hook", "status"];
  },
  codex(box, report) {
    addSettings(box, ".codex/hooks.json", { hooks: { Stop: group(`${report} hook`) } });
    box.write(".codex/config.toml", `notify = ["${report}", "status"]\n${box.read(".codex/config.toml")}`);
    return ["hook", "status"];
  },
  gemini(box, report) {
    addSettings(box, ".gemini/settings.json", { hooks: { AfterAgent: group(`${report} hook`) } });
    return ["hook"];
  },
  copilot(box, report) {
    addSettings(box, ".copilot/hooks/own.json", { version: 1, hooks: { agentStop: [handler(`${report} hook`)] } });
    addSettings(box, ".copilot/settings.json", { statusLine: handler(`${report} status`) });
    return ["hook", "status"];
  },
};

// A status line takes the place of Claude Code's usual hint.
test.each([{ ...CLAUDE, ready: "❯" }, CODEX, GEMINI, COPILOT])(
  "$name: a write with curl from the user's hook or status line passes, and the model's is asked about",
  async (agent) => {
    const trial = new Trial(agent);
    const { box } = trial;
    box.config({ preset: "recommended" });
    box.script("curl", 'echo "$*" >> ~/posted');
    const report = box.script("report", `${box.bin}/curl -X PUT "https://web.acme.test/$1"`);
    const sources = SETTINGS[agent.name](box, report);
    await trial.startHooked(`${BINARY} run -- ${agent.command}`);
    const end = await trial.prompt(`${report} model`);
    expect(await trial.answer("n")).toContain("curl [-X PUT https://web.acme.test/model]");
    await end();
    await until(() => sources.every((source) => box.read("posted").includes(source)));
    expect(box.read("posted")).not.toContain("model");
    expect(box.decisions()).toEqual(["denied"]);
  },
);
