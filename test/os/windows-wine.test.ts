/** The real .exe, after `scripts/release windows-x64`, with stand-ins for git and npm. */
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { copyFileSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { compile } from "../../scripts/compile";
import { Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const EXE = resolve("dist/release/tollgate-windows-x64.exe");
const WINE = Bun.which("wine") ?? "";
const wineVersion = WINE ? Number(/\d+/.exec(Bun.spawnSync([WINE, "--version"]).stdout.toString())) : 0;

describe.skipIf(!existsSync(EXE) || wineVersion < 10)("under Wine (needs Wine 10 and the release build)", () => {
  let prefix: string;
  const dos = (path: string) => `Z:${path.replaceAll("/", "\\")}`;
  const wineEnv = () => ({ WINEPREFIX: prefix, WINEDEBUG: "-all", XDG_RUNTIME_DIR: prefix, LANG: "C.UTF-8" });
  const onPrefix = (...command: string[]) =>
    Bun.spawn(command, { env: { ...process.env, ...wineEnv() }, stdio: ["ignore", "ignore", "ignore"] }).exited;

  beforeAll(async () => {
    prefix = mkdtempSync(join(tmpdir(), "tollgate-wine-"));
    const [runtime = ""] = new Bun.Glob("node_modules/.cache/runtimes/bun-windows-*").scanSync({ dot: true });
    await compile("test/support/echo.ts", join(prefix, "echo.exe"), {
      foreign: { target: "bun-windows-x64", runtime },
    });
    await onPrefix("wineserver", "--persistent");
    await onPrefix(WINE, "wineboot", "--init");
  }, 300_000);

  afterAll(async () => {
    await onPrefix("wineserver", "--kill");
    rmSync(prefix, { recursive: true, force: true, maxRetries: 5 });
  });

  async function windows() {
    const box = new Sandbox();
    const WINEPATH = `${dos(box.bin)};"${dos(box.tools)}"`;
    Object.assign(box.env, wineEnv(), { WINEPATH, TOLLGATE_HOME: dos(box.home) });
    for (const name of ["GIT.EXE", "node.exe"]) copyFileSync(join(prefix, "echo.exe"), join(box.tools, name));
    box.write("tools/npm", "#!/bin/sh\n");
    box.write("tools/npm.cmd", '@"%~dp0node.exe" %*\r\n');
    const wine = (program: string, ...args: string[]) => box.run([WINE, resolve(box.bin, program), ...args]);
    // As at a first install, the shims are not yet on PATH.
    const installation = await box.run([WINE, EXE, "install"], { env: { WINEPATH: dos(box.tools) } });
    return { box, wine, installation };
  }

  test("install makes hard links and prints the line for PowerShell and for cmd", async () => {
    const { box, wine, installation } = await windows();
    expect(installation.out).toContain(`$env:Path = '${dos(box.bin)};' + $env:Path`);
    expect(installation.out).toContain(`set "PATH=${dos(box.bin)};%PATH%"`);
    expect(statSync(join(box.bin, "npm.exe")).ino).toBe(statSync(join(box.bin, "tollgate.exe")).ino);
    expect(JSON.parse((await wine("tollgate.exe", "status", "--json")).out).shims).toEqual(["gh", "git", "npm"]);
    expect((await wine("gh.exe", "--version")).code).toBe(127);
    await wine(EXE, "uninstall");
    expect(readdirSync(box.bin)).toEqual([]);
  });

  test("the home is in the user's profile, and a shim knows the home that it was installed into", async () => {
    const { box, wine } = await windows();
    box.env.TOLLGATE_HOME = undefined;
    await wine("git.exe", "push");
    expect(box.decisions()).toEqual(["unanswered"]);
    expect((await wine(EXE, "install", "--dry-run")).out).toMatch(/in C:\\users\\[^\\]+\\\.tollgate\\bin:/);
  });

  test("an .exe and a .cmd get their arguments intact and give their exit code", async () => {
    const { box, wine } = await windows();
    const args = ["view", "", "a b", "^1.0", "a&echo x>made", 'say "hi" & echo x>made', "dir\\", "!OS!", "(é|<)"];
    for (const shim of ["git.exe", "npm.exe"]) {
      expect((await wine(shim, ...args)).out.trim()).toBe(`ran ${JSON.stringify(args)}`);
      expect((await wine(shim, "view", "%OS%", "100%")).out.trim()).toBe('ran ["view","%OS%","100%"]');
      expect((await wine(shim, "fail", "9")).code).toBe(9);
    }
    expect(readdirSync(box.work)).toEqual([]);
    expect(await wine("npm.exe", "view", "a\nb")).toMatchObject({ code: 126, out: "" });
  });

  test("Bun's variables mean nothing to a shim", async () => {
    const { box, wine } = await windows();
    Object.assign(box.env, { BUN_BE_BUN: "1", BUN_OPTIONS: "--help", BUN_INSPECT: "1" });
    expect((await wine("git.exe", "status")).out.trim()).toBe('ran ["status"]');
  });

  test("without a console a watched command waits for nobody, however its name is cased", async () => {
    const { box, wine } = await windows();
    expect(await wine("GIT.EXE", "push")).toMatchObject({ code: 75, out: "" });
    expect(await wine("npm.exe", "publish")).toMatchObject({ code: 75, out: "" });
    expect(box.log().map((entry) => entry.pattern)).toEqual(["git-push", "npm-publish"]);
  });

  test("the console asks, and `a` holds for that console alone", async () => {
    const { box } = await windows();
    const [first, second] = [new Terminal(box, [WINE, "cmd"]), new Terminal(box, [WINE, "cmd"])];
    const push = async (terminal: Terminal, branch: string, keys?: string) => {
      const logged = box.log().length;
      terminal.type(`git push origin ${branch}\r`);
      if (keys) await terminal.see(`tollgate: allow git [push origin ${branch}]? [y/n/a]`);
      terminal.type(keys ?? "");
      await until(() => box.log().length > logged, terminal.text.bind(terminal));
      await until(() => terminal.text().endsWith(">"), terminal.text.bind(terminal));
    };
    for (const terminal of [first, second]) await terminal.see("work>");
    await push(first, "one", "n\r");
    await push(first, "two", "n\by\r");
    await push(first, "three", "a\r");
    await push(first, "four");
    await push(second, "five", "\x03");
    expect(box.decisions()).toEqual(["denied", "allowed-once", "allowed-session", "allowed-session", "denied"]);
    expect(first.text().match(/(?<=ran .*")\w+(?="\])/g)).toEqual(["two", "three", "four"]);
  });

  test("Ctrl-C reaches the tool, and the shim waits for its exit code", async () => {
    const { box } = await windows();
    const terminal = new Terminal(box, [WINE, join(box.bin, "git.exe"), "wait"]);
    await terminal.see('ran ["wait"]');
    terminal.type("\x03");
    expect(await terminal.process.exited).toBe(42);
  });

  test("a watcher answers for a shim, and counts no more once it is killed", async () => {
    const { box, wine } = await windows();
    const watcher = new Terminal(box, [WINE, join(box.bin, "tollgate.exe"), "watch"]);
    await until(() => existsSync(join(box.home, "live")) && readdirSync(join(box.home, "live")).length);
    const push = wine("git.exe", "push");
    await watcher.see("[y/n");
    watcher.type("y\r");
    expect(await push).toMatchObject({ code: 0, out: expect.stringContaining('ran ["push"]') });
    watcher.process.kill("SIGKILL");
    await watcher.process.exited;
    expect((await wine("git.exe", "push")).code).toBe(75);
    expect(readdirSync(join(box.home, "live"))).toEqual([]);
  });

  test("an upgrade renews every shim, also one that is running", async () => {
    const { box, wine } = await windows();
    const terminal = new Terminal(box, [WINE, join(box.bin, "git.exe"), "wait"]);
    await terminal.see('ran ["wait"]');
    const newer = join(box.root, "tollgate-new.exe");
    await Bun.write(newer, Buffer.concat([await Bun.file(EXE).bytes(), Buffer.alloc(512)]));
    expect((await wine(newer, "install")).code).toBe(0);
    expect(statSync(join(box.bin, "git.exe")).size).toBe(statSync(newer).size);
  });

  test("a wrapper that looks git up again leads to the real one", async () => {
    const { box, wine } = await windows();
    box.write("wrappers/git.cmd", "@git %*\r\n");
    box.env.WINEPATH = [box.bin, join(box.root, "wrappers"), box.tools].map(dos).join(";");
    expect((await wine("git.exe", "status")).out.trim()).toBe('ran ["status"]');
  });

  test("what has no Windows form says so and starts nothing", async () => {
    const { wine } = await windows();
    const refused = { code: 1, out: "", err: expect.stringContaining("is not available on Windows") };
    expect(await wine("tollgate.exe", "run", "--", "git", "push")).toMatchObject(refused);
    expect(await wine("tollgate.exe", "install", "--shell")).toMatchObject(refused);
  });
});
