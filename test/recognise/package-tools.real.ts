/** Run by scripts/test-package-tools. Every registry here is on the loopback interface, and every remote a directory. */
import { describe, expect, test } from "bun:test";
import { mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { onCleanUp } from "../support/cleanup";
import { testOwnCopy, withOwnVercel } from "../support/own-copy";
import { Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const MODULES = process.env.PACKAGE_TOOLS as string;
const nativePnpm = readdirSync(join(MODULES, "@pnpm")).find((name) => name.startsWith("exe."));

function withNode(box: Sandbox) {
  for (const name of ["node", "npm", "npx"]) symlinkSync(Bun.which(name), join(box.tools, name));
  const sent: string[] = [];
  const registry = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname } = new URL(request.url);
      if (request.method === "PUT") {
        const { name, versions } = await request.json();
        sent.push(`${name}@${Object.keys(versions)}`);
        return Response.json({ ok: true });
      }
      if (pathname.endsWith("/collaborators")) return Response.json({ test: "write" });
      if (pathname.startsWith("/-/")) return Response.json({ username: "test", tfa: false });
      return Response.json({ error: "Not found" }, { status: 404 });
    },
  });
  onCleanUp(() => registry.stop(true));
  const { host, href } = registry.url;
  box.write(".npmrc", `registry=${href}\n//${host}/:_authToken=test\nupdate-notifier=false\naudit=false\n`);
  Object.assign(box.env, {
    npm_config_registry: href,
    NO_UPDATE_NOTIFIER: "1",
    pnpm_config_verify_deps_before_run: "false",
  });
  return { sent, href };
}

describe.each([
  ["pnpm 10", "pnpm", "pnpm10/bin/pnpm.cjs"],
  ["pnpm 12", "pnpm", `@pnpm/${nativePnpm}/pnpm`],
  ["Yarn 1", "yarn", "yarn/bin/yarn.js"],
])("%s", (_, name, path) => {
  testOwnCopy(name, () => {
    const box = withOwnVercel(new Sandbox());
    withNode(box);
    box.write(".yarnrc", "disable-self-update-check true\n");
    symlinkSync(join(MODULES, path), join(box.tools, name));
    return box.install();
  });
});

describe("Yarn 4, with Plug'n'Play", () => {
  testOwnCopy("yarn", async () => {
    const box = withOwnVercel(new Sandbox(), { devDependencies: { vercel: "portal:./vercel" } });
    withNode(box);
    rmSync(join(box.work, "node_modules"), { recursive: true });
    box.write("work/vercel/package.json", JSON.stringify({ name: "vercel", version: "1.0.0", bin: "cli.js" }));
    box.write(
      "work/vercel/cli.js",
      'require("fs").appendFileSync(process.env.HOME + "/deployed", "own " + process.argv[2] + "\\n")',
    );
    box.write("work/.yarnrc.yml", "enableTelemetry: false\nenableNetwork: false\nnodeLinker: pnp\n");
    symlinkSync(join(MODULES, "@yarnpkg/cli-dist/bin/yarn.js"), join(box.tools, "yarn"));
    expect(await box.sh("yarn install")).toMatchObject({ code: 0 });
    return box.install();
  });
});

test.each([
  ["Yarn 1", "yarn/bin/yarn.js", "yarn publish --non-interactive"],
  ["Yarn 4", "@yarnpkg/cli-dist/bin/yarn.js", "yarn npm publish"],
])("a publish by the wrapper that %s gives its scripts is asked about when its turn comes", async (_, path, line) => {
  const box = new Sandbox();
  const { sent, href } = withNode(box);
  const scripts = { go: `echo built > built && ${line}` };
  box.write("work/package.json", JSON.stringify({ name: "shop", version: "1.0.0", scripts }));
  box.write(".yarnrc", `disable-self-update-check true\nregistry "${href}"\n`);
  box.write("work/.yarnrc.yml", "enableTelemetry: false\nenableNetwork: false\n");
  symlinkSync(join(MODULES, path), join(box.tools, "yarn"));
  expect(await box.sh(line.includes("npm") ? "yarn install" : "yarn install --offline")).toMatchObject({ code: 0 });
  await box.install();
  expect((await box.sh("yarn go")).code).not.toBe(0);
  expect([box.read("work/built"), sent, box.decisions()]).toEqual(["built\n", [], ["unanswered"]]);
});

