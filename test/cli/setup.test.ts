import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { allTables } from "../../src/recognise/tools/all-tools";
import { BINARY, Sandbox, SYSTEM_PATH, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId } from "../support/waiting";

const DOWN = "\x1b[B";

/** A newcomer's machine: no shims on PATH, one agent, one deploy tool. */
function fresh() {
  const box = new Sandbox().withRepository();
  box.env.PATH = `${box.tools}:${SYSTEM_PATH}`;
  box.env.SHELL = "/bin/bash";
  box.script("claude", 'echo "claude $* under ${TOLLGATE_RUN:+run}."');
  box.script("wrangler", "");
  box.write(".bashrc", "alias claude='claude --verbose'\n");
  return box;
}

async function answering(box: Sandbox, steps: [see: string, keys: string][]) {
  const terminal = new Terminal(box);
  const end = terminal.enter(`${BINARY} setup`);
  for (const [text, keys] of steps) {
    await terminal.see(text);
    terminal.type(keys);
  }
  return { code: await end(), text: terminal.text() };
}

const config = (box: Sandbox) => JSON.parse(box.read(".tollgate/config.json"));

describe("setup --yes", () => {
  test("protects a new terminal, proves it, and leaves no trace of the proof", async () => {
    const box = fresh();
    const { code, out } = await box.tollgate("setup", "--yes");
    expect([code, out]).toEqual([0, expect.stringMatching(/was stopped\.\nNext: .*`claude`\.\n$/)]);
    expect(await box.json("status")).toMatchObject({
      preset: "recommended",
      shims: expect.arrayContaining(["wrangler"]),
      pending: [],
      audit_entries: 0,
    });
    expect(box.read(".claude/settings.json")).toContain("hook claude");
    expect(config(box).notify).toBeUndefined();
    expect((await box.run(["bash", "-lc", "git push"])).code).toBe(75);
    expect((await box.sh(`PATH=${box.bin}:$PATH tollgate doctor`)).out).toEndWith("This shell is protected.\n");
  });

  test("again changes nothing and keeps the user's rules, and uninstall takes it all out", async () => {
    const box = fresh();
    const rules = '{\n  // mine\n  "rules": [{ "pattern": "npm-publish", "action": "deny" }]\n}\n';
    box.write(".tollgate/config.json", rules);
    await box.tollgate("setup", "--yes");
    const files = () =>
      [".tollgate/config.json", ".bashrc", ".claude/settings.json", ".tollgate/shell/path.bash"].map((file) =>
        box.read(file),
      );
    const before = files();
    expect(before[0]).toMatch(/\/\/ mine.*npm-publish.*recommended/s);
    expect((await box.tollgate("setup", "--yes")).code).toBe(0);
    expect((await box.tollgate("install", "--shell")).code).toBe(0);
    expect(files()).toEqual(before);
    await box.tollgate("uninstall");
    expect(files().slice(1)).toEqual(["alias claude='claude --verbose'\n", "", ""]);
    expect(readdirSync(box.bin)).toEqual([]);
  });

  test("adds no preset to a default of deny, and changes nothing under a broken config or without --yes", async () => {
    const box = fresh();
    expect(await box.tollgate("setup")).toMatchObject({ code: 1, err: expect.stringContaining("--yes") });
    box.write(".tollgate/config.json", "{");
    expect(await box.tollgate("setup", "--yes")).toMatchObject({ code: 1, err: expect.stringContaining("line 1") });
    expect(existsSync(box.bin)).toBe(false);
    box.config({ default_action: "deny" });
    expect((await box.tollgate("setup", "--yes")).code).toBe(0);
    expect(config(box)).toEqual({ default_action: "deny" });
  });

  test("does not say that the gate works while it is off", async () => {
    const box = fresh();
    await box.tollgate("off");
    expect(await box.tollgate("setup", "--yes")).toMatchObject({
      code: 1,
      err: expect.stringContaining("tollgate on"),
    });
  });

  test("inside an agent asks the person before it loosens anything", async () => {
    const box = fresh();
    const inAgent = () => box.run([BINARY, "setup", "--yes"], { env: { GEMINI_CLI: "1" } });
    expect((await inAgent()).code).toBe(1);
    expect(existsSync(box.bin)).toBe(false);
    await box.tollgate("approve", await pendingId(box));
    expect((await inAgent()).code).toBe(0);
    expect(config(box).preset).toBe("recommended");
  });

  for (const [shell, flags] of [
    ["bash", "-i"],
    ["zsh", "-i"],
    ["fish", "-i"],
  ]) {
    test.skipIf(!Bun.which(shell))(
      `typing an agent's name in ${shell} starts it under run (needs ${shell})`,
      async () => {
        const box = fresh();
        box.write(".zshrc", box.read(".bashrc"));
        await box.tollgate("setup", "--yes");
        const terminal = new Terminal(box, [shell, flags]);
        terminal.type("claude 'a b'\r");
        await terminal.see(`claude ${shell === "fish" ? "" : "--verbose "}a b under run.`);
        expect((await box.run([shell, "-lc", `${join(box.tools, "claude")}; type claude`])).out).not.toContain(
          "function",
        );
      },
    );
  }
});

