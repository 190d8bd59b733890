import { describe, expect, test } from "bun:test";
import { chmodSync, linkSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { installed, Sandbox } from "../support/sandbox";

const CAN_MOUNT = Bun.which("unshare") !== null && Bun.spawnSync(["unshare", "-rm", "true"]).success;
const PAGE = 4096;

/** Just under a page long, so that any addition needs more room. */
const SETTINGS = JSON.stringify({ permissions: { deny: ["x".repeat(PAGE - 100)] } });
const BASHRC = `# ${"x".repeat(PAGE - 20)}\n`;

/** Runs `script` with `~/disk` as a tiny disk of its own. `fill` uses up what is left of it. */
function onTinyDisk(box: Sandbox, script: string) {
  const start = "mkdir ~/disk; mount -t tmpfs -o size=64k none ~/disk; fill() { cat /dev/zero > ~/disk/filler; }";
  return box.run(["unshare", "-rm", "bash", "-c", `${start}; ${script}`]);
}

describe.skipIf(!CAN_MOUNT)("on a full disk (needs unshare)", () => {
  test.each([
    [".claude/settings.json", "", "--agents claude", SETTINGS],
    [".claude/settings.json", "ln ~/disk/file ~/disk/twin;", "--agents claude", SETTINGS],
    [".bashrc", "", "--shell", BASHRC],
  ])("~/%s stays as it was %s", async (file, prepare, options, text) => {
    const box = await new Sandbox().install();
    box.write("before", text);
    const { code, err } = await onTinyDisk(
      box,
      `cp ~/before ~/disk/file; mkdir -p ~/.claude; ln -s ~/disk/file ~/${file}; ${prepare} fill 2>/dev/null
       tollgate install ${options}; code=$?; cp ~/disk/file ~/after; ls ~/disk > ~/names; exit $code`,
    );
    expect(box.read("after")).toBe(text);
    expect(box.read("names")).not.toContain(".tmp");
    expect([code, err]).toEqual([1, expect.stringContaining("free some disk space")]);
  });

  test("the log gets no half line, and the push does not run", async () => {
    const box = await installed();
    box.config({ default_action: "allow" });
    box.write("before", `${" ".repeat(PAGE - 20)}\n`);
    await onTinyDisk(
      box,
      `cp ~/before ~/disk/audit.log; ln -s ~/disk/audit.log ~/.tollgate/; fill; git push; cp ~/disk/audit.log ~/after`,
    );
    expect([box.read("after"), box.pushed()]).toEqual([box.read("before"), false]);
  });

  test("Claude Code's file of variables gets no half line", async () => {
    const box = await new Sandbox().install();
    box.write("before", BASHRC);
    const start = `echo '{"hook_event_name":"SessionStart"}' | CLAUDE_ENV_FILE=~/disk/env tollgate hook claude`;
    await onTinyDisk(box, `cp ~/before ~/disk/env; fill; ${start}; cp ~/disk/env ~/after`);
    expect(box.read("after")).toBe(BASHRC);
  });

  test("a file that is mounted by itself, as in a container, is still changed", async () => {
    const box = await new Sandbox().install();
    box.write(".claude/settings.json", "");
    box.write("host.json", SETTINGS);
    await onTinyDisk(box, "mount --bind ~/host.json ~/.claude/settings.json; tollgate install --agents claude");
    expect(Object.keys(JSON.parse(box.read("host.json")))).toEqual(["permissions", "hooks"]);
  });
});

test("a settings file is replaced in one step, keeps its mode, and loses the draft of a killed writer", async () => {
  const box = await new Sandbox().install();
  const file = box.write(".claude/settings.json", SETTINGS);
  chmodSync(file, 0o640);
  const ended = box.start(["true"]);
  await ended.done;
  box.write(`${file}.${ended.child.pid}_${crypto.randomUUID()}.tmp`, "{");
  const before = statSync(file);
  await box.tollgate("install", "--agents", "claude");
  expect(statSync(file).ino).not.toBe(before.ino);
  expect([statSync(file).mode, readdirSync(join(box.root, ".claude"))]).toEqual([before.mode, ["settings.json"]]);
});

test("a file's hard links all get the change, and lose it again", async () => {
  const box = await new Sandbox().install();
  linkSync(box.write(".claude/settings.json", SETTINGS), join(box.root, "twin.json"));
  await box.tollgate("install", "--agents", "claude");
  expect(box.read("twin.json")).toContain("hook claude");
  await box.tollgate("uninstall");
  expect(box.read("twin.json")).toBe(SETTINGS);
});
