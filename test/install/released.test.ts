/** What people have from the last release goes on working. */
import { beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PAYLOADS, withoutShims } from "../support/hook";
import { HAS_RELEASE, RELEASE, releasedBinary, releasedHome } from "../support/released";
import { LISTENING, PUSH, QUESTION } from "../support/run";
import { BINARY, REAL_GIT, Sandbox, SYSTEM_PATH } from "../support/sandbox";
import { Terminal } from "../support/terminal";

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

describe("a home that the release wrote", () => {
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

  test("lets the approved command run, once", async () => {
    const box = await releasedHome().install();
    expect([(await box.sh(PUSH)).code, box.pushed()]).toEqual([0, true]);
    box.git("push", "-qf", "origin", "main~:main");
    expect([(await box.sh(PUSH)).code, box.pushed()]).toEqual([75, false]);
    expect(newDecisions(box)).toEqual(["allowed-once", "unanswered"]);
  });

  test("has its pending request approved and run", async () => {
    const box = await releasedHome().install();
    const [{ id }] = await box.json("pending");
    expect((await box.tollgate("approve", id, "--run")).code).toBe(0);
    expect(box.git("ls-remote", box.remote, "topic")).toBe("");
    expect(await box.json("pending")).toEqual([]);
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

describe.skipIf(!HAS_RELEASE)(`the release, still running after an upgrade (needs commit ${RELEASE})`, () => {
  beforeAll(releasedBinary, 600_000);

  async function startThenUpgrade(line: string, ready: string) {
    const box = new Sandbox().withRepository();
    expect((await box.run([await releasedBinary(), "install"])).code).toBe(0);
    const terminal = new Terminal(box);
    terminal.enter(line);
    await terminal.see(ready);
    await box.install();
    expect(isUpgraded(box)).toBe(true);
    return { box, terminal };
  }

  /** After y the next push is asked about again; after a it is not. */
  function expectOnceThenSession(box: Sandbox, channel: string) {
    expect(box.log()).toMatchObject([
      { decision: "allowed-once", channel },
      { decision: "allowed-session", channel },
      { decision: "allowed-session" },
    ]);
    expect(box.pushed()).toBe(true);
  }

  const PUSHES = `${PUSH} && git push origin main -q && git commit --allow-empty -qm More && ${PUSH}`;
  const SECOND_QUESTION = "allow git [push origin main -q]? [y/n/a]";

  test("its run shows questions, and y and a answer them", async () => {
    const agent = `echo waits$?; read go; ${PUSHES}; echo ended$?`;
    const { box, terminal } = await startThenUpgrade(`tollgate run -- sh -c '${agent}'`, "waits0");
    terminal.type("\r");
    for (const [question, keys] of [
      [QUESTION, "y\r"],
      [SECOND_QUESTION, "a\r"],
    ]) {
      await terminal.see(question);
      await terminal.see(LISTENING);
      terminal.type(keys);
    }
    await terminal.see("ended0");
    expectOnceThenSession(box, "run");
  });

  test("its watch shows questions, and y and a answer them", async () => {
    const { box, terminal } = await startThenUpgrade("tollgate watch", "Watching");
    const agent = box.sh(PUSHES, { env: { CLAUDE_CODE_SESSION_ID: "1" } });
    await terminal.see(QUESTION);
    terminal.type("y\r");
    await terminal.see(SECOND_QUESTION);
    terminal.type("a\r");
    expect((await agent).code).toBe(0);
    expectOnceThenSession(box, "watch");
  });
});
