import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { findOperations } from "../../src/recognise/operations";
import { realWorld } from "../../src/recognise/real-world";
import { commandLine, Project } from "../support/project";
import { REAL_GIT, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

function operations(line: string, files: Record<string, string> = {}) {
  const project = new Project().withRepository();
  for (const [name, text] of Object.entries(files)) project.write(`work/${name}`, text);
  const [tool, ...args] = commandLine(line).command;
  const world = realWorld(() => REAL_GIT);
  return findOperations({ tool, args, cwd: project.work, env: project.env }, world, () => []).operations;
}

const PUBLISH = "npm-publish";
const BOTH = "npm-publish git-push";
const ALL = "npm-publish git-push gh-release-create";
const ANALYSER = "@semantic-release/commit-analyzer";

test.each<[string, string, Record<string, string>?]>(
  [
    ["changeset publish", PUBLISH],
    ["npx @changesets/cli@2 publish --tag next", PUBLISH],
    ["pnpm changeset publish", "npm-publish pnpm-publish", { "pnpm-lock.yaml": "" }],
    ["changeset publish --dry-run", PUBLISH],
    ["changeset version", ""],
    ["changeset -m publish", ""],
    ["changeset publish --help", ""],
    ["bunx release-it minor --ci", BOTH],
    ["release-it --github.release", ALL],
    ["release-it --dryRun", BOTH],
    ["release-it --dry-run false", BOTH],
    ["release-it -d --no-dry-run", BOTH],
    ["release-it -Vd", ""],
    ["release-it --release-version", ""],
    ["release-it --no-npm", "git-push"],
    ["release-it --npm.publish=false --no-git.push", ""],
    ["release-it", "git-push gh-release-create", { ".release-it.yaml": "npm: false\ngithub:\n  release: true\n" }],
    ["release-it --npm.publish", BOTH, { ".release-it.json": '{ "npm": { "publish": false } }' }],
    ["release-it -c other.toml", PUBLISH, { "other.toml": "[git]\npush = false\n" }],
    ["release-it", ALL, { ".release-it.js": "export default { github: { release: true } }" }],
    ["release-it", BOTH, { ".release-it.json": "{" }],
    ["npx semantic-release", ALL],
    ["semantic-release", "git-push", { ".releaserc": `plugins: ["${ANALYSER}"]` }],
    ["semantic-release -p @semantic-release/npm", ALL, { ".releaserc": `plugins: ["${ANALYSER}"]` }],
    ["semantic-release", "git-push gh-release-create", { "package.json": '{ "private": true }' }],
    ["semantic-release --no-ci -d", ""],
    ["semantic-release", "", { ".releaserc.json": '{ "dryRun": true }' }],
    ["semantic-release --no-dry-run", ALL, { ".releaserc.json": '{ "dryRun": true }' }],
    ["yarn np patch", BOTH],
    ["np --no-publish", "git-push"],
    ["np --preview", ""],
    ["np --release-draft-only", ""],
    ["lerna publish", BOTH],
    ["lerna --loglevel info publish from-package", PUBLISH],
    ["lerna version --create-release github", "git-push gh-release-create"],
    ["lerna version --no-push", ""],
    ["lerna version", "", { "lerna.json": '{ "command": { "version": { "push": false } } }' }],
    ["lerna run publish", ""],
    ["nx release", PUBLISH],
    [
      "nx release minor",
      ALL,
      { "nx.json": '{"release":{"changelog":{"workspaceChangelog":{"createRelease":"github"}}}}' },
    ],
    ["nx release version --git-push", "git-push"],
    ["nx release version", ""],
    ["nx release --skip-publish", ""],
    ["nx release publish --dryRun", ""],
    ["nx release plan", ""],
    ["nx build release", ""],
    ["gh-pages -d dist", "git-push"],
    ["gh-pages -d dist -m -n", "git-push"],
    ["gh-pages -fd dist", "git-push-force"],
    ["gh-pages -d dist --no-push", ""],
    ["cargo release patch -x", "cargo-publish git-push"],
    ["cargo +stable release --execute --no-push", "cargo-publish"],
    ["cargo release push -x", "git-push"],
    ["cargo release -x", "git-push", { "release.toml": "publish = false\n" }],
    ["cargo ship", "cargo-publish git-push", { ".cargo/config.toml": '[alias]\nship = "release -x"\n' }],
    ["cargo release patch", ""],
    ["cargo release tag -x", ""],
  ].map(([line, patterns, files = {}]) => [line, patterns, files]),
)("%s comes to %p", (line, patterns, files) => {
  expect(
    operations(line, files)
      .map(({ pattern }) => pattern)
      .join(" "),
  ).toBe(patterns);
});

test("what is known of a release is named", () => {
  expect(operations("changeset publish")).toMatchObject([{ subject: "@acme/web@2.0.0" }]);
  expect(operations("release-it")).toMatchObject([
    { subject: "shop" },
    { remote: { name: "origin" }, destinations: ["refs/heads/main", "refs/tags/*"] },
  ]);
  expect(operations("gh-pages -d dist -b site")).toMatchObject([{ destinations: ["refs/heads/site", "refs/tags/*"] }]);
});

describe("a release, with a stand-in for the tool", () => {
  function shop(steps: string) {
    const box = new Sandbox().withRepository();
    const scripts = {
      ship: 'echo built > "$HOME/built" && npm run release',
      release: "release-it && git push origin HEAD:next",
    };
    box.write("work/package.json", JSON.stringify({ name: "shop", version: "1.0.0", scripts }));
    for (const [name, text] of Object.entries(scripts)) box.write(`scripts/${name}`, text);
    box.script("npm", '[ "$1" = run ] || exit 0; PATH="$PWD/node_modules/.bin:$PATH" sh "$HOME/scripts/$2"');
    box.script(join(box.work, "node_modules/.bin/release-it"), `set -e; ${steps}`);
    return box.install();
  }

  test("is one question before the first script starts, with the push that follows it", async () => {
    const box = await shop("git commit -q --allow-empty -m Release; npm publish; git push");
    const terminal = new Terminal(box);
    const end = terminal.enter("npm run ship");
    await terminal.see("allow npm [run ship]?");
    expect(box.read("built")).toBe("");
    expect(terminal.text()).toContain("main:next");
    terminal.type("y\r");
    expect([await end(), box.pushed()]).toEqual([0, true]);
  });

  test("covers the tags that it makes, where the push after it lets them follow", async () => {
    const box = await shop("git tag -am Release v1.0.1");
    const release = "release-it --no-git.push && git push --follow-tags";
    box.write("work/package.json", JSON.stringify({ name: "shop", version: "1.0.0", scripts: { release } }));
    box.write("scripts/release", release);
    expect(await new Terminal(box).answer("npm run release", "y\r")).toBe(0);
    expect(box.git("ls-remote", "origin")).toContain("refs/tags/v1.0.1");
  });

  test("says first that it pushes to the default branch", async () => {
    const box = await shop("git push");
    expect((await box.sh("tollgate exec -- node_modules/.bin/release-it")).code).toBe(75);
    expect((await box.json("pending"))[0].context[0]).toMatch(/^ +! main is (probably )?the default branch$/);
  });

  test("runs unasked where rules allow all of it", async () => {
    const box = await shop("npm publish; git push");
    box.config({ rules: [PUBLISH, "git-push"].map((pattern) => ({ pattern, action: "allow" })) });
    expect([(await box.sh("npm run ship")).code, box.pushed()]).toEqual([0, true]);
  });

  test("has a step stopped by a deny rule after the yes", async () => {
    const box = await shop("git push origin HEAD:frozen");
    box.config({ rules: [{ pattern: "git-push", branch: "frozen", action: "deny" }] });
    expect(await new Terminal(box).answer("npm run ship", "y\r")).toBe(77);
    expect(box.git("ls-remote", "origin")).not.toContain("frozen");
  });

  test("asks again before a step loses someone's work", async () => {
    const box = await shop("");
    box.script(join(box.work, "node_modules/.bin/gh-pages"), "git push -f origin main:gh-pages");
    const theirs = box.git("-c", "user.name=x", "commit-tree", "-m", "Their page", "HEAD^{tree}");
    box.git("push", "-q", box.remote, `${theirs}:refs/heads/gh-pages`);
    const terminal = new Terminal(box);
    const end = terminal.enter("tollgate exec -- node_modules/.bin/gh-pages -f -d dist");
    await terminal.see("[y/n/a]");
    terminal.type("y\r");
    await terminal.see("allow git [push -f origin main:gh-pages]?");
    terminal.type("n\r");
    expect(await end()).toBe(77);
  });
});
