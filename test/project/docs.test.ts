import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { COMMANDS } from "../../src/cli/all-commands";
import { parseConfig } from "../../src/policy/parse";
import { installed, until } from "../support/sandbox";

const ROOT = join(import.meta.dir, "../..");
const PAGES = ["README.md", ...new Bun.Glob("docs/*.md").scanSync(ROOT)];
const text = (page: string) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page: string, language: string) =>
  [...text(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, block]) => block);

test("every config in the manual is a valid one", () => {
  const configs = PAGES.flatMap((page) => blocks(page, "json")).filter((block) => /"(rules|notify)"/.test(block));
  expect(configs.length).toBeGreaterThan(3);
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

test("the manual's tollgate lines run as written", async () => {
  const box = await installed();
  const lines = PAGES.flatMap((page) => blocks(page, "sh").flatMap((block) => block.split("\n")));
  // The others need an agent, a request of that id or a person, and `phone` would call the public server.
  const runnable = lines.filter((line) => /^tollgate (?!run|phone|approve|doctor|uninstall)/.test(line));
  expect(runnable.length).toBeGreaterThan(8);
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
    expect(await until(() => sent)).toContain("Fix the VAT table\ntollgate: allow git [push]? [y/n/a]\n");
    await box.sh(sent.trim().split("\n").at(-1) as string);
    expect((await push).code).toBe(0);
  },
);
