import { describe, expect, test } from "bun:test";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installed, type Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const WATCH = [
  { id: "lfs", tool: "git", command: ["lfs", "push"] },
  { id: "tagging", tool: "npm", command: ["dist-tag", "add"] },
  { id: "forking", tool: "gh", command: ["repo", "fork"] },
  { id: "release", tool: "make", command: ["release"] },
];
const GOOD = JSON.stringify({
  watch: WATCH,
  rules: [
    { pattern: "docker-push", action: "deny" },
    { pattern: "gh-secret", action: "deny" },
  ],
});
const WATCHED = [
  "git lfs push",
  "npm dist-tag add a b",
  "gh repo fork",
  "make release",
  "docker push a",
  "gh secret set A",
];
const ORDINARY = ["git status", "git lfs pull", "npm dist-tag ls", "gh repo view"];

async function withTools() {
  const box = await installed();
  for (const tool of ["git-lfs", "npm", "gh", "make", "docker"]) box.script(tool, "");
  return box;
}

const codes = (box: Sandbox, lines: string[]) => Promise.all(lines.map(async (line) => (await box.sh(line)).code));

describe("what the config watched", () => {
  test.each([
    ["loses a comma", (file, box) => box.write(file, GOOD.replace(",", ""))],
    ["gains a mistyped key", (file, box) => box.write(file, GOOD.replace('"watch"', '"wacth"'))],
    ["is overwritten", (file, box) => box.write(file, "<<<<<<< HEAD")],
    ["cannot be read", (file) => mkdirSync(file)],
    ["is a link to nothing", (file) => symlinkSync("gone.json", file)],
  ])("is refused once it %s, and ordinary commands still run", async (_, spoil) => {
    const box = await withTools();
    const file = box.write(".tollgate/config.json", GOOD);
    await box.install();
    rmSync(file);
    spoil(file, box);
    expect(await codes(box, WATCHED)).toEqual(WATCHED.map(() => 78));
    expect(await codes(box, ORDINARY)).toEqual(ORDINARY.map(() => 0));
  });

  test("is refused also where the entry came with the fault, and runs once it is taken out", async () => {
    const box = await withTools();
    box.write(".tollgate/config.json", GOOD.replace(",", ""));
    expect(await codes(box, ["git lfs push", "gh secret set A"])).toEqual([78, 78]);
    box.write(".tollgate/config.json", GOOD);
    expect(await codes(box, ["git lfs push"])).toEqual([75]);
    box.config({});
    expect(await codes(box, ["git lfs push"])).toEqual([0]);
    expect(box.read(".tollgate/watched.json")).not.toContain("lfs");
  });

  test("an emptied config is {}, with a warning from watched commands and doctor", async () => {
    const box = await withTools();
    box.write(".tollgate/config.json", "\n");
    expect(await box.sh("git push")).toMatchObject({
      code: 75,
      err: expect.stringMatching(/warning: .*config.json is empty/),
    });
    expect((await box.sh("git status")).err).toBe("");
    expect((await box.json("doctor")).findings).toContainEqual(
      expect.objectContaining({ level: "warning", message: expect.stringContaining("is empty") }),
    );
  });
});

describe("a project's file", () => {
  test("has a watchlist that applies after trust, which links its tools", async () => {
    const box = await withTools();
    const file = box.write("work/.tollgate.json", JSON.stringify({ watch: WATCH }));
    const lines = ["make release", "git lfs push"];
    expect(await codes(box, lines)).toEqual([0, 0]);
    for (const name of ["status", "doctor"])
      expect((await box.sh(`tollgate ${name} 2>&1`)).out).toMatch(/lists tools to watch.*\n.*tollgate trust/);
    const terminal = new Terminal(box);
    const end = terminal.enter("tollgate trust");
    await terminal.see("watch `make release` as release");
    await terminal.see("Type yes");
    terminal.type("yes\r");
    expect(await end()).toBe(0);
    expect(await codes(box, [...lines, "make build", "cd /; make release"])).toEqual([75, 75, 0, 0]);
    box.write(file, "{");
    expect(await codes(box, lines)).toEqual([78, 78]);
    await box.tollgate("untrust");
    expect(await codes(box, lines)).toEqual([0, 0]);
  });

  test("may name a pattern that only a teammate has, and doctor says so", async () => {
    const box = await withTools();
    box.write("work/.tollgate.json", '{"rules": [{"pattern": "their-deploy", "action": "deny"}]}');
    expect(await codes(box, ["git push"])).toEqual([75]);
    expect((await box.tollgate("doctor")).out).toMatch(/their-deploy.*matches nothing/);
  });

  test("that is a link to nothing closes the gate", async () => {
    const box = await withTools();
    symlinkSync("gone.json", join(box.work, ".tollgate.json"));
    expect(await box.sh("git push")).toMatchObject({ code: 78, err: expect.stringMatching(/link to nothing/) });
  });
});

describe("what a trusted project watched", () => {
  async function trustedProject() {
    const box = await withTools();
    box.write("work/.tollgate.json", GOOD);
    const terminal = new Terminal(box);
    const end = terminal.enter("tollgate trust");
    await terminal.see("Type yes");
    terminal.type("yes\r");
    await end();
    return box;
  }

  test("is still asked about once its file is moved away, until a person withdraws the trust", async () => {
    const box = await trustedProject();
    await box.sh("mv .tollgate.json moved.json");
    expect(await codes(box, WATCHED)).toEqual(WATCHED.map(() => 75));
    await box.tollgate("untrust");
    expect(await codes(box, WATCHED)).toEqual(WATCHED.map(() => 0));
  });

  test("cannot be dropped by an agent alone", async () => {
    const box = await trustedProject();
    const { code, err } = await box.sh("GEMINI_CLI=1 tollgate untrust");
    expect([code, err]).toEqual([1, expect.stringContaining("tollgate approve")]);
    expect(await codes(box, ["make release"])).toEqual([75]);
  });
});
