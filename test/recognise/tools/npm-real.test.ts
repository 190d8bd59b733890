/** Real npm against a registry on the loopback interface: what it sends must be what the grammar said. */
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onCleanUp } from "../../support/cleanup";
import { commandLine, Project } from "../../support/project";

const NPM = Bun.which("npm");
const NODE = Bun.which("node");

const TABLE = readFileSync(join(import.meta.dir, "../../cases/tools.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter(({ tool }) => tool === "npm")
  .map(({ args, env = {} }) => [...Object.entries(env).map((pair) => pair.join("=")), "npm", ...args].join(" "));

const SPELLINGS = [
  "npm pu",
  "npm -- publish",
  "npm -dfw web pub",
  "npm --color always --json true publish",
  "npm --loglevel=warn --unknown publish",
  "npm publish --workspaces",
  "npm publish --dry",
  "npm publish -dry-run",
  "npm publish --dry-run=false",
  "npm publish --no-no-dry-run",
  "npm publish --no-dry-run false",
  "npm publish --dry-run --no-dr",
  "npm publish --otp --dry-run",
  "npm publish --tag-version-prefix --dry-run",
  "npm publish --otp -h",
  "npm publish --help false",
  "npm publish -v",
  "npm help-search publish",
  "NPM_CONFIG_DRY_RUN=true npm publish",
  "npm unp acme-shop@0.9.0",
  "npm_config_dry_run=true npm unpublish acme-shop@0.9.0",
];

/** Lines that start the project's own `vercel`, a stand-in that records its arguments. */
const RUNNERS = [
  "npx vercel --prod",
  "npx -y vercel@64.0.2 deploy --prod",
  "npx --no-install -q vercel build --prod",
  "npx --loglevel warn -- vercel --prod",
  "npm exec vercel --prod",
  "npm x vercel -- deploy --prod",
];

function withRegistry() {
  const project = new Project();
  const sent = new Set();
  const registry = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      const { origin, pathname } = new URL(request.url);
      if (request.method !== "GET") {
        sent.add(pathname.includes("/-rev/") ? "npm-unpublish" : "npm-publish");
        return Response.json({ ok: true });
      }
      if (pathname !== "/acme-shop") return Response.json({}, { status: 404 });
      const release = (version) => [version, { name: "acme-shop", version, dist: { tarball: `${origin}/a.tgz` } }];
      const versions = Object.fromEntries(["0.9.0", "0.9.1"].map(release));
      return Response.json({ name: "acme-shop", _rev: "1", "dist-tags": { latest: "0.9.1" }, versions });
    },
  });
  onCleanUp(() => registry.stop(true));
  project.write(".npmrc", `//${registry.url.host}/:_authToken=test\nupdate-notifier=false\naudit=false\n`);
  project.manifest("packages/web", { name: "web", version: "2.0.0" });
  project.env.npm_config_registry = registry.url.href;
  project.env.PATH = `${dirname(NPM)}:${dirname(NODE)}:${project.env.PATH}`;
  return { project, sent };
}

describe.skipIf(!NPM || !NODE)("real npm (skipped unless npm and node are on PATH)", () => {
  test.each([...TABLE, ...SPELLINGS])("%s sends what its pattern says", async (line) => {
    const { project, sent } = withRegistry();
    const { command, env } = commandLine(line);
    const pattern = project.pattern(line);
    await project.run(command, { env });
    expect([...sent]).toEqual(pattern ? [pattern] : []);
  });

  test.each(RUNNERS)("%s hands on the arguments that the grammar says", async (line) => {
    const { project } = withRegistry();
    project.manifest("node_modules/vercel", { name: "vercel", version: "64.0.2", bin: { vercel: "cli" } });
    project.script(join(project.work, "node_modules/.bin/vercel"), 'echo vercel "$@"');
    const [{ tool, args }] = project.reading(line).calls;
    expect((await project.run(commandLine(line).command)).out.trim()).toBe([tool, ...args].join(" "));
  });
});
