import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { refusal } from "../support/hook";
import { BINARY, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const NODE = Bun.which("node");
const NPM = Bun.which("npm");

const report = (copy: string) => `#!/usr/bin/env node
console.log("${copy}", require.main === module, process.execArgv, process.argv.slice(1));
process.exitCode = 3;
`;

function shop(scripts: object = {}) {
  const box = new Sandbox();
  symlinkSync(NODE, join(box.tools, "node"));
  symlinkSync(NPM, join(box.tools, "npm"));
  box.write(".npmrc", "update-notifier=false\noffline=true\n");
  box.write("work/package.json", JSON.stringify({ name: "shop", version: "1.0.0", scripts }));
  chmodSync(box.write("tools/vercel", report("global")), 0o755);
  return box;
}

describe.skipIf(!NODE || !NPM)("a shim that is given to node (skipped without Node and npm)", () => {
  test.each([
    "node $(which npm) --version",
    "node --max-old-space-size=4096 $(which vercel) dev 'a b'",
    "npm run -s dev",
    "npm run -s deep",
  ])("%s runs as it does without tollgate", async (line) => {
    const box = shop({ dev: "node --max-old-space-size=4096 $(which vercel) dev", deep: "sh dev.sh" });
    box.write("work/dev.sh", 'node "$(command -v vercel)" dev');
    const without = await box.sh(line);
    expect(without.out).not.toBe("");
    await box.install();
    expect(await box.sh(line)).toEqual(without);
  });

  test("a script gets the project's own copy, also as an ES module", async () => {
    const box = await shop({ dev: "node --no-warnings $(which vercel) dev" }).install();
    const own = box.write(
      "work/node_modules/vercel/cli.mjs",
      'import "node:fs"; console.log("own", process.execArgv);',
    );
    chmodSync(own, 0o755);
    box.write("work/node_modules/.bin/other", "");
    symlinkSync(own, join(box.work, "node_modules/.bin/vercel"));
    expect(await box.sh("npm run -s dev")).toMatchObject({ code: 0, out: "own [ '--no-warnings' ]\n" });
  });

  test("a watched command is still asked about", async () => {
    const box = await shop().install();
    const line = "node $(which vercel) --prod";
    expect(await refusal(box, "vercel --prod")).toBeNull();
    expect(await box.sh(line)).toMatchObject({ code: 75, out: "" });
    expect(await new Terminal(box).answer(line, "y\r")).toBe(3);
  });

  test("a home whose path cannot stand in a script's first line gets plain shims", async () => {
    const box = shop();
    const home = join(box.root, "my home");
    await box.run([BINARY, "install"], { env: { TOLLGATE_HOME: home } });
    expect((await box.run([join(home, "bin/vercel"), "--prod"])).code).toBe(75);
  });

  test("uninstall leaves nothing of it", async () => {
    const box = await shop().install();
    expect(existsSync(join(box.bin, "tollgate.cjs"))).toBe(true);
    await box.tollgate("uninstall");
    expect(["tollgate.cjs", "vercel"].filter((name) => existsSync(join(box.bin, name)))).toEqual([]);
  });
});
