import { expect, test } from "bun:test";
import { existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { withHooks, withoutHooks } from "../../src/install/hooks/entries";
import { AGENTS } from "../../src/known-agents/all-agents";
import { PAYLOADS, withoutShims } from "../support/hook";
import { BINARY, REAL_GIT, Sandbox } from "../support/sandbox";

const FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  cursor: ".cursor/hooks.json",
  copilot: ".copilot/hooks/tollgate.json",
};
const OTHER = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}';
const registered = (box: Sandbox) =>
  Object.keys(FILES).filter((name) => box.read(FILES[name]).includes(`hook ${name}`));

test("a bare --agents registers the hook with the agents that are there", async () => {
  const box = new Sandbox();
  expect((await box.tollgate("install", "--agents")).out).toContain("Found no agent");
  mkdirSync(join(box.root, ".gemini"));
  box.script("codex", "");
  expect((await box.tollgate("install", "--agents")).out).toContain("/hooks");
  expect(registered(box)).toEqual(["codex", "gemini"]);
});

test.each(["--agents claude,codex", "--agents=claude-code,codex", "--agents claude codex", "--agents=claude codex"])(
  "install %s takes the names",
  async (words) => {
    const box = new Sandbox();
    expect((await box.tollgate("install", ...words.split(" "))).code).toBe(0);
    expect(registered(box)).toEqual(["claude", "codex"]);
  },
);

test.each(["--agents clod", "claude", "--agents claude --dry-run"])("install %s changes nothing", async (words) => {
  const box = new Sandbox();
  const { code } = await box.tollgate("install", ...words.split(" "));
  expect([code, readdirSync(box.root).sort()]).toEqual([words.includes("dry") ? 0 : 2, ["tools", "work"]]);
});

test("each registered command works from an odd home with no shim on PATH, and uninstall leaves no trace", async () => {
  const box = new Sandbox().withRepository();
  const env = { TOLLGATE_HOME: join(box.root, "zoë's $home") };
  await box.run([BINARY, "install", "--agents", ...Object.keys(FILES)], { env });
  for (const [name, file] of Object.entries(FILES)) {
    const [[entry]] = Object.values(JSON.parse(box.read(file)).hooks);
    const stdin = JSON.stringify(PAYLOADS[name]("git push", box.work));
    expect((await box.sh((entry.hooks?.[0] ?? entry).command, { ...withoutShims(box), stdin })).out).toContain(
      '"deny"',
    );
  }
  expect(JSON.parse(box.read(FILES.cursor)).version).toBe(1);
  await box.run([BINARY, "uninstall"], { env });
  expect(readdirSync(box.root).filter((name) => name.startsWith("."))).toEqual([]);
});

test("a linked file with a BOM, CRLF and comments is changed once and comes back byte for byte", async () => {
  const box = new Sandbox();
  const text = `\uFEFF{\r\n\t// voilà\r\n\t"hooks": {"PreToolUse": [${OTHER}]},\r\n\t"model": "é" // voilà\r\n}\r\n`;
  mkdirSync(join(box.root, ".claude"));
  symlinkSync(box.write("dotfiles/claude.json", text), join(box.root, FILES.claude));
  await box.tollgate("install", "--agents", "claude");
  const once = box.read(FILES.claude);
  expect(once).toContain('"model": "é" // voilà\r\n');
  expect(once).not.toMatch(/[^\r]\n/);
  expect((await box.tollgate("install", "--agents", "claude")).out).toContain("~/.claude/settings.json already has");
  expect(box.read(FILES.claude)).toBe(once);
  await box.tollgate("uninstall");
  expect([box.read(FILES.claude), lstatSync(join(box.root, FILES.claude)).isSymbolicLink()]).toEqual([text, true]);
});

test("an older registration is named by doctor, and brought up to date with more time to wait for a person", async () => {
  const box = new Sandbox();
  const hooks = [{ type: "command", command: `${box.bin}/tollgate hook claude`, timeout: 30 }];
  const old = { PreToolUse: [{ matcher: "Bash", hooks }], SessionStart: [{ hooks }] };
  box.write(FILES.claude, JSON.stringify({ hooks: old }));
  expect((await box.tollgate("doctor")).out).toMatch(/warning +hooks +claude has an older hook.*MCP/);
  await box.tollgate("install", "--agents", "claude");
  const { PreToolUse, SessionStart } = JSON.parse(box.read(FILES.claude)).hooks;
  expect([PreToolUse[0], SessionStart]).toEqual([
    { matcher: "Bash", hooks: [{ ...hooks[0], timeout: 1860 }] },
    old.SessionStart,
  ]);
  for (const tool of ["Bash", "PowerShell", "Monitor", "mcp__hub__merge_pull_request"])
    expect(PreToolUse.filter(({ matcher }) => new RegExp(`^(${matcher})$`).test(tool))).toHaveLength(1);
  expect((await box.tollgate("doctor")).out).toMatch(/ok +hooks +claude has the hook/);
});

