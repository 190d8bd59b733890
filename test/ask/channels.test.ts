import { describe, expect, test } from "bun:test";
import { desktop } from "../../src/ask/channels/desktop";
import { onCleanUp } from "../support/cleanup";
import { installed, type Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId, waitingPush } from "../support/waiting";

const TMUX = Bun.which("tmux");
const LAZYGIT = Bun.which("lazygit");
const LAZYGIT_CONFIG = "disableStartupPopups: true\nupdate: {method: never}\ngit: {autoFetch: false}\n";

describe("notify.command", () => {
  test("gets the request as JSON, and can answer through approve", async () => {
    const box = await installed();
    box.script(
      "notifier",
      `cat > ../request; echo noise; tollgate approve "$(sed -E 's/^."id":"([a-z0-9]+).*/\\1/' ../request)"`,
    );
    box.config({ notify: { command: ["notifier"] } });
    expect(await box.sh("git push -q")).toMatchObject({ code: 0, out: "" });
    expect(JSON.parse(box.read("request"))).toMatchObject({
      args: ["push", "-q"],
      question: "tollgate: allow git [push -q]? [y/n/a]",
    });
  });

  test.each([
    ["says yes", ["echo", "y"]],
    ["fails", ["false"]],
    ["does not exist", ["no-such-notifier"]],
    ["hangs", ["sleep", "20"]],
  ])("that %s allows nothing and holds up nothing", async (_, command) => {
    const box = await installed();
    box.config({ notify: { command }, wait_seconds: 0.2 });
    expect((await box.sh("git push")).code).toBe(75);
    expect(await new Terminal(box).answer("git push", "y\r")).toBe(0);
  });
});

describe("the desktop, with a stand-in for osascript", () => {
  async function withDialog(body: string) {
    const box = await installed();
    delete box.env.SSH_CONNECTION;
    box.script("osascript", `printf '%s\\n' "$@" >> ~/dialogs; ${body}`);
    box.config({ wait_seconds: 20 });
    return box;
  }

  test.each([
    ["Allow once", 0, "allowed-once"],
    ["Allow for session", 0, "allowed-session"],
    ["Deny", 77, "denied"],
  ])("%s answers", async (button, code, decision) => {
    const box = await withDialog(`echo ${button}`);
    expect((await box.sh("git push")).code).toBe(code);
    expect(box.log()).toMatchObject([{ decision, channel: "desktop" }]);
  });

  test.each([
    ["main:vat", /Allow for branch: vat on origin, this session\n.*\nDeny\nAllow for branch\nAllow once\n$/s],
    ["main:refs/tags/v1", /Allow for session: all .*\nDeny\nAllow for session\nAllow once\n$/s],
  ])("for %s it has three buttons, and says what the middle one covers", async (refspec, end) => {
    const box = await withDialog(`echo "\${@: -2:1}"`);
    await box.sh(`git push origin ${refspec}`);
    expect(box.read("dialogs")).toMatch(end);
    expect(box.decisions()).toEqual(["allowed-session"]);
  });

  test("what is typed into it is the reason for a no, and never a yes", async () => {
    const box = await withDialog("printf 'Deny\\nAllow once is wrong: rebase\\n'");
    expect(await box.sh("git push")).toMatchObject({ code: 77, err: expect.stringContaining("wrong: rebase") });
    expect(box.log()).toMatchObject([{ decision: "denied", reason: "Allow once is wrong: rebase" }]);
  });

  test("the request's text is an argument and no part of the script, which has no default button", async () => {
    const box = await withDialog("echo Deny");
    await box.sh(`git push origin '" & do shell script "x'`);
    const [script, text] = box.read("dialogs").split("\ntollgate\n");
    expect(script).not.toMatch(/do shell|default button/);
    expect(text).toStartWith('Allow git [push origin " & do shell script "x]?');
  });

  test.each(["exit 0", "echo Allow once; exit 1", "echo yes"])(
    "a dialog that does `%s` allows nothing",
    async (body) => {
      const box = await withDialog(body);
      box.config({ wait_seconds: 0.5 });
      expect((await box.sh("git push")).code).toBe(75);
    },
  );

  test("a dialog that cannot be shown is no channel, so the command does not wait", async () => {
    const box = await withDialog("echo 'No user interaction allowed. (-1713)' >&2; exit 1");
    box.config({ wait_seconds: 600 });
    expect((await box.sh("git push")).code).toBe(75);
  });

  test("one dialog shows at a time, and goes when its request is answered elsewhere", async () => {
    const box = await withDialog("echo $$ >> ~/pids; exec sleep 50");
    const first = await waitingPush(box);
    await until(() => box.read("pids"));
    const second = box.sh("git push origin main:other");
    await until(async () => (await box.json("pending")).length === 2);
    expect(box.read("dialogs")).not.toContain("main:other");
    await box.tollgate("deny", first.id);
    await until(() => box.read("dialogs").includes("main:other"));
    await until(async () => (await box.sh("kill -0 $(head -1 ~/pids)")).code !== 0);
    await box.tollgate("deny", await pendingId(box));
    expect((await second).code).toBe(77);
  });

  test("it stays away with `never`, over ssh, and at first from a question on the terminal", async () => {
    const box = await withDialog("echo Allow once");
    expect((await box.sh("git push", { env: { SSH_CONNECTION: "1" } })).code).toBe(75);
    expect(await new Terminal(box).answer("git push", "n\r")).toBe(77);
    box.config({ notify: { desktop: "never" } });
    expect((await box.sh("git push")).code).toBe(75);
    expect(box.read("dialogs")).toBe("");
  });

  test("it joins a question on the terminal that nobody answers", async () => {
    const box = await withDialog("echo Allow once");
    expect(await new Terminal(box).run("git push")).toBe(0);
  });

  test.each([
    ["auto", {}, 0],
    ["auto", { onTerminal: true }, 15_000],
    ["auto", { onRun: true }, 15_000],
    ["auto", { onTerminal: true, hiddenTerminal: true }, 0],
    ["always", { onTerminal: true }, 0],
  ])("with %s and %j it joins after %d ms", async (setting, situation, delay) => {
    const box = await withDialog("");
    const env = process.env;
    onCleanUp(() => Object.assign(process, { env }));
    process.env = box.env;
    expect(desktop.joinsAfter({ notify: { desktop: setting }, ...situation })).toBe(delay);
  });
});

