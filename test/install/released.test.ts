/** What people have from earlier releases goes on working. */
import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PAYLOADS, withoutShims } from "../support/hook";
import { homeOfVersion020, releasedHome } from "../support/released";
import { PUSH } from "../support/run";
import { BINARY, REAL_GIT, type Sandbox, SYSTEM_PATH } from "../support/sandbox";

const OLD_DECISIONS = ["denied", "allowed-session", "allowed-rule", "unanswered", "unanswered"];
const HOOK_FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  cursor: ".cursor/hooks.json",
};
const START_UP_FILES = [".bashrc", ".profile", ".zshenv", ".zshrc", ".config/fish/conf.d/tollgate.fish"];

const isUpgraded = (box: Sandbox) => readFileSync(join(box.bin, "tollgate")).equals(readFileSync(BINARY));
const newDecisions = (box: Sandbox) => box.decisions().slice(OLD_DECISIONS.length);

/** The files that hold what a person has set or answered. */
function stored(box: Sandbox) {
  const paths = new Bun.Glob("{config.json,audit.log,trust/*,sessions/*,requests/*}");
  const all = readdirSync(box.home, { recursive: true }) as string[];
  return Object.fromEntries(
    all.filter((path) => paths.match(path)).map((path) => [path, box.read(`.tollgate/${path}`)]),
  );
}

describe("a home that version 0.1.0 wrote", () => {
  test("opens whole, before any install", async () => {
    const box = releasedHome();
    const status = async (script: string) => JSON.parse((await box.sh(`${script} "${BINARY}" status --json`)).out);
    expect(await status("TOLLGATE_SESSION=paused")).toMatchObject({ state: "PAUSED" });
    expect(await status("TOLLGATE_SESSION=granted")).toMatchObject({ state: "ENABLED", grants: ["git-push"] });
    expect(await status("cd ~/site;")).toMatchObject({ projects: [{ directory: `${box.root}/site`, trusted: true }] });
    expect(await box.json("pending")).toMatchObject([
      { binary: "git", args: ["push", "origin", ":topic"], pattern: "git-push-delete", cwd: box.work },
    ]);
    expect((await box.tollgate("log")).out).toContain("git push -f origin main");
  });

  test("keeps its rules, its pause, its grant and its trust in force", async () => {
    const box = await releasedHome().install();
    await box.sh(`
      git push origin main:other
      git push origin main:refs/tags/v1
      TOLLGATE_SESSION=granted git push origin main:refs/tags/v1
      TOLLGATE_SESSION=granted git push -f origin main
      TOLLGATE_SESSION=paused git push -f origin main
      cd ~/site && git init -q && git push -f ~/remote.git`);
    expect(newDecisions(box)).toEqual([
      "allowed-rule",
      "unanswered",
      "allowed-session",
      "unanswered",
      "allowed-paused",
      "allowed-off",
    ]);
  });

  test("has its unused approval asked for again, and its pending request answered", async () => {
    const box = await releasedHome().install();
    const [{ id }] = await box.json("pending");
    expect((await box.tollgate("deny", id)).code).toBe(0);
    expect(await box.json("pending")).toEqual([]);
    expect([(await box.sh(PUSH)).code, box.pushed()]).toEqual([75, false]);
  });

  test("shows its log lines beside new ones", async () => {
    const box = await releasedHome().install();
    const [old, oldText] = [box.log(), box.read(".tollgate/audit.log")];
    await box.sh("git push -f origin main:topic");
    const listed = async (...filter: string[]) =>
      (await box.tollgate("log", "--json", ...filter)).out
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    const added = { args: ["push", "-f", "origin", "main:topic"], decision: "unanswered" };
    expect(await listed()).toMatchObject([...old, added]);
    expect(await listed("--pattern", "git-push-force")).toMatchObject([old[0], added]);
    const { out, err } = await box.tollgate("log");
    const lines = out.replaceAll("'", "").match(/git push .*/g);
    expect(lines).toEqual([...old, added].map(({ args }) => expect.stringContaining(args.join(" "))));
    expect(err).toBe("");
    expect(box.read(".tollgate/audit.log")).toStartWith(oldText);
  });

  test.each([[[]], [["--shell", "--agents"]]])("is upgraded by install %j, and loses nothing", async (flags) => {
    const box = releasedHome();
    const before = stored(box);
    expect(await box.tollgate("install", ...flags)).toMatchObject({ code: 0, err: "" });
    expect(isUpgraded(box)).toBe(true);
    expect(Object.keys(before)).toHaveLength(7);
    expect(stored(box)).toEqual(before);
    for (const file of START_UP_FILES) expect(box.read(file).match(/>>> tollgate >>>/g)).toHaveLength(1);
    const shell = await box.run(["bash", "-ic", "command -v git"], { env: { PATH: SYSTEM_PATH } });
    expect(shell.out).toBe(`${box.bin}/git\n`);
    for (const [name, file] of Object.entries(HOOK_FILES)) {
      const [entries] = Object.values(JSON.parse(box.read(file)).hooks);
      expect(entries.filter(({ matcher }) => !matcher?.includes("mcp"))).toHaveLength(1);
      const stdin = JSON.stringify(PAYLOADS[name](`${REAL_GIT} push -f`, box.work));
      const { out } = await box.sh((entries[0].hooks?.[0] ?? entries[0]).command, { ...withoutShims(box), stdin });
      expect(out).toContain('"deny"');
    }
  });

  test("gets hooks that can wait for a person, except for Codex, which would no longer trust its hook", async () => {
    const box = releasedHome();
    await box.tollgate("install", "--agents");
    const shellTimeout = (file: string) => Number(/"timeout": (\d+)/.exec(box.read(file))?.[1]);
    expect(Object.values(HOOK_FILES).map(shellTimeout)).toEqual([1860, 30, 1_860_000, 1860]);
  });

  test.each(["as it is", "after an upgrade"])("is uninstalled %s, down to the person's own lines", async (when) => {
    const box = releasedHome();
    const before = stored(box);
    if (when === "after an upgrade") await box.tollgate("install", "--shell", "--agents");
    expect((await box.tollgate("uninstall")).code).toBe(0);
    expect([".bashrc", ".zshrc", ".claude/settings.json"].map((file) => box.read(file))).toEqual([
      "alias ll='ls -l'\n",
      "setopt autocd\n",
      '{\n  "model": "opus"\n}\n',
    ]);
    const made = [".profile", ".zshenv", ".config/fish/conf.d", ".codex", ".gemini", ".cursor"];
    expect(made.filter((path) => existsSync(join(box.root, path)))).toEqual([]);
    expect(readdirSync(box.bin)).toEqual([]);
    expect(stored(box)).toEqual(before);
  });
});

