import { describe, expect, test } from "bun:test";
import { copyFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { COMMANDS } from "../../src/cli/all-commands";
import { BINARY, installed, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { waitingPush, withNotifier } from "../support/waiting";

describe("install", () => {
  test("prints the PATH line, and links other tools only where they exist", async () => {
    const box = new Sandbox();
    box.script("cargo", "");
    const { out } = await box.run([BINARY, "install"], { env: { PATH: box.tools } });
    expect(out).toContain('\nexport PATH="$HOME/.tollgate/bin:$PATH"\n');
    expect((await box.json("status")).shims).toEqual(["cargo", "gh", "git"]);
  });

  test("prints a line for each change, and nothing about PATH once the shims are on it", async () => {
    const box = new Sandbox();
    expect((await box.tollgate("install")).out).toMatch(/^Installed shims in .*\n$/);
    const { out } = await box.run([BINARY, "install", "--shell", "--agents", "claude"], {
      env: { SHELL: "/bin/bash" },
    });
    expect(out).toContain(
      "\nAdded claude's hook to ~/.claude/settings.json\nAdded tollgate's lines for PATH to ~/.bashrc\n",
    );
    expect(out).not.toContain(">>>");
  });

  test("into another home gives shims that find it without the variable or the download", async () => {
    const box = new Sandbox().withRepository();
    const [download, home] = [join(box.root, "tollgate-linux-x64"), join(box.root, 'a $home "here"')];
    copyFileSync(BINARY, download);
    const { out } = await box.run([download, "install"], { env: { TOLLGATE_HOME: home } });
    rmSync(download);
    expect((await box.sh(`${/^export .*/m.exec(out)}; git push`)).code).toBe(75);
    expect(box.read(join(home, "audit.log"))).toContain("unanswered");
    expect(existsSync(box.home)).toBe(false);
  });

  test("again keeps the config and a shim that is running, also from the installed copy", async () => {
    const box = await withNotifier();
    const config = box.read(".tollgate/config.json");
    const { id, done } = await waitingPush(box);
    await box.install();
    expect((await box.sh(`tollgate install && tollgate approve ${id}`)).code).toBe(0);
    expect((await done).code).toBe(0);
    expect(box.read(".tollgate/config.json")).toBe(config);
  });

  test.each(["gh", "tollgate"])("overwrites no %s that it did not make", async (name) => {
    const box = new Sandbox();
    const file = box.write(join(box.bin, name), "mine");
    expect(await box.tollgate("install")).toMatchObject({
      code: 1,
      err: expect.stringContaining(`${file} was not made by tollgate`),
    });
    await box.tollgate("uninstall");
    expect(box.read(file)).toBe("mine");
  });

  test("points the default config at a schema that knows its keys", async () => {
    const box = await new Sandbox().install();
    const schema = JSON.parse(box.read(join(box.home, JSON.parse(box.read(".tollgate/config.json")).$schema)));
    expect(schema.properties.rules.items.properties.action.enum).toEqual(["allow", "prompt", "deny", "ignore"]);
    expect(schema.required ?? []).toEqual([]);
  });

  test("uninstall removes the shims and keeps the config and the log", async () => {
    const box = await installed();
    await box.sh("git push");
    expect((await box.sh("tollgate uninstall")).code).toBe(0);
    expect(readdirSync(box.bin)).toEqual([]);
    expect(box.decisions()).toEqual(["unanswered"]);
    expect(box.read(".tollgate/config.json")).toContain("default_action");
  });
});

test("explain --agent says what would happen to an agent's command", async () => {
  const box = new Sandbox();
  box.config({ preset: "recommended" });
  const command = ["--", "ssh", "web.acme.test", "reboot"];
  expect(await box.json("explain", ...command)).toMatchObject({
    action: "pass",
    hint: expect.stringContaining("--agent"),
  });
  expect(await box.json("explain", "--agent", ...command)).toMatchObject({ action: "prompt", target: "web.acme.test" });
});

test("explain applies a watch entry to an MCP tool", async () => {
  const box = new Sandbox();
  box.config({ watch: [{ id: "click", mcp: "mcp__playwright__*_click" }] });
  const explained = (tool: string) => box.json("explain", "--agent", "--", `mcp__playwright__${tool}`);
  expect(await explained("browser_click")).toMatchObject({ pattern: "click", action: "prompt" });
  expect(await explained("browser_type")).toMatchObject({ action: "pass" });
});

test("status and explain change nothing, even with no home yet", async () => {
  const box = new Sandbox().withRepository();
  expect(await box.json("status")).toMatchObject({ state: "ENABLED", audit_entries: 0, grants: [], pending: [] });
  expect(await box.json("explain", "--", "git", "push", "-f")).toMatchObject({
    pattern: "git-push-force",
    action: "prompt",
  });
  expect(await box.json("explain", "--", "git", "push", "--help")).toMatchObject({ pattern: null, action: "pass" });
  expect(existsSync(box.home)).toBe(false);
  expect(box.pushed()).toBe(false);
});

describe("usage", () => {
  test("--version prints the version", async () => {
    expect(await new Sandbox().tollgate("--version")).toEqual({ code: 0, out: `${version}\n`, err: "" });
  });

  test("--help groups every command, with five first, in 80 columns", async () => {
    const { out } = await new Sandbox().tollgate("--help");
    const shown = [...out.matchAll(/^ {2}([a-z-]+) {2,}/gm)].map(([, name]) => name);
    expect(shown.slice(0, 5)).toEqual(["setup", "run", "status", "approve", "undo"]);
    for (const [name, load] of Object.entries(COMMANDS))
      expect([name, shown.includes(name)]).toEqual([name, !(await load()).default.hidden]);
    expect(out.split("\n").filter((line) => line.length > 80)).toEqual([]);
  });

  test("every command has plain help with an example, and refuses an unknown flag", async () => {
    const box = new Sandbox();
    for (const name of Object.keys(COMMANDS)) {
      const { code, out } = await box.tollgate(name, "--help");
      expect({ name, code }).toEqual({ name, code: 0 });
      expect(out).toMatch(new RegExp(`EXAMPLES\\n\\n.*tollgate ${name}`));
      expect(out).not.toContain("\x1b");
      expect(out.split("\n").filter((line) => line.length > 80)).toEqual([]);
      expect({ name, code: (await box.tollgate(name, "--nonsense")).code }).toEqual({ name, code: 2 });
    }
  });

  test.each([
    ["stauts", "did you mean status?"],
    ["constructor", "unknown command"],
    ["clear-logs --dryrun", "did you mean --dry-run?"],
    ["off now", 'does not take "now"'],
    ["log --limit", "needs a value"],
    ["explain", "Usage: tollgate explain --"],
    ["install --preset nope", "--preset takes branches"],
  ])("tollgate %s is exit 2 with a hint", async (words, hint) => {
    expect(await new Sandbox().tollgate(...words.split(" "))).toEqual({
      code: 2,
      out: "",
      err: expect.stringContaining(hint),
    });
  });

  test("NO_COLOR gives plain text on a terminal", async () => {
    const terminal = new Terminal(new Sandbox(), [BINARY, "log", "--help"], { env: { NO_COLOR: "yes" } });
    await terminal.see("EXAMPLES");
    expect(terminal.raw).not.toContain("\x1b");
  });
});

test("a mistyped command line is told what it lacks, and gets no far-fetched suggestion", async () => {
  const box = new Sandbox();
  expect(await box.tollgate("allow")).toMatchObject({
    code: 2,
    err: expect.stringContaining("needs an argument: <id>"),
  });
  expect((await box.tollgate("foo")).err).not.toContain("did you mean");
  expect(await box.tollgate("log", "-n5")).toMatchObject({ code: 0, out: "No entries.\n" });
  expect((await box.tollgate("log", "--target", "shop")).out).toContain("--target '*shop*'");
});

test("a line break in a project's rule adds no line to the list of rules", async () => {
  const box = new Sandbox();
  box.write("work/.tollgate.json", JSON.stringify({ rules: [{ pattern: "*", action: "deny", reason: "no\nway" }] }));
  expect((await box.tollgate("rules")).out).toContain("Reason: no\\nway");
});

test("explain does not call a script harmless", async () => {
  const { hint } = await new Sandbox().json("explain", "--", "npm", "run", "deploy");
  expect(hint).toContain("each command in it is checked");
});
