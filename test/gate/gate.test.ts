import { describe, expect, test } from "bun:test";
import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { installed, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const QUESTION = "tollgate: allow git [push origin main]? [y/n/a]";
const PUSH = "git push origin main";

describe("on a person's terminal", () => {
  test("the push happens only after a yes", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    const end = terminal.enter(PUSH);
    await terminal.see(QUESTION);
    expect(terminal.text()).toMatch(
      /~\/work {2}main → origin \(~\/remote\.git\), 1 commit\n {4}\w+ Fix the VAT table\n/,
    );
    expect(box.pushed()).toBe(false);
    terminal.type("y\r");
    expect(await end()).toBe(0);
    expect(box.pushed()).toBe(true);
    const [entry] = box.log();
    expect(Object.keys(entry).slice(0, 4)).toEqual(["binary", "args", "pattern", "decision"]);
    expect(entry).toMatchObject({
      args: ["push", "origin", "main"],
      decision: "allowed-once",
      channel: "terminal",
      cwd: box.work,
    });
    expect(await box.json("pending")).toEqual([]);
  });

  test.each([
    ["n", "n\r"],
    ["NO", "NO\r"],
    ["an empty line", "\r"],
    ["the end of input", "\x04"],
    ["a y with no Enter", "y\x04\x04"],
  ])("%s refuses", async (_, keys) => {
    const box = await installed();
    const terminal = new Terminal(box);
    expect(await terminal.answer(PUSH, keys)).toBe(77);
    expect(terminal.text()).toContain("was not run");
    expect(box.pushed()).toBe(false);
    expect(box.decisions()).toEqual(["denied"]);
  });

  test("Ctrl-C refuses, is logged and leaves the terminal as it was", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    await terminal.run("stty -g > ../before");
    expect(await terminal.answer(PUSH, "\x03")).toBe(77);
    await terminal.run("stty -g > ../after");
    expect(box.read("after")).toBe(box.read("before"));
    expect(box.decisions()).toEqual(["denied"]);
  });

  test("a closed terminal is no answer", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    terminal.enter(PUSH);
    await terminal.see(QUESTION);
    terminal.pty.close();
    await until(() => box.log().length);
    expect(box.decisions()).toEqual(["unanswered"]);
    expect(box.pushed()).toBe(false);
  });

  test("anything else asks again", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    const end = terminal.enter(PUSH);
    await terminal.see(QUESTION);
    terminal.type("yep\r");
    await terminal.see(QUESTION, 2);
    terminal.type(" Yes \r");
    expect(await end()).toBe(0);
  });

  test("a yes typed before the question does not count", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    const end = terminal.enter(`echo wait''ing; until [ -e ../go ]; do sleep 0.05; done; ${PUSH}`);
    await terminal.see("waiting");
    terminal.type("yes\r");
    await terminal.see("yes");
    box.write("go", "");
    await terminal.see(QUESTION);
    terminal.type("n\r");
    expect(await end()).toBe(77);
  });

  test("the tool's stdin is neither an answer nor consumed, and its stdout stays clean", async () => {
    const box = await installed();
    box.script("gh", "cat");
    const terminal = new Terminal(box);
    expect(await terminal.answer("echo n | gh pr merge 7 > ../out", "y\r")).toBe(0);
    expect(box.read("out")).toBe("n\n");
  });

  test("an argument cannot redraw the question", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    await terminal.answer("git push origin $'main\\r\\e[2K\\xe2\\x80\\xae'", "n\r");
    expect(terminal.text()).toContain("allow git [push origin main\\r\\x1b[2K\\u202e]? [y/n/a]");
  });

  test("two commands on one terminal are asked about one after the other", async () => {
    const box = await installed();
    box.git("branch", "other");
    const terminal = new Terminal(box);
    const end = terminal.enter(`bash -c '${PUSH} & git push origin other; wait'`);
    await until(async () => (await box.json("pending")).length === 2);
    await terminal.see("[y/n/a]");
    const first = /\[push origin (\w+)\]/.exec(terminal.text())?.[1];
    terminal.type("y\r");
    await terminal.see("[y/n/a]", 2);
    terminal.type("n\r");
    await end();
    expect(["main", "other"].filter((branch) => box.pushed(branch))).toEqual([first]);
  });

  test("a force push says how many commits it would discard", async () => {
    const box = await installed();
    for (const number of [1, 2, 3, 4, 5, 6]) box.commit(`Step ${number}`);
    const terminal = new Terminal(box);
    await terminal.answer(PUSH, "y\r");
    expect(terminal.text()).toMatch(/, 7 commits\n( {4}\w+ Step \d\n){5} {4}and 2 more\n/);
    box.git("reset", "-q", "--hard", "HEAD~2");
    await terminal.answer("git push -f", "n\r");
    expect(terminal.text()).toContain("discards 2 commits on main, your own");
  });

  test("commits that change while the question waits are asked about again", async () => {
    const box = await installed();
    const terminal = new Terminal(box);
    const end = terminal.enter(PUSH);
    await terminal.see(QUESTION);
    box.commit("Slip one in");
    terminal.type("y\r");
    await terminal.see(QUESTION, 2);
    expect(terminal.text()).toContain("Slip one in");
    terminal.type("n\r");
    expect(await end()).toBe(77);
  });

  test("a preview that hangs does not hold up the question", async () => {
    const box = await installed();
    box.script("git", `[[ " $* " == *" --boundary "* ]] && exec sleep 100; exec /usr/bin/git "$@"`);
    expect(await new Terminal(box).answer(PUSH, "y\r")).toBe(0);
  });
});

