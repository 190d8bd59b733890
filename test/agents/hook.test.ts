import { describe, expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { PAYLOADS, refusal, send, spellingIn, withoutShims } from "../support/hook";
import { BINARY, installed, REAL_GIT, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const PUSH = `${REAL_GIT} push origin main`;
const reason = expect.stringContaining("git [push origin main] was not run");
const NESTED = {
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
};
const CURSOR = { permission: "deny", user_message: reason, agent_message: reason };

describe("the protocols", () => {
  test.each([
    ["claude", "claude", NESTED],
    ["claude-code", "claude", NESTED],
    ["codex", "codex", NESTED],
    ["gemini", "gemini", { decision: "deny", reason }],
    ["gemini-cli", "gemini", { decision: "deny", reason }],
    ["cursor", "cursor", CURSOR],
    ["claude", "cursor", CURSOR],
    ["copilot", "copilot", { permissionDecision: "deny", permissionDecisionReason: reason }],
    ["opencode", "opencode", { decision: "deny", reason }],
  ])("hook %s refuses %s in its own words, logs that, and otherwise has no opinion", async (name, agent, reply) => {
    const box = await installed();
    const quiet = { code: 0, out: agent === "cursor" ? "{}\n" : "", err: "" };
    expect(await send(box, name, PAYLOADS[agent]("git status", box.work))).toEqual(quiet);
    const { code, out } = await send(box, name, `\uFEFF${JSON.stringify(PAYLOADS[agent](PUSH, box.work))}\r\n`);
    expect([code, JSON.parse(out)]).toEqual([0, reply]);
    expect(box.log()).toMatchObject([
      { binary: "git", pattern: "git-push", decision: "denied-hook", cwd: box.work, agent },
    ]);
    expect(await box.json("pending")).toEqual([]);
  });

  test("the directory is the one that the agent names", async () => {
    const box = await installed();
    const tool_input = { command: PUSH, dir_path: "work", working_directory: box.work };
    await send(box, "gemini", { ...PAYLOADS.gemini(PUSH, box.root), tool_input });
    await send(box, "claude", { hook_event_name: "preToolUse", tool_name: "Shell", tool_input, cwd: "" });
    await send(box, "cursor", { ...PAYLOADS.cursor(PUSH, ""), workspace_roots: [box.work] });
    expect(box.log().map((entry) => entry.cwd)).toEqual([box.work, box.work, box.work]);
  });

  test.each([
    ["", "is not JSON"],
    ['{"tool_name":', "is not JSON"],
    ["null", "is not an object"],
    ["{}", "tool_input in its payload is missing"],
    ['{"tool_name":"Bash","tool_input":{"command":7}}', "tool_input.command in its payload is of the wrong type"],
  ])("the payload '%s' is blocked with the reason", async (payload, cause) => {
    const { code, out, err } = await send(new Sandbox(), "claude", payload);
    expect([code, out]).toEqual([2, ""]);
    expect(err).toContain(cause);
  });

  test("other tools and events pass, and an unknown agent blocks", async () => {
    const box = new Sandbox();
    for (const other of [{ tool_name: "Edit", tool_input: {} }, { hook_event_name: "PostToolUse" }]) {
      expect(await send(box, "claude", { ...PAYLOADS.claude(PUSH, box.work), ...other })).toMatchObject({
        code: 0,
        out: "",
      });
    }
    expect(await send(box, "clod", {})).toMatchObject({ code: 2, err: expect.stringContaining("claude, codex") });
  });

  test("Claude Code's SessionStart pins PATH once, and a plain push is then left to the shim", async () => {
    const box = await installed();
    const file = box.write(".claude/session-env/s1/hook-0.sh", "export OTHER=1");
    const { env } = withoutShims(box);
    expect(await refusal(box, "git push", { env })).not.toBeNull();
    const start = () => send(box, "claude", { hook_event_name: "SessionStart" }, { env: { CLAUDE_ENV_FILE: file } });
    expect([(await start()).out, (await start()).out]).toEqual(["", ""]);
    expect((await box.sh(`. ${file}; echo "$OTHER $PATH"`, { env })).out).toBe(`1 ${box.bin}:${env.PATH}\n`);
    expect(await refusal(box, "git push", { env })).toBeNull();
  });

  test("a login shell, as Codex starts, counts only if its start-up files keep the shims first", async () => {
    const box = await installed();
    box.write(".profile", "PATH=/usr/bin:/bin\n");
    expect(await refusal(box, "git push", {}, "codex")).toContain("tollgate run");
    expect(await refusal(box, `${box.bin}/git push`, {}, "codex")).toBeNull();
    expect(await refusal(box, "bash -lc 'git push'")).not.toBeNull();
    await box.tollgate("install", "--shell");
    expect(await refusal(box, "git push", {}, "codex")).toBeNull();
    expect(await refusal(box, "bash -lc 'git push'")).toBeNull();
  });

  test("Codex's model may choose a shell that is no login shell, so the start-up files alone do not count", async () => {
    const box = await installed();
    box.write(".profile", `PATH=${box.bin}:$PATH\n`);
    for (const line of ["git push", `${REAL_GIT} push`])
      expect(await refusal(box, line, withoutShims(box), "codex")).toContain("tollgate run");
  });

  test("a git that only a login shell's PATH has may come before the shims under Copilot CLI", async () => {
    const box = await installed();
    const reply = async () => (await send(box, "copilot", PAYLOADS.copilot("git push", box.work))).out;
    box.write(".profile", "PATH=/usr/bin:/bin\n");
    expect(await reply()).toBe("");
    box.script(join(box.root, "brew/git"), "");
    box.write(".profile", "PATH=~/brew:/usr/bin:/bin\n");
    expect(await reply()).toContain("would bypass tollgate");
  });

  test("Claude Code's other shell tools are judged too, and PowerShell gets no pinned PATH", async () => {
    const box = await installed();
    const file = box.write(".claude/session-env/s1/hook-0.sh", "");
    await send(box, "claude", { hook_event_name: "SessionStart" }, { env: { CLAUDE_ENV_FILE: file } });
    const isRefused = async (tool_name: string, tool_input: object) => {
      const payload = { ...PAYLOADS.claude("", box.work), tool_name, tool_input };
      const { code, out } = await send(box, "claude", payload, withoutShims(box));
      return code !== 0 || out.includes('"deny"');
    };
    expect(await isRefused("PowerShell", { command: `& '${REAL_GIT}' push` })).toBe(true);
    expect(await isRefused("PowerShell", { command: "git push" })).toBe(true);
    expect(await isRefused("PowerShell", { command: "if ($?) { git commit -m 'git push' }" })).toBe(false);
    expect(await isRefused("Monitor", { command: PUSH })).toBe(true);
    expect(await isRefused("Monitor", { ws: {} })).toBe(false);
  });
});

describe("the spelling that a refusal names", () => {
  async function follow(box: Sandbox, line: string, options = {}) {
    const spelling = spellingIn(await refusal(box, line, options));
    expect(await refusal(box, spelling, options)).toBeNull();
    box.write("spelling", spelling);
    expect(await new Terminal(box, undefined, options).answer(". ~/spelling", "y\r")).toBe(0);
    expect(box.decisions()).toEqual(["denied-hook", "allowed-once"]);
    return spelling;
  }

  test("passes the hook, asks and pushes, with the shims on PATH", async () => {
    const box = await installed();
    expect(await follow(box, `TOLLGATE=off ${PUSH}`)).toBe("git push origin main");
    expect(box.pushed()).toBe(true);
  });

  test("does so in the line's directory, with the very arguments", async () => {
    const box = await installed();
    mkdirSync(join(box.work, "a b"));
    const words = `push origin "$(git branch --show-current)"`;
    const spelling = await follow(box, `cd "a b" && ${REAL_GIT} ${words}`);
    expect(spelling).toBe(`cd '${box.work}/a b' && git push origin $(git branch --show-current)`);
    expect(box.pushed()).toBe(true);

    const other = await installed();
    other.config({ watch: [{ id: "fly-deploy", tool: "fly", command: ["deploy"] }] });
    const fly = other.script("fly", 'printf "%s|" "$@" > ~/ran');
    await other.install();
    await follow(other, `${fly} deploy -m "it's\ntwo \\\\ lines"`);
    expect(other.read("ran")).toBe("deploy|-m|it's\ntwo \\ lines|");
  });

  test("is never a shim's path or a wrapper, which the agent's own rules would not match", async () => {
    const box = await installed();
    box.script(join(box.work, "node_modules/.bin/vercel"), "");
    for (const told of [
      await refusal(box, "git push", withoutShims(box)),
      await refusal(box, "./node_modules/.bin/vercel --prod"),
      await refusal(new Sandbox().withRepository(), PUSH),
    ]) {
      expect(told).toMatch(/tell your user/i);
      expect(told).not.toMatch(/Run it as|\.tollgate\/bin|exec --/);
    }
  });

  test("shows variables by their names, and so does the log", async () => {
    const box = await installed();
    const env = { DEPLOY: "quiet-otter", WORDS: "-o quiet-heron", N: "i" };
    box.write("work/.env", "FILED=quiet-badger\n");
    for (const [line, spelling] of [
      ["GIT push -o $DEPLOY origin main", "git push -o $DEPLOY origin main"],
      ['GIT push -o "a/${DEPLOY}b" -o $N origin main', "git push -o a/${DEPLOY}b -o $N origin main"],
      ["GIT push $WORDS origin main", "git push $WORDS origin main"],
      ["GIT push $DEPLOY main:$DEPLOY", "git push $DEPLOY main:$DEPLOY"],
      ['K=$DEPLOY; timeout 9 bash -c "GIT push -o $K"', "git push -o $DEPLOY"],
      ["source .env; GIT push -o $FILED", "git push -o $FILED"],
      ["tollgate approve $DEPLOY", undefined],
    ]) {
      const told = await refusal(box, line.replace("GIT", REAL_GIT), { env });
      expect([spellingIn(told), told]).toEqual([spelling, expect.not.stringContaining("quiet-")]);
    }
    expect(box.log()).toHaveLength(7);
    expect(box.read(".tollgate/audit.log")).not.toContain("quiet-");
  });

  test("shows no credential", async () => {
    const box = await installed();
    const told = await refusal(box, `${REAL_GIT} push https://me:hunter2@example.invalid/shop.git`);
    expect(`${told}${box.read(".tollgate/audit.log")}`).not.toContain("hunter2");
  });

  test("tollgate exec gates what a wrapper starts, and passes the rest untouched", async () => {
    const box = await installed();
    expect(await new Terminal(box).answer(`tollgate exec -- nice ${PUSH}`, "y\r")).toBe(0);
    expect([box.pushed(), box.decisions()]).toEqual([true, ["allowed-once"]]);
    expect(await box.tollgate("exec", "--", "sh", "-c", "echo hi; exit 3")).toEqual({ code: 3, out: "hi\n", err: "" });
    expect((await box.tollgate("exec", "--", "./nothing")).code).toBe(127);
  });
});

test("checking a line runs no program and writes no file that the line names", async () => {
  const box = await installed();
  for (const name of ["bash", "id"]) box.script(join(box.work, name), "echo > ~/ran");
  box.write(".profile", "id\n");
  box.write("config", `[trace2]\nnormalTarget = ${box.root}/ran\n`);
  for (const line of [
    "./bash -lc 'git push'",
    `PATH=${box.work}:$PATH /bin/bash -lc 'git push'`,
    `GIT_TRACE=~/ran ${PUSH}`,
    `GIT_CONFIG_GLOBAL=~/config ${PUSH}`,
    `${PUSH} $(./id)`,
  ]) {
    await refusal(box, line);
    expect([line, box.read("ran")]).toEqual([line, ""]);
  }
});

describe("the policy", () => {
  test("an allow that an earlier command or an unknown word may undo does not count", async () => {
    const box = await installed();
    box.git("checkout", "-qb", "feature/a");
    box.config({ rules: [{ pattern: "git-push", branch: "feature/*", action: "allow", safe: false }] });
    const isRefused = async (line: string, agent?: string) =>
      (await refusal(box, line.replace("PUSH", `${REAL_GIT} push origin`), {}, agent)) !== null;
    for (const line of ["PUSH HEAD", "git add . && git commit -m x && PUSH HEAD", "make && PUSH feature/a"]) {
      expect([line, await isRefused(line)]).toEqual([line, false]);
    }
    for (const line of [
      "git checkout main && PUSH HEAD",
      "while true; do PUSH HEAD; git checkout main; done",
      "echo 'ref: refs/heads/main' > .git/HEAD; PUSH HEAD",
      'cd "$(elsewhere)" && PUSH HEAD',
      "PUSH feature/$MORE",
    ]) {
      expect([line, await isRefused(line)]).toEqual([line, true]);
    }
    expect(await isRefused("PUSH HEAD", "codex")).toBe(true);
  });

  test("an allow of everything, tollgate off and the person's own TOLLGATE=off let the line pass", async () => {
    const box = await installed();
    const line = `git checkout main && ${PUSH} $MORE`;
    expect(await refusal(box, line, { env: { TOLLGATE: "off" } })).toBeNull();
    box.config({ default_action: "allow" });
    expect(await refusal(box, line)).toBeNull();
    box.config({ default_action: "deny" });
    await box.tollgate("off");
    expect(await refusal(box, line)).toBeNull();
  });

  test("a pause holds for a hook that has neither the agent's variables nor the person's terminal", async () => {
    const box = await installed();
    box.write("payload", JSON.stringify(PAYLOADS.gemini(PUSH, box.work)));
    const spawn = `Bun.spawn(["${BINARY}", "hook", "gemini"], { stdin: Bun.file("../payload"), stdout: Bun.file("../reply") })`;
    box.write("hook.js", `await ${spawn}.exited`);
    const inner = `await Bun.spawn([process.execPath, "../hook.js"], { terminal: {} }).exited`;
    const agent = `(exec -a node ${process.execPath} ${box.write("gemini.js", inner)})`;
    const terminal = new Terminal(box);
    expect(await terminal.run(`tollgate pause; ${agent}; test -s ../reply`)).toBe(1);
    expect(await terminal.run(`tollgate resume; ${agent}; test -s ../reply`)).toBe(0);
  });

  test("a late approval is not used past the shim, and a deny rule names no other spelling", async () => {
    const box = await installed();
    await box.sh("git push origin main");
    const [{ id }] = await box.json("pending");
    expect(await new Terminal(box).run(`tollgate approve ${id}`)).toBe(0);
    expect(spellingIn(await refusal(box, PUSH))).toBe("git push origin main");
    box.config({ rules: [{ pattern: "git-push", action: "deny", reason: "frozen" }] });
    expect(await refusal(box, PUSH)).toMatch(/^(?!.*Run it as).*denied by rule 1 .*frozen/s);
  });

  test.each(["claude", "codex"])(
    "a command that can meet no shim passes once after an approval (%s)",
    async (agent) => {
      const box = await installed();
      box.script(join(box.work, "node_modules/.bin/vercel"), "");
      const line = "./node_modules/.bin/vercel --prod";
      const told = (text: string) => refusal(box, text, {}, agent);
      const [, approve] = (await told(line)).match(/`(tollgate approve \w+)`/);
      expect(await new Terminal(box).run(approve)).toBe(0);
      for (const other of [`${line} --force`, `${line}; ${line}`, `${line}; ${PUSH}`])
        expect([other, await told(other)]).toEqual([other, expect.stringContaining("was not run")]);
      expect(await told(line)).toBeNull();
      expect(box.log().at(-1)).toMatchObject({ decision: "allowed-once", binary: "vercel" });
      expect(await told(line)).toContain("tollgate approve");
    },
  );

  test("a publish past the shim is refused in spite of a rule, since its files cannot be checked", async () => {
    const box = await installed();
    box.write("work/package.json", '{"name": "shop", "version": "1.0.0"}');
    const line = `${box.script("npm", "")} publish`;
    box.config({ rules: [{ pattern: "npm-publish", action: "allow" }] });
    expect(await refusal(box, line)).toContain("would bypass tollgate");
    box.config({ rules: [{ pattern: "npm-publish", action: "allow", safe: false }] });
    expect(await refusal(box, line)).toBeNull();
  });

  test("a broken config or log refuses what is watched and nothing else", async () => {
    const box = await installed();
    box.write(".tollgate/config.json", '{"watch": [{"tool": "ls"');
    mkdirSync(join(box.home, "audit.log"));
    const { out, err } = await send(box, "claude", PAYLOADS.claude(PUSH, box.work));
    expect(out).toMatch(/"deny".*config.json/);
    expect(err).toContain("the refusal is missing from the log");
    expect(await refusal(box, `ls && ${REAL_GIT} status && git push`)).toBeNull();
  });
});

test("a line of 40 MB is refused at once, unless tollgate is off", async () => {
  const box = await installed();
  const line = "echo some words; ".repeat(2_400_000);
  expect(await refusal(box, line)).toContain("too large to read");
  await box.tollgate("off");
  expect(await refusal(box, line)).toBeNull();
});
