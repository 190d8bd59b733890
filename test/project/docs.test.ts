import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { COMMANDS } from "../../src/cli/all-commands";
import { parseConfig } from "../../src/policy/parse";
import { BINARY, installed, Sandbox, SYSTEM_PATH, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const ROOT = join(import.meta.dir, "../..");
const PAGES = ["README.md", ...new Bun.Glob("docs/*.md").scanSync(ROOT)];
const text = (page: string) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page: string, language: string) =>
  [...text(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, block]) => block);

test("every config in the manual is a valid one", () => {
  const configs = PAGES.flatMap((page) => blocks(page, "json"));
  expect(configs.length).toBeGreaterThan(5);
  for (const config of configs) expect(() => parseConfig("example", config)).not.toThrow();
});

test("every link in the manual leads to a page and a heading", () => {
  const broken = PAGES.flatMap((page) =>
    [...text(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, heading]) => {
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(join(ROOT, target))) return true;
      const slug = (title: string) =>
        title
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, "")
          .replaceAll(" ", "-");
      return (
        heading &&
        !text(target)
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
    if (!(await load()).default.hidden) expect(text("docs/commands.md")).toContain(`\`${name}`);
  }
});

test("the README's day goes as it says, from setup to undo", async () => {
  const [checkout, [build, setup], later] = blocks("README.md", "sh").map((block) =>
    block
      .trim()
      .replace(/ +#.*/g, "")
      .split(/\n| && /),
  );
  // `.ci/run` runs these three itself.
  for (const script of [...checkout, build]) expect(text(".ci/run") + text("scripts/test")).toContain(script);
  const box = new Sandbox().withRepository();
  box.env.PATH = `${box.tools}:${SYSTEM_PATH}`;
  box.git("remote", "set-head", "origin", "main");
  const terminal = new Terminal(box);
  const end = terminal.enter(setup.replace("dist/tollgate", BINARY));
  for (const prompt of ["When should it ask", "on your phone", "[y/n/a]"]) {
    await terminal.see(prompt);
    terminal.type("\r");
  }
  expect(await end()).toBe(0);

  const day = new Terminal(box, ["bash"]);
  expect(await day.run("git push -q origin main:vat")).toBe(0);
  expect(await day.answer("git push origin main", "b\r")).toBe(0);
  const pictured = blocks("README.md", "console")[0].trim().split("\n");
  for (const line of pictured.filter((each) => !/acme|41d07e3/.test(each))) expect(day.text()).toContain(line);
  const before = box.git("rev-parse", "HEAD");
  box.commit("Round totals per line");
  expect((await box.run(["bash", "-lc", "git push origin main"])).code).toBe(75);

  const [approve, log, undo] = later;
  const approved = day.enter(approve);
  for (const prompt of ["no longer waiting", "now? [y/n]"]) {
    await day.see(prompt);
    day.type("y\r");
  }
  expect([await approved(), box.pushed(), await day.run(log)]).toEqual([0, true, 0]);
  expect(await day.answer(undo, "y\r")).toBe(0);
  expect(box.git("ls-remote", "origin", "main")).toStartWith(before);
});

test("the recipe for cron pushes the backup, logs it in the job's home, and denies the rest", async () => {
  const box = await installed();
  box.write(".tollgate-jobs/config.json", blocks("docs/security.md", "json")[0]);
  const line = blocks("docs/security.md", "sh")[0].replace("0 3 * * * cd ~/notes", "cd ~/work");
  const cron = (text: string) => box.run(["/bin/sh", "-c", text], { env: { PATH: SYSTEM_PATH } });
  expect((await cron(line)).code).toBe(0);
  expect((await cron(line.replace("backup/notes", "main"))).code).toBe(77);
  expect(box.read(".tollgate-jobs/audit.log")).toMatch(/allowed-rule.*\n.*denied-rule/);
});

test("the manual's tollgate lines run as written", async () => {
  const box = await installed();
  const lines = PAGES.flatMap((page) => blocks(page, "sh").flatMap((block) => block.split("\n")));
  // The others need an agent, a request of that id or a person, and `phone` would call the public server.
  const runnable = lines.filter((line) => /^tollgate (?!run|phone|approve|undo|doctor|uninstall)/.test(line));
  expect(runnable.length).toBeGreaterThan(7);
  for (const line of runnable) expect({ line, ...(await box.sh(line)) }).toMatchObject({ line, code: 0 });
});

test.skipIf(!Bun.which("jq") || !Bun.which("curl"))(
  "the recipe for a notifier sends the question (needs jq and curl)",
  async () => {
    const box = await installed();
    let sent = "";
    using server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      async fetch(request) {
        sent = await request.text();
        return new Response();
      },
    });
    box.write(
      ".tollgate/config.json",
      blocks("docs/asking.md", "json")[0].replace("https://ntfy.example/", server.url.href),
    );
    const push = box.sh("git push");
    expect(await until(() => sent)).toContain(
      "Fix the VAT table\n  why: no rule allows pushes here\ntollgate: allow git [push]? [y/n/a]\n",
    );
    await box.sh(sent.trim().split("\n").at(-1) as string);
    expect((await push).code).toBe(0);
  },
);