describe("without a terminal", () => {
  test("a push is not run, and the refusal names no way around the gate", async () => {
    const box = await installed();
    const { code, out, err } = await box.sh(`echo y | ${PUSH}`);
    expect({ code, out }).toEqual({ code: 75, out: "" });
    expect(err).toMatch(/not run\.\n {2}Why: .*\n.*tollgate approve \w+/);
    expect(err).not.toMatch(/TOLLGATE=|tollgate (off|pause)/);
    expect(box.pushed()).toBe(false);
    expect(box.decisions()).toEqual(["unanswered"]);
  });

  test.each([
    ["allow", 0, "allowed-rule"],
    ["deny", 77, "denied-rule"],
  ])("default_action %s decides without asking", async (action, code, decision) => {
    const box = await installed();
    box.config({ default_action: action });
    expect((await box.sh(PUSH)).code).toBe(code);
    expect(box.pushed()).toBe(code === 0);
    expect(box.decisions()).toEqual([decision]);
  });

  test.skipIf(process.platform !== "darwin")(
    "a shim that is called in capitals is the same shim (needs macOS)",
    async () => {
      const box = await installed();
      expect((await box.sh("exec -a GIT git push")).code).toBe(75);
    },
  );

  test("TOLLGATE=off runs it and logs nothing", async () => {
    const box = await installed();
    expect((await box.sh(`TOLLGATE=off ${PUSH}`)).code).toBe(0);
    expect(box.log()).toEqual([]);
  });

  test("off holds until on", async () => {
    const box = await installed();
    await box.tollgate("off");
    expect((await box.tollgate("status")).out).toStartWith("tollgate: DISABLED\n");
    expect((await box.sh(PUSH)).code).toBe(0);
    await box.tollgate("on");
    expect((await box.sh(PUSH)).code).toBe(75);
    expect(box.decisions()).toEqual(["allowed-off", "unanswered"]);
  });

  test("state is private to the user", async () => {
    const box = await installed();
    await box.sh(PUSH);
    const modes = ["", "requests", "audit.log", "config.json"].map(
      (name) => statSync(join(box.home, name)).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o700, 0o600, 0o600]);
  });

  test("credentials are masked in the refusal, the request and the log", async () => {
    const box = await installed();
    const { err } = await box.sh(
      "git -c 'http.extraHeader=Authorization: Bearer s3cret' push https://me:s3cret@127.0.0.1:1/a.git main",
    );
    expect(err).toContain("https://***@127.0.0.1:1/a.git");
    expect(err).not.toContain("s3cret");
    expect((await box.sh(`grep -rl s3cret ${box.home} --exclude-dir=bin`)).out).toBe("");
  });
});

describe("after a fault", () => {
  test("a broken config stops watched commands and nothing else", async () => {
    const box = await installed();
    box.write(".tollgate/config.json", '{\n  "default_action": "alow"\n}');
    const { code, err } = await box.sh(PUSH);
    expect(code).toBe(78);
    expect(err).toContain(`${box.home}/config.json line 2: default_action must be prompt, allow or deny`);
    expect(await box.sh("git status -s")).toEqual({ code: 0, out: "", err: "" });
    expect((await box.sh(`TOLLGATE=off ${PUSH}`)).code).toBe(0);
    expect((await box.sh(`tollgate pause && ${PUSH}`)).code).toBe(0);
    expect((await box.sh(`tollgate off && ${PUSH}`)).code).toBe(0);
    expect(box.decisions()).toEqual(["error", "allowed-paused", "allowed-off"]);
  });

  test("a config over 1 MB is refused, and so is a FIFO in its place", async () => {
    const box = await installed();
    box.write(".tollgate/config.json", `{"default_action": "allow"}${" ".repeat(1_100_000)}`);
    expect(await box.sh(PUSH)).toMatchObject({ code: 78, err: expect.stringContaining("larger than 1 MB") });
    const fifo = await box.sh(`rm ~/.tollgate/config.json; mkfifo ~/.tollgate/config.json; git status -s && ${PUSH}`);
    expect(fifo).toMatchObject({ code: 78, err: expect.stringContaining("not a regular file") });
  });

  test("a tool that only the config watches refuses everything while the config is broken", async () => {
    const box = await installed();
    box.script("fly", "echo flew");
    box.config({ watch: [{ id: "fly-deploy", tool: "fly", command: ["deploy"] }] });
    await box.install();
    expect((await box.sh("fly status")).out).toBe("flew\n");
    expect((await box.sh("fly deploy")).code).toBe(75);
    box.write(".tollgate/config.json", "{");
    expect(await box.sh("fly status")).toMatchObject({ code: 78, out: "" });
  });

  test("a log that cannot be written stops the command, unless tollgate is off", async () => {
    const box = await installed();
    box.config({ default_action: "allow" });
    mkdirSync(join(box.home, "audit.log"));
    expect((await box.sh(PUSH)).code).toBe(78);
    expect(box.pushed()).toBe(false);
    expect(await box.sh(`tollgate off; ${PUSH}`)).toMatchObject({
      code: 0,
      err: expect.stringContaining("warning: the audit log"),
    });
  });

  test("damaged session state closes the gate", async () => {
    const box = await installed();
    const { code, err } = await box.sh(
      `tollgate pause; for f in ~/.tollgate/sessions/*; do echo '{' > $f; done; ${PUSH}`,
    );
    expect(code).toBe(78);
    expect(err).toContain("is damaged");
  });

  test("a queue that cannot be written closes the gate", async () => {
    const box = await installed();
    rmSync(join(box.home, "requests"), { recursive: true, force: true });
    box.write(".tollgate/requests", "");
    const cause = expect.stringMatching(/requests cannot be used .* a file stands where a directory belongs/);
    expect(await box.sh(PUSH)).toMatchObject({ code: 78, err: cause });
    expect(box.decisions()).toEqual(["error"]);
  });
});
