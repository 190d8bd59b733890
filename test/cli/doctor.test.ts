import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { BINARY, type Options, REAL_GIT, Sandbox, SYSTEM_PATH, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

async function setUp(shell = "bash") {
  const box = new Sandbox();
  box.env.SHELL = Bun.which(shell) as string;
  box.write(".local/share/fish/generated_completions/none", "");
  // A login shell has these directories too, so their tools need shims.
  await box.run([BINARY, "install", "--shell"], { env: { PATH: `${box.env.PATH}:/usr/local/bin` } });
  return box;
}

async function doctor(box: Sandbox, env?: Options["env"], ...more: string[]) {
  const { code, out } = await box.run([BINARY, "doctor", "--json", ...more], { env });
  const report = JSON.parse(out);
  const findings: Record<string, string>[] = report.findings;
  expect(findings.filter(({ level, fix }) => level !== "ok" && !fix)).toEqual([]);
  const about = (name: string) =>
    findings
      .flatMap(({ check, level, message, fix }) => (check === name ? [`${level}: ${message} | ${fix}`] : []))
      .join("\n");
  return { code, protected: report.protected, tools: report.tools, about };
}

describe("this shell", () => {
  test("after install --shell it is protected, and doctor names the real git for an editor", async () => {
    const box = await setUp();
    const { code, out } = await box.tollgate("doctor");
    expect(out).toMatch(/^ok +this shell +tollgate watches git, gh/m);
    expect(out).toContain(`"git.path": "${REAL_GIT}"`);
    expect(out).toEndWith("This shell is protected, but you would not see an agent's question.\n");
    expect((await box.json("doctor")).protected).toBe(true);
    box.config({ notify: { command: ["true"] } });
    expect((await box.tollgate("doctor")).out).toEndWith("This shell is protected.\n");
    expect([code, (await box.tollgate("status")).err]).toEqual([0, ""]);
  });

  test("on a terminal, findings break between words, and a command in a fix stays whole", async () => {
    const box = await setUp();
    const env = { PATH: SYSTEM_PATH };
    const piped = (await box.run([BINARY, "doctor"], { env })).out;
    const terminal = new Terminal(box, undefined, { env });
    expect(await terminal.run(`stty cols 80; clear; ${BINARY} doctor`)).toBe(1);
    const lines = terminal.text().split("\n");
    expect(piped).toMatch(/^note +editors +tollgate also asks .* on PATH$/m);
    expect(lines.filter((line) => line.length > 80 && !/[`/]/.test(line))).toEqual([]);
    expect(terminal.text()).toContain(/`export .*`/.exec(piped)?.[0]);
  });

  test("without the shims on PATH doctor fails, its fix works, and status says the same", async () => {
    const box = await setUp();
    const env = { PATH: SYSTEM_PATH };
    const report = await doctor(box, env);
    expect(report).toMatchObject({ code: 1, protected: false });
    expect(report.about("this shell")).toMatch(
      /^unprotected: git.* not watched in this shell, because ~\/.tollgate\/bin is not on PATH/,
    );
    const fix = /`(export .*)`/.exec(report.about("this shell"))?.[1];
    expect((await box.sh(`${fix}; tollgate doctor`, { env })).code).toBe(0);

    const { code, out, err } = await box.run([BINARY, "status"], { env });
    expect([code, out.split("\n")[0]]).toEqual([0, "tollgate: ENABLED"]);
    expect(err).toMatch(/^tollgate: warning: git.* not watched in this shell.*\n {2}To fix this, .*`export .*\n$/);
    expect(JSON.parse((await box.run([BINARY, "status", "--json"], { env })).out).ungated).toContain("git");
  });

  test("what shadows a shim is named", async () => {
    const box = await setUp();
    const program = box.script(`${box.root}/brew/gh`, "");
    const report = await doctor(box, { PATH: `${box.root}/brew:${box.env.PATH}` });
    expect(report.about("this shell")).toContain(
      "gh is not watched in this shell, because PATH finds ~/brew/gh before",
    );
    expect(report.tools).toContainEqual({ tool: "gh", program, gated: false });
  });

  test.each([
    ["off", {}, "tollgate on"],
    ["pause", { TOLLGATE_SESSION: "one" }, "tollgate resume"],
    ["status", { TOLLGATE: "off" }, "unset TOLLGATE"],
  ])("after `tollgate %s` with %j it is unprotected", async (command, env, fix) => {
    const box = await setUp();
    await box.run([BINARY, command], { env });
    const report = await doctor(box, env);
    expect(report).toMatchObject({ code: 1, protected: false });
    expect(report.about("gate")).toContain(fix);
  });
});

describe("the home", () => {
  test("with nothing installed doctor says so and writes nothing", async () => {
    const box = new Sandbox();
    const report = await doctor(box);
    expect([report.code, existsSync(box.home)]).toEqual([1, false]);
    expect(report.about("shims")).toContain("there are no shims");
  });

  test("shims that are missing, of another version or dangling are found, and install repairs them", async () => {
    const box = await setUp();
    box.script("fly", "");
    box.config({ watch: [{ id: "fly-deploy", tool: "fly" }] });
    box.write(`${box.bin}/.tollgate-install.json`, JSON.stringify({ version: 1, release: "0.0.1", source: "/gone" }));
    const report = await doctor(box);
    expect(report.about("shims")).toMatch(/the shims are version 0\.0\.1.*\n.*no shim yet for fly/);
    expect(report.about("this shell")).toContain("there is no working shim for ~/tools/fly");
    rmSync(`${box.bin}/tollgate`);
    expect((await doctor(box)).about("shims")).toContain("broken: the shims cannot start");
    await box.install();
    expect((await doctor(box)).code).toBe(0);
  });

  test("a broken config fails though the gate is closed, and an allowing one warns", async () => {
    const box = await setUp();
    box.config({ default_action: "sure" });
    const report = await doctor(box);
    expect(report).toMatchObject({ code: 1, protected: true });
    expect(report.about("config")).toContain("default_action must be prompt, allow or deny");
    box.config({ default_action: "allow" });
    expect((await doctor(box)).about("config")).toContain("warning: default_action is allow");
  });

  test("a home that others can enter and a log that cannot be written are found", async () => {
    const box = await setUp();
    chmodSync(box.home, 0o755);
    box.write(`${box.home}/audit.log/in-the-way`, "");
    const report = await doctor(box);
    expect(report.about("permissions")).toContain("~/.tollgate is open to other users (mode 755)");
    expect(report.about("permissions")).toMatch(/broken: .*audit.log/);
  });
});

describe("fresh shells", () => {
  test("a PATH that was only exported is found to be lost", async () => {
    const box = await new Sandbox().install();
    const report = await doctor(box, { SHELL: Bun.which("bash") as string });
    expect(report.code).toBe(0);
    for (const check of ["new terminal", "login shell"])
      expect(report.about(check)).toMatch(/warning: git.*~\/.tollgate\/bin is not on PATH.*install --shell/);
  });

  test("a tool that only a login shell finds gets a fix that works from this shell", async () => {
    const box = await setUp();
    box.script(`${box.root}/my tools/acmectl`, "");
    box.config({ watch: [{ id: "acme-deploy", tool: "acmectl", command: ["deploy"] }] });
    box.write(".profile", `PATH="$HOME/my tools:$PATH"\n${box.read(".profile")}`);
    const problem = (await doctor(box)).about("login shell");
    expect(problem).toContain("acmectl is not watched in a login shell");
    await box.sh(/run `(.*)`/.exec(problem)?.[1] as string);
    expect((await doctor(box)).about("login shell")).toMatch(/^ok: .*$/);
  });

  for (const [shell, file] of Object.entries({ bash: ".profile", zsh: ".zshrc", fish: ".config/fish/config.fish" })) {
    test.skipIf(!Bun.which(shell))(
      `in ${shell}, if installed, an alias past the shim and TOLLGATE=off are found`,
      async () => {
        const box = await setUp(shell);
        box.write(
          file,
          `${box.read(file)}printf welcome; alias g=/usr/bin/git; alias gs='git status'; export TOLLGATE=off\n`,
        );
        const lines = (await doctor(box)).about("new terminal").split("\n");
        expect(lines.map((line) => line.split(/, | \|/)[0])).toEqual([
          "ok: tollgate watches git",
          "warning: one of your shell's start-up files sets TOLLGATE=off",
          "warning: the alias g runs /usr/bin/git directly",
        ]);
      },
    );
  }

  test("a start-up file that hangs is ended, and never reaches the person's terminal", async () => {
    const box = await setUp();
    const hang = "case $- in *i*) echo intruder >/dev/tty; sh -c 'echo $$ >~/pid; exec sleep 60' ;; esac";
    box.write(".profile", `${box.read(".profile")}${hang}\n`);
    const terminal = new Terminal(box);
    expect(await terminal.run("tollgate doctor")).toBe(0);
    expect(terminal.text()).toMatch(/new terminal could not be checked.*\nok +login shell/s);
    expect(terminal.text()).not.toContain("intruder");
    await until(async () => !/^[^Z]/.test((await box.sh(`ps -o stat= -p ${box.read("pid")}`)).out));
  });
});

test.each(["proc", "ps"])("an agent that runs with an old PATH is named (process table: %s)", async (table) => {
  const box = await setUp();
  const start = async (name: string, env: Options["env"]) => {
    const { child } = box.start([box.script(name, `touch ${box.root}/${name}.up; while sleep 0.2; do :; done`)], {
      env,
    });
    await until(() => existsSync(`${box.root}/${name}.up`));
    return child.pid;
  };
  const old = await start("claude", { PATH: SYSTEM_PATH });
  await start("codex", {});
  await start("gemini", { PATH: SYSTEM_PATH, HOME: box.work });
  const running = (await doctor(box, { TOLLGATE_PROCESS_TABLE: table })).about("running");
  expect(running).toMatch(new RegExp(`^warning: git.* not watched in the running claude \\(pid [^)]*${old}[^\\n]*$`));
});

test("an agent without its hook is named, and the fix cures it", async () => {
  const box = await setUp();
  box.write(".gemini/settings.json", "{}");
  expect((await doctor(box)).about("hooks")).toMatch(/warning: gemini has no hook.*`tollgate install --agents gemini`/);
  await box.tollgate("install", "--agents", "gemini");
  expect((await doctor(box)).about("hooks")).toContain("ok: gemini has the hook in ~/.gemini/settings.json");
});

test("status and run report a hook that was removed, and run links a tool that was installed later", async () => {
  const box = await setUp();
  box.script("claude", "");
  await box.tollgate("install", "--agents", "claude", "--preset", "recommended");
  const commands = [["status"], ["run", "--", "claude"], ["run", "--", "true"]];
  for (const words of commands) expect((await box.tollgate(...words)).err).toBe("");

  box.write(".claude/settings.json", "{}");
  box.script("wrangler", "");
  expect((await box.tollgate("status")).err).toContain("no shim yet for wrangler");
  for (const words of commands) {
    expect((await box.tollgate(...words)).err).toMatch(/claude has lost its hook.*\n.*install --agents claude/);
  }
  const { shims, problems } = await box.json("status");
  expect([shims, problems]).toMatchObject([expect.arrayContaining(["wrangler"]), [{ check: "hooks" }]]);
});

test("a hook that the agent would not run is a warning with the fix", async () => {
  const box = await setUp();
  await box.tollgate("install", "--agents", "claude,codex,gemini");
  const about = async (name: string) =>
    (await doctor(box))
      .about("hooks")
      .match(new RegExp(`^\\w+: ${name} .*`, "gm"))
      ?.join("\n");
  expect(await about("codex")).toMatch(/^warning: .*until you trust it.*\/hooks.*$/);
  box.write(
    ".codex/config.toml",
    `[hooks.state."${box.root}/.codex/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:old"\n`,
  );
  expect(await about("codex")).toStartWith("warning");

  expect(await about("gemini")).toContain("warning: gemini loads no hooks in ~/work");
  box.write(".gemini/trustedFolders.json", JSON.stringify({ [box.tools]: "TRUST_PARENT" }));
  expect(await about("gemini")).toMatch(/^ok: .*$/);
  box.write(".gemini/trustedFolders.json", JSON.stringify({ [box.root]: "TRUST_FOLDER", [box.work]: "DO_NOT_TRUST" }));
  expect(await about("gemini")).toMatch(/^warning: .*trust the folder.*$/);

  box.write("work/.claude/settings.local.json", '{"disableAllHooks": true}');
  expect(await about("claude")).toMatch(/^warning: .*disableAllHooks.*settings\.local\.json$/);
});

describe("channels", () => {
  test("an agent's own dialog is named only where it would ask", async () => {
    const box = await setUp();
    await box.tollgate("install", "--agents", "claude,codex,gemini");
    expect((await doctor(box)).about("channels")).toMatch(
      /claude shows .* permission dialog.*\n.*other agents' commands are shown nowhere/,
    );
    box.config({ notify: { agent: "never" } });
    expect((await doctor(box)).about("channels")).not.toContain("dialog");
  });

  test("doctor says which would reach the person", async () => {
    const box = await setUp();
    box.config({ notify: { desktop: "never", command: ["phone"] } });
    expect((await doctor(box)).about("channels")).toMatch(/typed here are shown nowhere.*phone, .* was not found/s);
    box.script("phone", "");
    const terminal = new Terminal(box);
    await terminal.run("tollgate doctor");
    expect(terminal.text()).toContain("typed here appear in the terminal, and through your notify.command\n");
    expect(terminal.text()).toContain("an agent's commands appear through your notify.command\n");
  });

  test.each([
    ["a", "yes"],
    ["n", "no"],
  ])("--ask takes %s for an answer, and leaves no grant, request or log entry", async (key, word) => {
    const box = await setUp();
    const terminal = new Terminal(box);
    expect(await terminal.answer("tollgate doctor --ask", `${key}\r`)).toBe(0);
    expect(terminal.text()).toContain(`answered ${word} through terminal`);
    await terminal.run("tollgate status");
    expect(terminal.text()).toContain("grants: none");
    expect([readdirSync(`${box.home}/requests`), box.log()]).toEqual([[], []]);
  });

  test("--ask inside an agent is answered from elsewhere, and fails if nobody answers", async () => {
    const box = await setUp();
    box.config({ wait_seconds: 0, notify: { desktop: "never" } });
    const env = { GEMINI_CLI: "1" };
    const unanswered = await doctor(box, env, "--ask");
    expect([unanswered.code, await box.json("pending")]).toEqual([1, []]);
    box.config({ notify: { desktop: "never", command: [box.script("phone", "cat >~/told")] } });
    const asking = doctor(box, env, "--ask");
    await box.tollgate("approve", JSON.parse(await until(() => box.read("told"))).id);
    expect((await asking).about("test question")).toStartWith("ok: you answered yes through cli");
    expect(readdirSync(`${box.home}/requests`)).toEqual([]);
  });
});
