import { describe, expect, test } from "bun:test";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { REAL_GIT, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

/** The package managers are stand-ins that run `<tool> run <name>` as the real ones do. */
async function shop(scripts: Record<string, string>) {
  const box = new Sandbox().withRepository();
  box.write("work/package.json", JSON.stringify({ name: "shop", version: "1.0.0", scripts }));
  for (const [name, text] of Object.entries(scripts)) box.write(`scripts/${name}`, text);
  for (const tool of ["npm", "pnpm", "yarn", "bun"]) {
    box.script(tool, 'PATH="$PWD/node_modules/.bin:$PATH" exec sh "$HOME/scripts/$2"');
  }
  box.script(join(box.work, "node_modules/.bin/vercel"), 'echo "$*" >> "$HOME/deployed"');
  return box.install();
}

describe("a package script", () => {
  test.each(["npm", "pnpm", "yarn", "bun"])(
    "that runs the project's own vercel is gated by the %s shim",
    async (tool) => {
      const box = await shop({ deploy: "vercel --prod" });
      expect((await box.sh(`${tool} run deploy`)).code).toBe(75);
      expect(box.read("deployed")).toBe("");
      expect(box.log()).toMatchObject([{ binary: tool, args: ["run", "deploy"], pattern: "vercel-deploy-prod" }]);
    },
  );

  test("runs after one yes, however deep the deploy lies", async () => {
    const box = await shop({ ship: "echo building && npm run deploy", deploy: "cd . && vercel deploy --prod" });
    expect(await new Terminal(box).answer("npm run ship", "y\r")).toBe(0);
    expect(box.read("deployed")).toBe("deploy --prod\n");
    expect(box.decisions()).toEqual(["allowed-once"]);
  });

  test("leaves its git push to the git shim, which sees the commit that the script makes", async () => {
    const box = await shop({ release: "git commit -q --allow-empty -m Release && git push" });
    expect(await box.json("explain", "--", "npm", "run", "release")).toMatchObject({ pattern: "git-push" });
    const terminal = new Terminal(box);
    expect(await terminal.answer("npm run release", "y\r")).toBe(0);
    expect(terminal.text()).toMatch(/2 commits\n {4}\w+ Release\n/);
    expect(box.log()).toMatchObject([{ binary: "git" }]);
  });

  test.each([
    `${REAL_GIT} push`,
    "TOLLGATE=off git push",
    "cross-env TOLLGATE_HOME=/nowhere git push",
    "PATH=/usr/bin:/bin git push",
    "run-s lint deploy",
    'concurrently "vercel --prod" "sleep 1"',
    "git push; echo 'unclosed",
  ])("is gated outside where it would miss the shim: %s", async (line) => {
    const box = await shop({ go: line, deploy: "vercel --prod" });
    box.config({ default_action: "deny" });
    const { code } = await box.sh("npm run go");
    expect([code, box.pushed(), box.read("deployed")]).toEqual([77, false, ""]);
  });

  test.each(["vercel build", "echo 'vercel --prod'", "echo it's", "npm run loop"])(
    "is not watched: %s",
    async (line) => {
      const box = await shop({ go: line, loop: "npm run go" });
      expect(await box.json("explain", "--", "npm", "run", "go")).toMatchObject({ pattern: null, action: "pass" });
    },
  );

  test("gets no allow from a branch that it leaves before the push", async () => {
    const box = await shop({
      here: `${REAL_GIT} push origin HEAD`,
      there: `git checkout main && ${REAL_GIT} push origin HEAD`,
    });
    box.git("checkout", "-qb", "feature/a");
    box.config({ rules: [{ pattern: "git-push", branch: "feature/*", action: "allow" }] });
    expect((await box.sh("npm run here")).code).toBe(0);
    expect((await box.sh("npm run there")).code).toBe(75);
    expect(box.pushed()).toBe(false);
  });
});

test.each([
  ["bun run deploy", "package.json", '{ // ours\n "scripts": { "deploy": "vercel --prod", }, }'],
  ["pnpm run deploy", "package.yaml", "scripts:\n  deploy: vercel --prod\n"],
  ["pnpm run deploy", "package.json5", "{ scripts: { deploy: 'vercel --prod' } }"],
  ["npm run deploy -ws", "apps/a/b/c/d/e/f/g/package.json", '{ "scripts": { "deploy": "vercel --prod" } }'],
])("%s finds the script in %s", async (line, file, text) => {
  const box = new Sandbox();
  if (file.startsWith("apps")) box.write("work/package.json", '{ "workspaces": ["apps/**"] }');
  box.write(`work/${file}`, text);
  expect(await box.json("explain", "--", ...line.split(" "))).toMatchObject({ pattern: "vercel-deploy-prod" });
});

describe("a shell alias", () => {
  test("of git is explained, and asked about once, by the push in it", async () => {
    const box = await shop({});
    box.git("config", "alias.up", '!f() { git push origin "$1"; }; f');
    expect(await box.json("explain", "--", "git", "up", "main")).toMatchObject({
      pattern: "git-push",
      destinations: ["refs/heads/main"],
    });
    expect(await new Terminal(box).answer("git up main", "y\r")).toBe(0);
    expect(box.log()).toMatchObject([{ args: ["push", "origin", "main"] }]);
  });

  test("of git is gated outside when no exec path can be made", async () => {
    const box = await shop({});
    box.git("config", "alias.up", "!git push");
    rmSync(join(box.home, "git"), { recursive: true });
    chmodSync(box.write(join(box.home, "git"), ""), 0o400);
    expect((await box.sh("git up")).code).toBe(75);
    expect([box.pushed(), box.log()[0].args]).toEqual([false, ["up"]]);
  });

  test("of gh is one question, asked before gh starts", async () => {
    const box = await shop({});
    box.write(".config/gh/config.yml", "aliases:\n  ship: '!gh pr merge \"$1\" --squash'\n");
    box.script("gh", 'if [ "$1" = ship ]; then gh pr merge "$2" --squash; else echo "$*" > "$HOME/merged"; fi');
    const terminal = new Terminal(box);
    expect(await terminal.answer("gh ship 7", "y\r")).toBe(0);
    expect(terminal.text().match(/tollgate: allow .*\]\?/g)).toEqual(["tollgate: allow gh [ship 7]?"]);
    expect(box.read("merged")).toBe("pr merge 7 --squash\n");
  });
});