describe("a home that version 0.2.0 wrote", () => {
  test("opens whole, and an install changes nothing in it", async () => {
    const box = await homeOfVersion020();
    const before = stored(box);
    expect(await box.json("pending")).toMatchObject([{ args: ["push", "origin", ":staging"] }]);
    expect((await box.tollgate("show", "d03c71")).out).toContain("answered (once)");
    const { out, err } = await box.tollgate("log", "--json");
    const listed = out.trim().split("\n");
    expect([listed.map((line) => JSON.parse(line)), err]).toEqual([box.log(), ""]);
    await box.install();
    expect(stored(box)).toEqual(before);
  });

  test("keeps its grants, its pause and its trust in force", async () => {
    const box = await homeOfVersion020();
    box.script("make", "");
    await box.install();
    const logged = box.log().length;
    await box.sh(`
      TOLLGATE_SESSION=branch git push origin vat:develop
      TOLLGATE_SESSION=branch git push origin vat:trunk
      TOLLGATE_SESSION=granted git push origin vat:trunk
      TOLLGATE_SESSION=paused git push origin vat:master
      cd ~/site && tollgate install && make release`);
    const decisions = ["allowed-session", "unanswered", "allowed-session", "allowed-paused", "unanswered"];
    expect(box.decisions().slice(logged)).toEqual(decisions);
    expect((await box.tollgate("revoke")).out).toStartWith("Revoked 2 grants");
    expect((await box.sh("TOLLGATE_SESSION=granted git push origin vat:stable")).code).toBe(75);
  });

  test("has a force push undone from its undo store", async () => {
    const box = await (await homeOfVersion020()).install();
    const [{ id, operations }] = box.log();
    box.config({ default_action: "allow" });
    expect((await box.tollgate("undo", id)).code).toBe(0);
    expect(box.git("ls-remote", box.remote, "vat")).toStartWith(operations[0].refs[0].old);
  });

  test("has its request approved with the warning that the command will ask again", async () => {
    const box = await (await homeOfVersion020()).install();
    const [{ id }] = await box.json("pending");
    expect((await box.tollgate("approve", id)).out).toContain("will ask again");
    expect((await box.sh("git push origin :staging")).code).toBe(75);
  });

  test("has one of its log entries allowed for good", async () => {
    const box = await (await homeOfVersion020()).install();
    const { id } = box.log().find(({ args }) => args.includes("main:develop"));
    expect((await box.json("allow", id)).added).toMatchObject([{ pattern: "git-push", branch: "develop" }]);
    expect((await box.sh("git push origin vat:develop")).code).toBe(0);
  });
});
