import { expect, test } from "bun:test";
import { installed, Sandbox } from "../support/sandbox";
import { pendingId } from "../support/waiting";

const AGENT = { env: { CLAUDE_CODE_SESSION_ID: "night" } };
const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();

function entry(id: string, target: string, more: object = {}, harms: object[] = []) {
  const what = { binary: "kubectl", args: ["apply", id], pattern: "kubectl-write", decision: "allowed-rule" };
  const operations = [{ pattern: "kubectl-write", target, harms }];
  return `${JSON.stringify({ ...what, id, time: hoursAgo(1), cwd: "/src/shop", agent: "codex", operations, ...more })}\n`;
}

async function withYeses(count: number) {
  const box = await installed();
  for (let round = 0; round < count; round++) {
    box.commit(`Round ${round}`);
    await box.sh("git push", AGENT);
    await box.tollgate("approve", await pendingId(box));
    await box.sh("git push", AGENT);
  }
  return box;
}

test("a night's work is shown with commands that work", async () => {
  const box = await withYeses(3);
  await box.sh("git push origin main:refused", AGENT);
  await box.tollgate("deny", await pendingId(box));
  await box.sh("git push origin main:waits", AGENT);

  const { out } = await box.tollgate("summary");
  expect(out).toStartWith("Last 12h: 3 went out, 1 refused, 1 waiting\n~/work\n");
  expect(out).toContain("\n  ~/remote.git: claude ran 3 git-push\n");
  const commandFor = (label: string) => new RegExp(`${label}.* (tollgate \\w+ \\w+)$`, "m").exec(out)?.[1] as string;
  expect((await box.sh(commandFor("refused: git push origin main:refused"))).out).toContain("denied");
  expect((await box.sh(commandFor("waiting: git push origin main:waits"))).out).toContain("Approved");
  expect((await box.sh(`${commandFor("can be undone: ")} --dry-run`)).code).toBe(0);
  expect(out.match(/can be undone/g)).toHaveLength(1);
  expect((await box.sh(commandFor("approved 3 times: git push"))).out).toContain("Added rule 1");
  expect((await box.tollgate("summary")).out).not.toContain("approved");
});

test("a push that lost work and was undone says so, here and in `show`", async () => {
  const box = await installed();
  box.config({ default_action: "allow" });
  box.git("commit", "--allow-empty", "-qm", "Round totals", "--author", "Ada <ada@example.invalid>");
  box.git("push", "-q");
  await box.sh("git push -f origin HEAD^:main && tollgate undo");
  const { out } = await box.tollgate("summary");
  expect(out).toContain("! went out, then undone: discards 1 commit");
  expect(out).toContain("1 undo");
  const [push, undo] = box.log();
  expect((await box.tollgate("show", push.id)).out).toContain(`undone by: ${undo.id}`);
});

test("two yeses suggest no rule, and a push that the remote rejected did not go out", async () => {
  const box = await withYeses(2);
  box.script(`${box.remote}/hooks/pre-receive`, "exit 1");
  box.config({ rules: [{ pattern: "git-push", branch: "main", action: "allow" }] });
  box.commit("Rejected");
  await box.sh("git push", AGENT);
  box.config({});
  const { totals, repositories } = await box.json("summary");
  expect(totals).toEqual({ went_out: 2, harmful: 0, refused: 1, waiting: 0 });
  expect(repositories).toMatchObject([
    { repository: box.work, targets: [{ repeated: [], refused: [{ outcome: "failed", agent: "claude" }] }] },
  ]);
});

test("a busy night fits 80×24, shows harm that went out first, and counts the rest", async () => {
  const box = new Sandbox();
  const harm = [{ kind: "destroys", text: `deletes the namespace \x1b[2J${"日本".repeat(60)}` }];
  const lines = Array.from({ length: 600 }, (_, index) =>
    entry(
      `a${index}`,
      `cluster-${index % 20}`,
      { cwd: `/src/shop${index % 7}`, decision: index % 3 ? "allowed-rule" : "denied" },
      index % 30 ? [] : harm,
    ),
  );
  const oldest = entry("bad", "prod-eu", { cwd: "/src/other", decision: "allowed-once" }, harm);
  box.write(".tollgate/audit.log", oldest + lines.join(""));
  const { out } = await box.tollgate("summary");
  const shown = out.trimEnd().split("\n");
  expect([shown.length <= 23, shown.filter((line) => Bun.stringWidth(line) > 80)]).toEqual([true, []]);
  expect(out).toMatch(/^Last 12h: 401 went out, 200 refused, \d+ waiting; 21 with harm/);
  expect(out).toMatch(/prod-eu: codex ran 1 kubectl-write\n +! went out: deletes the namespace \\x1b.* show bad\n/);
  expect(out).toMatch(/\nNot shown: \d+ with harm, \d+ targets, \d+ refused\n/);
  expect((await box.tollgate("show", "bad")).out).toContain("kubectl-write  → prod-eu\n  ! deletes the namespace");
  expect((await box.tollgate("summary", "--all")).out.match(/tollgate show/g)).toHaveLength(201);
});

test("--since sets the period, and entries of older releases are counted", async () => {
  const box = new Sandbox();
  expect((await box.tollgate("summary")).out).toBe("Last 12h: nothing went out, and nothing waits.\n");
  const old = { binary: "git", args: ["push"], pattern: "git-push", decision: "allowed-once", time: hoursAgo(2) };
  box.write(".tollgate/audit.log", `${entry("a1", "staging", { time: hoursAgo(20) })}${JSON.stringify(old)}\n`);
  expect((await box.tollgate("summary")).out).toContain("target unknown: you ran 1 git-push");
  expect((await box.json("summary")).totals.went_out).toBe(1);
  expect((await box.json("summary", "--since", "2d")).totals.went_out).toBe(2);
  expect((await box.tollgate("summary", "--since", "soon")).code).toBe(2);
});

test("the test push of setup is left out", async () => {
  const box = new Sandbox();
  box.write(".tollgate/audit.log", entry("a1", "remote.git", { cwd: `${box.home}/test-c4ioTp/shop` }));
  expect((await box.json("summary")).repositories).toEqual([]);
});
