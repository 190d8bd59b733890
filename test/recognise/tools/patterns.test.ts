/** Checks every table against its own examples. */
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { realWorld } from "../../../src/recognise/real-world";
import { allTables, hasTable, readCall, tableFor } from "../../../src/recognise/tools/all-tools";
import type { Call } from "../../../src/recognise/vocabulary";
import { commandLine } from "../../support/project";
import { REAL_GIT, Sandbox, SYSTEM_PATH } from "../../support/sandbox";

const ROOT = join(import.meta.dir, "../../..");
const world = realWorld(() => REAL_GIT);

function patternsOfCall(call: Call): string[] {
  const { operations = [], calls = [] } = readCall(call, world) ?? {};
  return operations.map(({ pattern }) => pattern).concat(calls.flatMap(patternsOfCall));
}

function patternsOfLine(line: string, box: Sandbox): string[] {
  const { command, env } = commandLine(line);
  const [tool, ...args] = command;
  expect(hasTable(tool), `${tool} has a line in all-tools.ts`).toBe(true);
  return patternsOfCall({ tool, args, cwd: box.work, env: { ...box.env, PATH: SYSTEM_PATH, ...env } });
}

describe.each(allTables().map((table) => [table.names[0], table]))("the table of %s", (_, table) => {
  test("is listed under each of its names, and its examples hold", () => {
    for (const name of table.names) expect(tableFor(name), name).toBe(table);
    const box = table.names.includes("git") ? new Sandbox().withRepository() : new Sandbox();
    for (const { id, examples } of table.patterns) {
      expect(examples, id).not.toBeEmpty();
      for (const example of examples) expect(patternsOfLine(example, box)[0], example).toBe(id);
    }
    for (const example of table.passes ?? []) expect(patternsOfLine(example, box), example).toEqual([]);
  });
});

test("no table lists a pattern twice, and no name has two tables", () => {
  for (const { patterns } of allTables()) expect(new Set(patterns.map(({ id }) => id)).size).toBe(patterns.length);
  const names = allTables().flatMap((table) => table.names);
  expect(new Set(names).size).toBe(names.length);
});

test("docs/patterns.md is what scripts/patterns-doc writes", async () => {
  const box = new Sandbox();
  const { err } = await box.run([process.execPath, join(ROOT, "scripts/patterns-doc.ts"), "patterns.md"]);
  expect(err).toBe("");
  const committed = readFileSync(join(ROOT, "docs/patterns.md"), "utf8");
  expect(committed, "run scripts/patterns-doc").toBe(box.read("work/patterns.md"));
});
