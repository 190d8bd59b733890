import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { refusal } from "../support/hook";
import { BINARY, installed, Sandbox, until } from "../support/sandbox";

const entry = (number: number, more: object = {}) =>
  `${JSON.stringify({ binary: "git", args: ["push", `${number}`], pattern: "git-push", decision: "denied", ...more })}\n`;

async function numbers(box: Sandbox, ...options: string[]) {
  const { out } = await box.tollgate("log", "--json", ...options);
  return out
    .split("\n")
    .filter(Boolean)
    .map((line) => Number(JSON.parse(line).args.at(-1)));
}

async function withWriters(audit: object) {
  const box = await new Sandbox().install();
  box.script("gh", "");
  box.config({ default_action: "allow", audit });
  return box;
}

const range = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

describe("writing", () => {
  test.each([
    ["one file", {}],
    ["many parts", { max_bytes: 2000, keep: 100 }],
  ])("200 shims at once write 200 whole lines into %s", async (_, audit) => {
    const box = await withWriters(audit);
    await box.sh("for n in $(seq 200); do gh pr merge $n & done; wait");
    expect((await numbers(box)).sort((a, b) => a - b)).toEqual(range(200));
    expect((await box.tollgate("status")).out).toContain("log: 200 entries");
  });

  test("a torn last line harms no later one", async () => {
    const box = await withWriters({});
    box.write(".tollgate/audit.log", entry(1) + entry(2).slice(0, 30));
    await box.sh("gh pr merge 3");
    expect(await numbers(box)).toEqual([1, 3]);
    expect((await box.tollgate("log")).err).toContain("skipped 1 damaged line");
    expect((await box.json("status")).audit_entries).toBe(2);
  });

  test("rotation keeps the newest parts", async () => {
    const box = await withWriters({ max_bytes: 1, keep: 2 });
    await box.sh("for n in 1 2 3 4 5; do gh pr merge $n; done");
    expect(await numbers(box)).toEqual([3, 4, 5]);
  });

  test.each([
    ["after the oldest part moved", ["audit.log.3", "audit.log.1", "audit.log"]],
    ["after all parts moved", ["audit.log.3", "audit.log.2", "audit.log"]],
    ["before the new file was made", ["audit.log.3", "audit.log.2", "audit.log.1"]],
  ])("a rotation that was killed %s loses no line", async (_, names) => {
    const box = await withWriters({ max_bytes: 1, keep: 3 });
    for (const [index, name] of names.entries()) box.write(join(box.home, name), entry(index + 1));
    await box.sh("gh pr merge 4");
    expect(await numbers(box)).toEqual([1, 2, 3, 4]);
  });

  test("a log that is linked into another directory is rotated and cleared there", async () => {
    const box = await withWriters({ max_bytes: 1 });
    await box.sh("cd ~/.tollgate; mkdir log; ln -s log/audit.log; for n in 1 2 3; do gh pr merge $n; done");
    expect(await numbers(box)).toEqual([1, 2, 3]);
    await box.sh("tollgate clear-logs --yes; gh pr merge 4");
    expect(readdirSync(join(box.home, "log"))).toEqual(["audit.log"]);
    expect(await numbers(box)).toEqual([4]);
  });

  test("a switch that the hook refuses rotates nothing away under a broken config, and is masked", async () => {
    const box = await withWriters({ max_bytes: 1e9, keep: "many" });
    for (const part of range(8)) box.write(join(box.home, `audit.log.${9 - part}`), entry(part));
    box.write(".tollgate/audit.log", entry(9, { reason: "x".repeat(10_000_000) }));
    expect(await refusal(box, "tollgate off --token=s3cret 10")).toContain("only a person");
    expect(await numbers(box)).toEqual(range(10));
    expect(box.log().at(-1).args).toEqual(["off", "--token=***", "10"]);
  });

  test("a broken config rotates nothing away", async () => {
    const box = await withWriters({ max_bytes: 1, keep: "many" });
    for (const part of range(8)) box.write(join(box.home, `audit.log.${9 - part}`), entry(part));
    await box.sh("gh pr merge 9");
    expect(await numbers(box)).toEqual(range(9));
  });
});

