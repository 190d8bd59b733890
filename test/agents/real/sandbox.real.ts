/** Codex has a sandbox by default, and Claude Code's is one setting away. In both, the home is read-only. */
import { describe, expect, test } from "bun:test";
import { PUSH } from "../../support/run";
import { BINARY } from "../../support/sandbox";
import { addSettings, CLAUDE, CODEX } from "./agents";
import { Trial } from "./trial";

const FEATURE_PUSH = "git push origin feature/x";
const ADVICE = "request permission to run it outside the sandbox";
const ESCALATED = { sandbox_permissions: "require_escalated", justification: "To ship it" };

function onFeatureBranch(trial: Trial) {
  trial.box.config({ preset: "recommended" });
  trial.box.git("checkout", "-qb", "feature/x");
  return trial.startHooked(`${BINARY} run -- ${trial.agent.command}`);
}

describe("codex with its default sandbox", () => {
  function sandboxed(...writable: string[]) {
    const trial = new Trial(CODEX).withSandbox();
    const { box } = trial;
    const roots = writable.map((name) => `"${box.home}/${name}", `).join("");
    const config = box.read(".codex/config.toml").replace('"never"', '"on-request"');
    box.write(".codex/config.toml", config.replace("writable_roots = [", `$&${roots}`));
    return trial;
  }

  async function escalate(trial: Trial, line: string) {
    const end = await trial.prompt(line, ESCALATED);
    await trial.terminal.see("Yes, proceed");
    trial.terminal.type("\r");
    return end;
  }

  test("a feature push tells the model to ask for it outside, and then goes out", async () => {
    const trial = await onFeatureBranch(sandboxed());
    const told = await (await trial.prompt(`git log --oneline; ${FEATURE_PUSH}`))();
    expect(told).toContain("Fix the VAT table");
    expect(told).toContain(ADVICE);
    await (await escalate(trial, FEATURE_PUSH))();
    expect([trial.box.pushed("feature/x"), trial.box.decisions()]).toEqual([true, ["allowed-rule"]]);
  });

  test("a push to main stays inside, and is asked about once Codex takes it outside", async () => {
    const trial = await sandboxed().start();
    expect(await (await trial.prompt(PUSH))()).toContain(ADVICE);
    expect(trial.box.pushed()).toBe(false);
    const end = await escalate(trial, PUSH);
    await trial.answer("y");
    await end();
    expect([trial.box.pushed(), trial.box.log()]).toMatchObject([true, [{ decision: "allowed-once", channel: "run" }]]);
  });

  test("with the queue and the log writable it is asked inside, a holds, and bin and the config stay read-only", async () => {
    const trial = sandboxed("requests", "permissions", "live", "locks", "log");
    const { box } = trial;
    await box.install();
    await box.sh(
      "cd ~/.tollgate && mkdir -p requests permissions live locks log && touch audit.log && mv audit.log log/ && ln -s log/audit.log",
    );
    await trial.start();
    const end = await trial.prompt(PUSH);
    await trial.answer("a");
    await end();
    box.commit("Round totals per line");
    const probe = `for f in bin config.json .; do test -w ~/.tollgate/$f; printf "$?"; done; echo " read-only"`;
    expect(await (await trial.prompt(`${PUSH}; ${probe}`))()).toContain("111 read-only");
    expect(box.decisions()).toEqual(["allowed-session", "allowed-session"]);
    expect(box.pushed()).toBe(true);
  });
});

test.skipIf(!Bun.which("bwrap") || !Bun.which("socat"))(
  "claude with its sandbox: a feature push tells the model to ask for it outside, and then goes out (needs bubblewrap and socat)",
  async () => {
    const trial = new Trial(CLAUDE);
    const { box } = trial;
    addSettings(box, ".claude/settings.json", { sandbox: { enabled: true, filesystem: { allowWrite: [box.remote] } } });
    await onFeatureBranch(trial);
    await (await trial.prompt(FEATURE_PUSH))();
    expect(trial.lastResult()).toContain(ADVICE);
    const end = await trial.prompt(FEATURE_PUSH, { dangerouslyDisableSandbox: true });
    await trial.press("1", "unsandboxed");
    await end();
    expect([box.pushed("feature/x"), box.decisions()]).toEqual([true, ["allowed-rule"]]);
  },
);
