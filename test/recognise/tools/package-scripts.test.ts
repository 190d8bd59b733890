import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { isWhollyUnknown } from "../../../src/recognise/shell/command";
import { Project } from "../../support/project";

const MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const ROOT = "before; root-ship; after";

test.each([
  ["npm run ship -- --prod", "before; root-ship --prod; after"],
  ["npm run ship --prod", ROOT],
  ["npm runScript ship --ignore-scripts", "root-ship"],
  ["npm t", "root-test"],
  ["npm restart", "root-start"],
  ["npm run missing", ""],
  ["npm run constructor", ""],
  ["npm -C packages/web run ship", "web-ship"],
  ["npm run ship -ws", "docs-ship; web-ship"],
  ["npm run ship -ws --iwr", `${ROOT}; docs-ship; web-ship`],
  ["npm_config_workspace=docs npm run ship", "docs-ship"],
  ["npm explore left-pad -- vercel --prod", "vercel --prod"],
  ["npx -c 'vercel --prod'", "vercel --prod"],
  ["npx -p vercel 'vercel --prod ./site'", "vercel --prod ./site"],
  ["pnpm ship --prod", "before; root-ship --prod; after"],
  ["pnpm run ship -r", "before; root-ship -r; after"],
  ["pnpm run -r ship", "docs-ship; web-ship"],
  ["pnpm -F ./packages/w* ship", "web-ship"],
  ["pnpm -F web... ship", `${ROOT}; docs-ship; web-ship`],
  ["pnpm run /^(test|start)$/", "root-test; root-start"],
  ["pnpm -c exec 'vercel deploy' --prod", "vercel deploy --prod"],
  ["pnpm exec sh -c vercel", "sh -c vercel"],
  ["yarn ship -- --prod", "before; root-ship --prod; after"],
  ["yarn --cwd packages/web ship", "web-ship"],
  ["yarn workspace docs run ship", "docs-ship"],
  ["yarn workspaces run ship", "docs-ship; web-ship"],
  ["yarn workspaces foreach -Apt run ship", `${ROOT}; docs-ship; web-ship`],
  ["yarn web:only", "web-only"],
  ["yarn exec 'cd site; vercel' --prod", "cd site; vercel --prod"],
  ["bun ship -- --prod", "before; root-ship --prod; after"],
  ["bun test", ""],
  ["bun --cwd . test", "root-test"],
  ["bun --filter docs ship", "docs-ship"],
  ["bun run --cwd packages/web ship", "web-ship"],
  ["bun run --parallel test st*", "root-test; root-start"],
  ["bun exec 'vercel --prod'", "vercel --prod"],
])("%s runs %p", (line, scripts) => {
  expect(new Project().scripts(line)).toBe(scripts);
});

test.each([
  ["npm ci", "postinstall; prepare"],
  ["npm install left-pad", ""],
  ["npm rebuild", "postinstall; prepare"],
  ["npm install --ignore-scripts", ""],
  ["npm publish --dry-run", "prepare; postpublish"],
  ["npm pack", "prepare"],
  ["npm version", ""],
  ["npm version patch", "postversion"],
  ["pnpm i", "postinstall; prepare"],
  ["pnpm publish --ignore-scripts", ""],
  ["yarn", "postinstall; prepare"],
  ["yarn --version", ""],
  ["yarn publish", "postversion; prepare; postpublish"],
  ["bun install", "postinstall; prepare"],
  ["bun pm version patch", "postversion"],
])("%s runs the lifecycle scripts %p", (line, scripts) => {
  const project = new Project();
  const events = ["postinstall", "prepare", "postpublish", "postversion"];
  project.manifest(".", { scripts: Object.fromEntries(events.map((event) => [event, event])) });
  expect(project.scripts(line)).toBe(scripts);
});

