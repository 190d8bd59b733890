import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { realWorld } from "../../../src/recognise/real-world";
import { TOOLS } from "../../../src/recognise/tools/all-tools";
import { PACK_PATTERNS, PACKS } from "../../../src/recognise/tools/packs";
import { matchWatchlist } from "../../../src/recognise/tools/watchlist";
import type { Call } from "../../../src/recognise/vocabulary";
import { REAL_GIT, Sandbox, SYSTEM_PATH } from "../../support/sandbox";

const ROOT = join(import.meta.dir, "../../..");
const PATTERNS = [...TOOLS.flatMap(({ patterns }) => patterns), ...PACK_PATTERNS];
const world = realWorld(() => REAL_GIT);

function patternsOf(call: Call): string[] {
  const { operations = [], calls = [] } = TOOLS.find(({ names }) => names.includes(call.tool))?.read(call, world) ?? {};
  return [...operations, ...matchWatchlist(call, PACKS)]
    .map(({ pattern }) => pattern)
    .concat(calls.flatMap(patternsOf));
}

for (const { id, examples } of PATTERNS) {
  test(`the examples of ${id} get that pattern`, () => {
    const box = new Sandbox().withRepository();
    expect(examples).not.toBeEmpty();
    for (const example of examples) {
      const [tool, ...args] = example.split(" ");
      const [first] = patternsOf({ tool, args, cwd: box.work, env: { ...box.env, PATH: SYSTEM_PATH } });
      expect(first, example).toBe(id);
    }
  });
}

test("no two patterns share an id", () => {
  expect(new Set(PATTERNS.map(({ id }) => id)).size).toBe(PATTERNS.length);
});

test("docs/patterns.md is what scripts/patterns-doc writes", async () => {
  const box = new Sandbox();
  const { err } = await box.run([process.execPath, join(ROOT, "scripts/patterns-doc"), "patterns.md"]);
  expect(err).toBe("");
  const committed = readFileSync(join(ROOT, "docs/patterns.md"), "utf8");
  expect(committed, "run scripts/patterns-doc").toBe(box.read("work/patterns.md"));
});