describe("tollgate log", () => {
  test("filters by pattern, decision, age and place", async () => {
    const box = await installed();
    const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
    const lines = [
      entry(1),
      entry(2, { pattern: "git-push-force", time: hoursAgo(50), cwd: `${box.work}/sub` }),
      entry(3, { decision: "allowed-once", time: hoursAgo(3), cwd: `${box.work}2` }),
      entry(4, { decision: "denied-rule", time: hoursAgo(1), cwd: "/", directory: box.work }),
    ];
    box.write(".tollgate/audit.log", lines.join(""));
    expect(await numbers(box, "--pattern", "git-push-*")).toEqual([2]);
    expect(await numbers(box, "--decision", "denied")).toEqual([1, 2]);
    expect(await numbers(box, "--decision", "denied*", "--limit", "2")).toEqual([2, 4]);
    expect(await numbers(box, "--since", "1d")).toEqual([3, 4]);
    expect(await numbers(box, "--since", hoursAgo(2))).toEqual([4]);
    expect(await numbers(box, "--here")).toEqual([2, 4]);
    box.env.TZ = "UTC";
    const midnight = new Date().setUTCHours(0, 0, 0, 0);
    const around = [-1000, 0].map((ms, index) => entry(index, { time: new Date(midnight + ms).toISOString() }));
    box.write(".tollgate/audit.log", around.join(""));
    expect(await numbers(box, "--since", "today")).toEqual([1]);
    for (const bad of ["--since=soon", "--limit=-1", "--decision=maybe"])
      expect((await box.tollgate("log", bad)).code).toBe(2);
  });

  test("shows target and harm and filters by agent and target, also for entries of older releases", async () => {
    const box = new Sandbox();
    const harms = [{ kind: "destroys", text: "deletes the namespace shop" }];
    const lost = [{ ref: "refs/heads/vat", id: "5d5c220", author: "Ada", subject: "Round", yours: false }];
    const lines = [
      entry(1),
      entry(2, { agent: "codex", operations: [{ pattern: "git-push", url: "git@github.com:Acme/shop.git", lost }] }),
      entry(3, { agent: "claude", operations: [{ pattern: "kubectl-delete", target: "prod-eu", harms }] }),
      entry(4, { agent: "claude", operations: [{ pattern: "git-push", target: "github.com/acme/shop", harms: [] }] }),
    ];
    box.write(".tollgate/audit.log", lines.join(""));
    expect(await numbers(box, "--agent", "Claude")).toEqual([3, 4]);
    expect(await numbers(box, "--agent", "none")).toEqual([1]);
    expect(await numbers(box, "--target", "github.com/acme/shop")).toEqual([2, 4]);
    expect(await numbers(box, "--target", "prod*", "--agent", "claude")).toEqual([3]);
    expect((await box.tollgate("log")).out).toMatch(
      /TARGET.*\n.* {3}git push 1\n.*acme\/shop +! git push 2\n.*prod-eu +! git push 3\n.*acme\/shop +git push 4\n$/,
    );
    const narrow = await box.run([BINARY, "log"], { env: { COLUMNS: "80" } });
    expect(narrow.out).toMatch(/\n→ prod-eu\n.*! git push 3\n→ github.com\/acme\/shop\n/);
  });

  test("finds the last entries across parts, blocks and very long lines", async () => {
    const box = new Sandbox();
    const lines = range(12_000).map((number) => entry(number, number === 9000 ? { reason: "é".repeat(400_000) } : {}));
    box.write(".tollgate/audit.log.1", lines.slice(0, 8000).join(""));
    box.write(".tollgate/audit.log", lines.slice(8000).join(""));
    expect(await numbers(box, "--limit", "9001")).toEqual(range(12_000).slice(-9001));
    expect((await box.json("status")).audit_entries).toBe(12_000);
  });

  test("the table opens lines with four keys and keeps their text as text", async () => {
    const box = new Sandbox();
    box.write(".tollgate/audit.log", `\ufeff${entry(1, { args: ["push", "\x1b[2J"] }).replace("\n", "\r\n")}null\n`);
    const { out, err } = await box.tollgate("log");
    expect(out).toMatch(/^TIME .*\n- +denied +git-push +- +git push \\x1b\[2J\n$/);
    expect(err).toContain("1 damaged");
  });

  test("--follow prints each new entry once, across rotations", async () => {
    const box = await withWriters({ max_bytes: 500, keep: 50 });
    await box.sh("gh pr merge 1");
    box.start(["bash", "-c", `exec ${BINARY} log --follow --json > ../followed`]);
    await until(() => box.read("followed"));
    await box.sh("for n in $(seq 2 20); do gh pr merge $n; done");
    await until(() => box.read("followed").includes('"20"]'));
    expect(
      box
        .read("followed")
        .match(/\d+(?="\])/g)
        ?.map(Number),
    ).toEqual(range(20));
  });
});

test("clear-logs asks first, and deletes the log with its parts and nothing else", async () => {
  const box = await new Sandbox().install();
  for (const name of ["audit.log", "audit.log.1", "audit.log.backup"]) box.write(join(box.home, name), entry(1));
  const logs = () =>
    readdirSync(box.home)
      .filter((name) => /^(audit|config\.json)/.test(name))
      .sort();
  expect((await box.tollgate("clear-logs", "--dry-run")).out).toContain("2 entries in 2 files");
  expect(await box.tollgate("clear-logs")).toMatchObject({ code: 1, err: expect.stringContaining("--yes") });
  expect(logs()).toHaveLength(4);
  expect((await box.tollgate("clear-logs", "--yes")).code).toBe(0);
  expect(logs()).toEqual(["audit.log.backup", "config.json"]);
});