test.each(MANAGERS)("%s runs a script in its package, with the package's binaries first on PATH", (manager) => {
  const project = new Project();
  const web = join(project.work, "packages/web");
  const [script] = project.reading(`${manager} run ship`, join(web, "src")).scripts;
  expect(script.cwd).toBe(web);
  expect(script.env.PATH).toStartWith(`${web}/node_modules/.bin:`);
  expect(script.env.PATH).toContain(`:${project.work}/node_modules/.bin:`);
  expect(script.env.PATH).toEndWith(`:${project.env.PATH}`);
});

test.each(["{", "null", "[1]", '{"scripts": 5, "workspaces": 5}', '{"scripts": {"ship": {}}}'])(
  "the package.json %s neither breaks a command nor hides a publish",
  (content) => {
    const project = new Project();
    project.write("work/package.json", content);
    for (const manager of MANAGERS) {
      expect(project.scripts(`${manager} run ship`)).toBe("");
      expect(project.reading(`${manager} install`)).toEqual({});
      expect(project.pattern(`${manager} publish`)).toBe(`${manager}-publish`);
    }
  },
);

test("a package.json that cannot be read does not break a command", () => {
  const project = new Project();
  mkdirSync(join(project.work, "odd/package.json"), { recursive: true });
  expect(project.reading("npm run ship", join(project.work, "odd"))).toEqual({});
});

test("a package.json with a byte order mark and CRLF is read", () => {
  const project = new Project();
  project.write("work/package.json", '\uFEFF{\r\n"scripts": {"ship": "root-ship"}\r\n}\r\n');
  expect(project.scripts("npm run ship")).toBe("root-ship");
});

test("pnpm-workspace.yaml names the members, with exclusions, and a circle of symlinks ends", () => {
  const project = new Project();
  project.manifest(".", {});
  project.manifest("packages/web/node_modules/dependency", { scripts: { ship: "dependency-ship" } });
  project.write("work/pnpm-workspace.yaml", "# members\npackages:\n  - packages/**\n  - '!**/docs'\n");
  expect(project.scripts("pnpm -r ship")).toBe("web-ship");
  symlinkSync("..", join(project.work, "packages/web/up"));
  expect(new Set(project.scripts("pnpm -r ship").split("; "))).toEqual(new Set(["web-ship"]));
});

test("an install runs the scripts of the whole workspace, but not from a package outside it", () => {
  const project = new Project();
  project.manifest("packages/web", { scripts: { postinstall: "member" } });
  project.manifest("example", { scripts: { postinstall: "outsider" } });
  expect(project.scripts("npm install")).toBe("member");
  expect(project.scripts("npm install", join(project.work, "example"))).toBe("outsider");
});

test("a script hides the binary of the same name", () => {
  const project = new Project();
  project.manifest(".", { scripts: { vercel: "echo" } });
  expect(project.pattern("yarn vercel --prod")).toBeNull();
});

test("Bun takes the place of npm run and npx in a script, and may be ahead of its own shim", () => {
  const project = new Project();
  project.manifest(".", { scripts: { ship: "npm run build --prod && npx vercel && my-npx x && npm publish" } });
  const [script] = project.reading("bun ship").scripts;
  expect(script.line).toBe("bun run build --prod && bun x vercel && my-npx x && npm publish");
  expect(script.unshimmed).toContain("bun");
});

test("under Yarn, run means yarn run", () => {
  const project = new Project();
  project.manifest(".", { scripts: { ship: "run build && npm run x" } });
  const [script] = project.reading("yarn ship").scripts;
  expect(script.line).toBe("yarn run build && npm run x");
});

test.each([
  ["npx -p vercel -c 'vercel --prod'", true],
  ["pnpm --package vercel dlx -c 'vercel --prod'", true],
  ["yarn dlx -p vercel sh -c 'vercel --prod'", true],
  ["npx -c 'vercel --prod'", false],
])("fetched binaries are an unknown directory at the front of PATH: %s", (line, isFetched) => {
  expect(isWhollyUnknown(new Project().reading(line).scripts[0].env.PATH)).toBe(isFetched);
});
