import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { hasGit } from "../../support/sandbox";
import { shop } from "./git-shop";

const cases = readFileSync(`${import.meta.dir}/../../cases/git.jsonl`, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  // Older git takes no settings from these.
  .filter(({ env, args }) => hasGit("2.31") || !(env?.GIT_CONFIG_COUNT || args[0]?.startsWith("--config-env")));

test("every line of the table gets the pattern of what git did", () => {
  const { box, read } = shop();
  const plain = box.read("work/.git/config");
  const found = cases.map((entry) => {
    box.write("work/.git/config", plain);
    for (const [key, value] of entry.git_config ?? []) box.git("config", "--add", key, value);
    return { ...entry, pattern: read(entry.args, { env: entry.env }).operations?.[0]?.pattern ?? null };
  });
  expect(found).toEqual(cases);
});