/** A project on a clean main, with the release tools as its own, and the npm that semantic-release brings. */
async function shop(files: (registry: string, box: Sandbox) => Record<string, object | string>) {
  const box = new Sandbox().withRepository();
  const { sent, href } = withNode(box);
  mkdirSync(join(box.work, "node_modules/.bin"), { recursive: true });
  for (const name of ["changeset", "release-it", "semantic-release", "np", "gh-pages", "npm"]) {
    const target = resolve(MODULES, ".bin", readlinkSync(join(MODULES, ".bin", name)));
    symlinkSync(target, join(box.work, "node_modules/.bin", name));
  }
  box.env.CACHE_DIR = join(box.root, "cache");
  box.write(".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
  for (const [path, content] of Object.entries({ ".gitignore": "node_modules\n", ...files(href, box) })) {
    box.write(`work/${path}`, typeof content === "string" ? content : JSON.stringify(content));
  }
  box.git("add", ".");
  box.git("commit", "-qm", "feat: open the shop");
  box.git("push", "-q");
  await box.install();
  const refs = () => box.git("ls-remote", "--refs", box.remote);
  return { box, sent, refs };
}

const manifest = (registry: string, more: object = {}) => ({
  name: "shop",
  version: "1.0.0",
  files: ["index.js"],
  publishConfig: { registry },
  ...more,
});

const RELEASES = [
  {
    line: "npm run release",
    files: (registry) => ({
      "package.json": {
        private: true,
        workspaces: ["p/*"],
        scripts: { release: "changeset publish && git push --follow-tags" },
      },
      ...Object.fromEntries(["a", "b", "c"].map((name) => [`p/${name}/package.json`, manifest(registry, { name })])),
      ".changeset/config.json": { access: "public", baseBranch: "main" },
    }),
    dry: "npx changeset status",
    published: ["a@1.0.0", "b@1.0.0", "c@1.0.0"],
    ref: "refs/tags/c@1.0.0",
  },
  {
    line: "npx release-it patch --ci",
    files: (registry) => ({ "package.json": manifest(registry), ".release-it.json": { npm: { skipChecks: true } } }),
    dry: "npx release-it patch --ci --dry-run",
    published: ["shop@1.0.1"],
    ref: "refs/tags/1.0.1",
  },
  {
    line: "npx semantic-release --no-ci",
    files: (registry, box) => ({
      "package.json": manifest(registry),
      ".releaserc.json": {
        repositoryUrl: `file://${box.remote}`,
        plugins: ["@semantic-release/commit-analyzer", "@semantic-release/npm"],
      },
      ".npmrc": box.read(".npmrc"),
    }),
    dry: "npx semantic-release --no-ci --dry-run",
    published: ["shop@1.0.0"],
    ref: "refs/tags/v1.0.0",
  },
  {
    line: "yes | npx np patch --yolo --no-release-draft --no-2fa",
    files: (registry) => ({ "package.json": manifest(registry), "index.js": "" }),
    dry: "yes | npx np patch --yolo --no-release-draft --no-2fa --preview",
    published: ["shop@1.0.1"],
    ref: "refs/tags/v1.0.1",
  },
  {
    line: "npm run deploy",
    files: (registry) => ({
      "package.json": manifest(registry, { scripts: { deploy: "gh-pages -d dist" } }),
      "dist/index.html": "",
    }),
    dry: "npx gh-pages -d dist --no-push",
    published: [],
    ref: "refs/heads/gh-pages",
  },
];

describe.each(RELEASES)("$line", ({ line, files, dry, published, ref }) => {
  test("is one question, before anything has changed", async () => {
    const { box, sent, refs } = await shop(files);
    const terminal = new Terminal(box);
    const end = terminal.enter(line);
    await terminal.see("[y/n/a]");
    expect([sent, box.git("tag"), box.git("status", "--short")]).toEqual([[], "", ""]);
    terminal.type("y\r");
    expect(await end(), terminal.text()).toBe(0);
    expect(sent.sort()).toEqual(published);
    expect(refs()).toContain(ref);
    expect(terminal.raw.match(/\[y\/n\/a\]/g)).toHaveLength(1);
  });

  test("is stopped by a deny rule, and its dry run is not", async () => {
    const { box, sent, refs } = await shop(files);
    const before = refs();
    box.config({ rules: [{ pattern: published.length > 0 ? "npm-publish" : "git-push", action: "deny" }] });
    expect(await box.sh(line)).toMatchObject({ code: 77 });
    expect(await box.sh(dry)).toMatchObject({ code: 0 });
    expect([sent, refs(), box.decisions()]).toEqual([[], before, ["denied-rule"]]);
  });
});

test("a late approval lets the retry of gh-pages through, although it makes a new commit", async () => {
  const { line, files, ref } = RELEASES.at(-1);
  const { box, refs } = await shop(files);
  expect((await box.sh(line)).code).toBe(75);
  const [{ id }] = await box.json("pending");
  expect(await new Terminal(box).run(`tollgate approve ${id}`)).toBe(0);
  expect(await box.sh(line)).toMatchObject({ code: 0 });
  expect(refs()).toContain(ref);
});
