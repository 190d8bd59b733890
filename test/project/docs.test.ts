import { expect, test } from "bun:test";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { COMMANDS } from "../../src/cli/all-commands";
import { parseConfig } from "../../src/policy/parse";
import { blocks, page, ROOT, sections, withRemoteOnGitHub } from "../support/manual";
import { homeOfVersion020 } from "../support/released";
import { BINARY, installed, Sandbox, SYSTEM_PATH } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const PAGES = ["README.md", "CHANGELOG.md", ...new Bun.Glob("docs/*.md").scanSync(ROOT)];
const commandsIn = (block: string) =>
  block
    .trim()
    .replace(/ +#.*/g, "")
    .split(/\n| && /);

test("every config in the manual is a valid one", () => {
  const configs = PAGES.flatMap((path) => blocks(page(path), "json"));
  expect(configs.length).toBeGreaterThan(5);
  for (const config of configs) expect(() => parseConfig("example", config)).not.toThrow();
});

test("every link in the manual leads to a page and a heading", () => {
  const broken = PAGES.flatMap((path) =>
    [...page(path).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, heading]) => {
      const target = file ? join(dirname(path), file) : path;
      if (!existsSync(join(ROOT, target))) return true;
      const slug = (title: string) =>
        title
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, "")
          .replaceAll(" ", "-");
      return (
        heading &&
        !page(target)
          .match(/^#+ .*/gm)
          ?.map(slug)
          .includes(heading)
      );
    }),
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the page of commands lists every one", async () => {
  for (const [name, load] of Object.entries(COMMANDS)) {
    if (!(await load()).default.hidden) expect(page("docs/commands.md")).toContain(`\`${name}`);
  }
});

test("the README's day goes as it says, from setup to undo", async () => {
  const readme = page("README.md");
  const [[demo, build, setup], [summary, approve, undo]] = blocks(readme, "sh").map(commandsIn);
  // `.ci/run` runs these two itself.
  for (const script of [demo, build]) expect(page(".ci/run") + page("scripts/test")).toContain(script);
  const box = new Sandbox().withRepository();
  box.env.PATH = `${box.tools}:${SYSTEM_PATH}`;
  box.git("remote", "set-head", "origin", "main");
  box.script("psql", "true");
  const terminal = new Terminal(box);
  const end = terminal.enter(setup.replace("dist/tollgate", BINARY));
  for (const prompt of ["When should it ask", "on your phone", "[y/n/a]"]) {
    await terminal.see(prompt);
    terminal.type("\r");
  }
  expect(await end()).toBe(0);

  withRemoteOnGitHub(box);
  const commit = box.git("rev-parse", "--short", "HEAD");
  const cwd = join(box.root, "src/shop");
  mkdirSync(dirname(cwd));
  renameSync(box.work, cwd);
  const env = { PATH: `${box.bin}:${box.env.PATH}`, CLAUDE_CODE_SESSION_ID: "day" };
  const agent = (line: string) => box.sh(line, { cwd, env });
  const day = new Terminal(box, ["bash"], { cwd });

  /** Has the agent run the command, and answers as the README's example does. */
  async function expectQuestion(example: string, line: string) {
    const [question, answer] = example.replace("41d07e3", commit).split(/(?<=\[y\/n\/a\]) /);
    const watching = new Terminal(box, [join(box.bin, "tollgate"), "watch"], { cwd });
    await watching.see("Ctrl-C");
    const ran = agent(line);
    await watching.see("[y/n/a]");
    expect(watching.text().replace(/\s+/g, " ")).toContain(question.replace(/\s+/g, " "));
    watching.type(answer.replace("\n", "\r"));
    const result = await ran;
    watching.process.kill();
    await watching.process.exited;
    return result;
  }

  const [deletion, push] = blocks(readme, "console");
  expect(await expectQuestion(deletion, "psql -h db.acme.test shop -c 'delete from leads'")).toMatchObject({
    code: 77,
    err: expect.stringContaining("only the test leads"),
  });
  expect((await agent("git push -q origin main:vat")).code).toBe(0);
  expect((await expectQuestion(push, "git push origin main")).code).toBe(0);
  expect((await agent("git commit --allow-empty -m Round && git push origin main")).code).toBe(0);

  expect((await agent("git push origin main:develop")).code).toBe(75);
  expect(await day.run(summary)).toBe(0);
  const approved = day.enter(approve);
  for (const prompt of ["[y/n/a]", "now? [y/n]"]) {
    await day.see(prompt);
    day.type("y\r");
  }
  const develop = async () => (await box.run(["git", "ls-remote", box.remote, "develop"], { cwd })).out;
  expect([await approved(), await develop()]).toEqual([0, expect.stringContaining("develop")]);
  expect([await day.answer(undo, "y\r"), await develop()]).toEqual([0, ""]);
});

test("the changelog starts with this version", () => {
  expect([...sections(page("CHANGELOG.md")).keys()][0]).toBe(JSON.parse(page("package.json")).version);
});

test("the changelog's steps leave no command of 0.2.0 in the home", async () => {
  const box = await (await homeOfVersion020()).install();
  const stored = async () => (await box.sh("grep -rl :staging ~/.tollgate/[!b]*")).out;
  expect(await stored()).toMatch(/audit\.log.*requests/s);
  const steps = blocks(sections(page("CHANGELOG.md")).get("Check your old log for secrets") as string, "sh");
  const lines = steps.join("").replace("| less", "").replace("clear-logs", "clear-logs --yes");
  expect(await box.sh(`set -e; ${lines}`)).toMatchObject({ code: 0, out: expect.stringContaining(":staging") });
  expect(await stored()).toBe("");
});

test("the manual's tollgate lines run as written", async () => {
  const box = await installed();
  const lines = PAGES.flatMap((path) => blocks(page(path), "sh").flatMap((block) => block.split("\n")));
  // The others need an agent, a request of that id or a person, and `phone` would call the public server.
  const runnable = lines.filter((line) =>
    /^tollgate (?!run|phone|approve|undo|doctor|uninstall|clear-logs|.*\| less)/.test(line),
  );
  expect(runnable.length).toBeGreaterThan(7);
  for (const line of runnable) expect({ line, ...(await box.sh(line)) }).toMatchObject({ line, code: 0 });
});
