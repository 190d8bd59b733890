/** With the npm and Bun that are at hand. scripts/test-package-tools adds pnpm and Yarn. */
import { describe, expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { testOwnCopy, withOwnVercel } from "../support/own-copy";
import { Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const REAL = { node: Bun.which("node"), npm: Bun.which("npm"), npx: Bun.which("npx"), bun: process.execPath };

function shop() {
  const box = withOwnVercel(new Sandbox());
  for (const [name, path] of Object.entries(REAL)) symlinkSync(path, join(box.tools, name));
  box.write(".npmrc", "update-notifier=false\noffline=true\n");
  return box.install();
}

describe.skipIf(Object.values(REAL).includes(null))("a project's own copy (skipped without Node and npm)", () => {
  testOwnCopy("npm run", shop);
  testOwnCopy("bun run", shop);

  test("npx asks once about the copy itself, and gates what another program starts", async () => {
    const box = await shop();
    const terminal = new Terminal(box);
    expect(await terminal.answer("npx vercel --prod", "y\r")).toBe(0);
    expect([box.read("deployed"), box.decisions()]).toEqual(["own --prod\n", ["allowed-once"]]);
    box.script(join(box.work, "node_modules/.bin/tasks"), "vercel --prod");
    expect((await box.sh("npx tasks")).code).toBe(75);
  });

  test.each(["bun ship.ts", "bun run ship.ts"])("a script that is %s meets the gate", async (go) => {
    const box = await shop();
    box.write("work/package.json", JSON.stringify({ scripts: { go } }));
    box.write("work/ship.ts", "await Bun.$`vercel --prod`;");
    await box.sh("bun run go");
    expect([box.read("deployed"), box.decisions()]).toEqual(["", ["unanswered"]]);
  });

  test("the user's script shell and NODE_OPTIONS stay as they are", async () => {
    const box = await shop();
    const shell = box.script("my-shell", 'echo mine; exec /bin/sh "$@"');
    box.write("work/.npmrc", `script-shell=${shell}\n`);
    const { out } = await box.sh("NODE_OPTIONS=--no-warnings npm run -s build");
    expect(out).toMatch(/^mine\n.*\noptions=--no-warnings\n$/);
    expect((await box.sh("npm run program")).code).toBe(75);
  });

  test("a copy that only a member of the workspace has is gated, and so is a tool of the watchlist", async () => {
    const box = await shop();
    box.config({ watch: [{ id: "ship", tool: "shipit", command: ["now"] }] });
    box.write("work/package.json", '{ "workspaces": ["web"] }');
    box.write("work/web/package.json", '{ "name": "web", "scripts": { "go": "sh go.sh" } }');
    box.write("work/web/go.sh", "shipit now");
    box.script(join(box.work, "web/node_modules/.bin/shipit"), "");
    expect((await box.sh("npm run go -w web")).code).toBe(75);
  });

  test("it is gated where the home is named through a link, by a manager that starts no shell by name", async () => {
    const box = await shop();
    symlinkSync(box.home, join(box.root, "my link"));
    const env = { TOLLGATE_HOME: join(box.root, "my link"), npm_config_script_shell: "/bin/sh" };
    box.write("work/package.json", JSON.stringify({ scripts: { go: ". ./ship.sh" } }));
    expect((await box.sh("npm run go", { env })).code).toBe(75);
  });

  test("it is gated where the home cannot take the shims", async () => {
    const box = await shop();
    box.write(join(box.home, "ahead"), "");
    expect((await box.sh("npm run shell", { env: { TMPDIR: box.root } })).code).toBe(75);
  });

  test("a wrapper that looks git up again does not go round in circles through the shell's shim", async () => {
    const box = await shop();
    const wrapper = box.script("git", "");
    box.write(wrapper, '#!/usr/bin/env bash\nexec git "$@"\n');
    box.write("work/ship.sh", "git --version");
    expect((await box.sh("npm run -s shell")).out).toStartWith("git version");
  });

  test.each(["npm", "bun"])(
    "without such a copy, a script of %s gets the variables that it always got",
    async (tool) => {
      const box = await shop();
      rmSync(join(box.work, "node_modules/.bin/vercel"));
      box.script(join(box.work, "node_modules/.bin/tsc"), "");
      box.script(join(box.work, "show.sh"), "env | grep -v ^_= | sort");
      const [shimmed, direct] = await Promise.all(
        ["", `${box.tools}/`].map((at) => box.sh(`${at}${tool} run --silent build`)),
      );
      expect(shimmed.out).toContain("npm_lifecycle_event=build");
      expect(shimmed).toEqual(direct);
    },
  );
});