test("opencode's plugin refuses by throwing, puts the shims first, leaves no trace, and replaces nobody's file", async () => {
  const box = new Sandbox().withRepository();
  const file = ".config/opencode/plugins/tollgate.js";
  const env = { TOLLGATE_HOME: join(box.root, `zoë's "$home"`) };
  await box.run([BINARY, "install", "--agents", "opencode"], { env });
  const script = `const plugin = await (await import(process.env.HOME + "/${file}")).Tollgate({ directory: process.cwd() });
    const shell = { env: {} };
    await plugin["shell.env"]({}, shell);
    console.log(shell.env.PATH.split(":")[0]);
    for (const command of ["git push", "${REAL_GIT} push"])
      await plugin["tool.execute.before"]({ tool: "bash" }, { args: { command } }).catch((error) => console.log(error.message));`;
  const { out } = await box.run([process.execPath, "-e", script], withoutShims(box));
  expect(out).toStartWith(`${env.TOLLGATE_HOME}/bin\ntollgate: git [push] was not run`);
  expect(out.match(/Run it as `git push`/g)).toHaveLength(1);
  await box.run([BINARY, "uninstall"], { env });
  expect(existsSync(join(box.root, ".config"))).toBe(false);

  box.write(file, "// mine\n");
  expect((await box.tollgate("install", "--agents", "opencode")).err).toContain("was not written by tollgate");
  expect(box.read(file)).toBe("// mine\n");
});

test("what the user or the agent has added since stays", async () => {
  const box = new Sandbox();
  await box.run([BINARY, "install", "--agents", "claude"], { env: { CLAUDE_CONFIG_DIR: join(box.root, "other") } });
  const settings = JSON.parse(box.read("other/settings.json"));
  settings.hooks.PreToolUse[0].hooks.push({ command: "lint" });
  box.write("other/settings.json", JSON.stringify({ ...settings, model: "m" }));
  await box.tollgate("uninstall");
  expect(box.read("other/settings.json")).toBe(
    '{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"lint"}]}]},"model":"m"}',
  );
});

test.each([
  ['{\n"model": }', "line 2 is not valid JSON (value expected)"],
  ["[]", "must hold a JSON object"],
  ['{"hooks": {"BeforeTool": {}}}', "BeforeTool must be a JSON array"],
])("the settings %j stop the install before any change", async (text, cause) => {
  const box = new Sandbox();
  box.write(FILES.gemini, text);
  const { code, err } = await box.tollgate("install", "--agents", "claude,gemini");
  expect([code, box.read(FILES.gemini), registered(box), existsSync(box.home)]).toEqual([1, text, [], false]);
  expect(err).toContain(cause);
});

test("adding and removing the hooks gives back any settings, however they are laid out", () => {
  const shapes = [
    "_",
    "_{_}_",
    '{_"a"_:_[_]_}_',
    '_{_"hooks"_:_{_}_,_"version":_1_}',
    '{"hooks":{_"PreToolUse":_[_]_,"BeforeTool":[_]_,_"beforeShellExecution":[_{"command":"lint"}_]}_}',
    `{_"hooks":{"Stop":[],_"PreToolUse":[_${OTHER}_]_}_}_`,
  ];
  const gaps = fc.infiniteStream(
    fc.constantFrom("", "", " ", "\n", "\r\n", "\n    ", " // a, b\n", "/* } */", "\t\n\n"),
  );
  const property = fc.property(
    fc.constantFrom(...shapes),
    gaps,
    fc.constantFrom(...AGENTS.filter(({ registration }) => typeof registration !== "function")),
    (shape, gap, agent) => {
      const before = shape.replaceAll("_", () => gap.next().value);
      const { after, made } = withHooks("file", before, agent, "tollgate hook");
      const errors = [];
      const { hooks } = parse(after, errors);
      expect(errors).toEqual([]);
      const { handlers, entry } = agent.registration;
      for (const handler of handlers) expect(hooks[handler.event]).toContainEqual(entry(handler, "tollgate hook"));
      expect(withoutHooks("file", after, agent, "tollgate hook", made)).toBe(before);
    },
  );
  fc.assert(property, { seed: 6, numRuns: 2000 });
});