describe.skipIf(!TMUX)("inside tmux (needs tmux)", () => {
  function inTmux(box: Sandbox, command: string) {
    const tmux = [TMUX as string, "-u", "-S", `${box.root}/tmux`, "-f", "/dev/null"];
    const terminal = new Terminal(box, [...tmux, "new-session", "sh", "-c", command]);
    onCleanUp(() => box.run([...tmux, "kill-server"]));
    return terminal;
  }

  /** The popup takes no keys until the person has paused, so the answer is offered until it is heard. */
  async function answerPopup(box: Sandbox, terminal: Terminal) {
    await terminal.see("? [y/n/a]");
    await until(async () => {
      await Bun.sleep(700);
      if (box.log().length === 0) terminal.type("y\r");
      return box.log().length;
    });
  }

  test("a command without a terminal is asked about in a popup", async () => {
    const box = await installed();
    const detached = `perl -MPOSIX -e 'fork ? wait : (setsid, exec @ARGV)'`;
    const terminal = inTmux(
      box,
      `CLAUDE_CODE_SESSION_ID=1 ${detached} git push origin main -o '#(x);' 2>/dev/null; sleep 50`,
    );
    await terminal.see("allow git [push origin main -o #(x);]?");
    await answerPopup(box, terminal);
    expect(box.log()).toMatchObject([{ decision: "allowed-once", channel: "tmux" }]);
    await until(() => !terminal.text().includes("[y/n/a]"));
  });

  test("a question under run gets the popup if its pane is out of sight", async () => {
    const box = await installed();
    const terminal = inTmux(box, `${TMUX} new-window -d 'tollgate run -- git push origin main'; sleep 50`);
    await terminal.see("closes this");
    await answerPopup(box, terminal);
    expect(box.log()).toMatchObject([{ decision: "allowed-once", channel: "tmux" }]);
  });

  test("and none if its pane is on the screen", async () => {
    const box = await installed();
    const terminal = inTmux(box, `${TMUX} split-window -d 'tollgate run -- git push origin main'; sleep 50`);
    await terminal.see("then Enter");
    expect(terminal.text()).not.toContain("closes this");
    await box.tollgate("deny", await pendingId(box));
  });

  test.skipIf(!LAZYGIT)("a push from lazygit is asked about in a popup (needs lazygit)", async () => {
    const box = await installed();
    box.write(".config/lazygit/config.yml", LAZYGIT_CONFIG);
    const terminal = inTmux(box, `XDG_CONFIG_HOME=~/.config ${LAZYGIT}`);
    await terminal.see("Fix the VAT");
    terminal.type("P");
    await answerPopup(box, terminal);
    await until(() => box.pushed());
    expect(box.log()).toMatchObject([{ pattern: "git-push", channel: "tmux" }]);
  });
});

test.skipIf(!LAZYGIT)("lazygit, with no other channel, shows how to answer even at 80×24 (needs lazygit)", async () => {
  const box = await installed();
  box.write(".config/lazygit/config.yml", LAZYGIT_CONFIG);
  const terminal = new Terminal(box, [LAZYGIT as string], { env: { XDG_CONFIG_HOME: `${box.root}/.config` } });
  terminal.screen.resize(80, 24);
  terminal.pty.resize(80, 24);
  await terminal.see("Command log");
  await terminal.see("↑1");
  terminal.type("P");
  const id = await pendingId(box);
  await terminal.see(`tollgate approve ${id}`);
  await box.tollgate("approve", id);
  await until(() => box.pushed());
});
