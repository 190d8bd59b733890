/** What every package manager must do for a project that has its own `vercel`. */
import { expect, test } from "bun:test";
import { join } from "node:path";
import type { Sandbox } from "./sandbox";
import { Terminal } from "./terminal";

const SCRIPTS = {
  shell: "sh ship.sh",
  program: "node ship.cjs",
  deep: "make -s ship",
  nested: "sh nested.sh",
  plain: "vercel --prod",
  build: "./show.sh",
};

export function withOwnVercel(box: Sandbox, more: object = {}) {
  box.write("work/package.json", JSON.stringify({ name: "shop", version: "1.0.0", scripts: SCRIPTS, ...more }));
  box.write("work/ship.sh", "vercel --prod\n");
  box.write(
    "work/ship.cjs",
    'process.exit(require("child_process").spawnSync("vercel", ["--prod"], { stdio: "inherit" }).status)',
  );
  box.write("work/nested.sh", "case $npm_config_user_agent in yarn*) yarn vercel --prod ;; *) npm run shell ;; esac\n");
  box.write("work/Makefile", "ship:\n\tnode ship.cjs\n");
  box.script(join(box.work, "show.sh"), 'echo "path=$PATH"; echo "options=$NODE_OPTIONS"');
  box.script(join(box.work, "node_modules/.bin/vercel"), 'echo "own $*" >> "$HOME/deployed"');
  box.script("vercel", 'echo "global $*" >> "$HOME/deployed"');
  return box;
}

/** `run` is what stands before a script's name. */
export function testOwnCopy(run: string, shop: () => Promise<Sandbox>) {
  test.each(["shell", "program", "deep"])(
    `${run} %s meets the gate, and the project's copy then runs`,
    async (name) => {
      const box = await shop();
      expect(await new Terminal(box).answer(`${run} ${name}`, "y\r")).toBe(0);
      expect(box.read("deployed")).toBe("own --prod\n");
      expect(box.log()).toMatchObject([{ binary: "vercel", decision: "allowed-once" }]);
    },
  );

  test(`${run} plain, which can be read beforehand, is one question and one line of the log`, async () => {
    const box = await shop();
    expect(await new Terminal(box).answer(`${run} plain`, "y\r")).toBe(0);
    expect([box.read("deployed"), box.decisions()]).toEqual(["own --prod\n", ["allowed-once"]]);
  });

  test.each(["shell", "nested"])(`${run} %s deploys nothing with nobody to ask`, async (name) => {
    const box = await shop();
    expect((await box.sh(`${run} ${name}`)).code).not.toBe(0);
    expect([box.read("deployed"), box.decisions()]).toEqual(["", ["unanswered"]]);
  });
}