describe("setup on a terminal", () => {
  test("asks three things, and ends with a real question", async () => {
    const box = fresh();
    const steps = [
      ["When should it ask", "\r"],
      ["Should typing claude", "\r"],
      ["on your phone", "\r"],
      ["[y/n/a]", "a\r"],
    ];
    const { code, text } = await answering(box, steps);
    expect([code, text]).toEqual([0, expect.stringContaining("the push waited for your yes")]);
    expect(await box.json("status")).toMatchObject({ preset: "recommended", sessions: [] });
  });

  test("remembers a no, also for a later --yes", async () => {
    const box = fresh();
    await box.tollgate("setup", "--yes");
    const steps = [
      ["When should it ask", `${DOWN}\r`],
      ["Should typing claude", "n"],
      ["on your phone", "n"],
      ["[y/n/a]", "n\r"],
    ];
    expect((await answering(box, steps)).text).toContain("was stopped");
    await box.tollgate("setup", "--yes");
    expect(config(box).preset).toBeUndefined();
    expect(box.read(".tollgate/shell/path.bash")).not.toContain("claude");
  });

  test("names eighty tools, and still has its first question on the same 80×24 screen", async () => {
    const box = fresh();
    const tools = Array.from({ length: 80 }, (_, index) => `tool${index}x`);
    for (const tool of tools) box.script(tool, "");
    box.config({ watch: tools.map((tool) => ({ id: `${tool}-deploy`, tool, command: ["deploy"] })) });
    const terminal = new Terminal(box);
    terminal.enter(`stty cols 80; clear; ${BINARY} setup`);
    await terminal.see("At every push");
    const lines = terminal.text().split("\n");
    expect([lines.length <= 24, lines.every((line) => line.length <= 80)]).toEqual([true, true]);
    expect(terminal.text().match(/tool\d+x/g)?.length).toBeGreaterThan(60);
    expect(terminal.text()).toMatch(/will watch git, gh/);
  });

  test("names every built-in tool on that screen, also with every agent and shell installed", async () => {
    const box = fresh();
    const tables = allTables().filter(({ withoutShim }) => !withoutShim);
    const others = ["codex", "gemini", "copilot", "opencode", "cursor-agent", "zsh", "fish"];
    for (const tool of [...tables.flatMap(({ names }) => names), ...others]) if (tool !== "git") box.script(tool, "");
    for (const file of [".zshrc", ".config/fish/config.fish"]) box.write(file, "");
    const terminal = new Terminal(box);
    terminal.enter(`stty cols 80; clear; ${BINARY} setup`);
    await terminal.see("At every push");
    const words = terminal.text().split(/[\s,]+|\.\s/);
    expect(tables.map(({ names }) => names[0]).filter((tool) => !words.includes(tool))).toEqual([]);
    expect(terminal.text().split("\n").length).toBeLessThanOrEqual(24);
  });

  test("Ctrl-C changes nothing", async () => {
    const box = fresh();
    expect(
      (
        await answering(box, [
          ["When should it ask", "\r"],
          ["Should typing", "\x03"],
        ])
      ).code,
    ).toBe(1);
    expect([existsSync(box.home), box.read(".bashrc")]).toEqual([false, "alias claude='claude --verbose'\n"]);
  });

  test("a phone that cannot be paired stops nothing else", async () => {
    const box = fresh();
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("", { status: 500 }) });
    const terminal = new Terminal(box);
    const end = terminal.enter(`${BINARY} setup`);
    const steps = [
      ["When should", "\r"],
      ["Should typing", "\r"],
      ["on your phone", "y"],
      ["which ntfy server", server.url.origin],
    ];
    for (const [text, keys] of steps) {
      await terminal.see(text);
      terminal.type(keys);
    }
    // Enter only once the address has replaced the public server's.
    await until(() => terminal.text().includes(server.url.origin));
    terminal.type("\r");
    await terminal.see(`leaves this machine for ${server.url.origin}`);
    await terminal.see("Send commit subjects");
    terminal.type("n\r");
    await terminal.see("[y/n/a]");
    terminal.type("n\r");
    expect([await end(), terminal.text()]).toEqual([0, expect.stringContaining("To try again, run `tollgate phone`")]);
  });
});
