import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { realWorld } from "../../../src/recognise/real-world";
import { builtInPatterns, readCall } from "../../../src/recognise/tools/all-tools";
import { splitWords } from "../../../src/recognise/tools/words";
import type { Call } from "../../../src/recognise/vocabulary";
import { REAL_GIT, Sandbox } from "../../support/sandbox";

const lines = readFileSync(`${import.meta.dir}/../../cases/everyday.txt`, "utf8")
  .trim()
  .split("\n");
const ALIASES = { st: "status", co: "checkout", lg: "log --graph", save: "stash push", rehearse: "push -n", p: "push" };

test("no everyday command gets a pattern that is on by default", () => {
  const box = new Sandbox().withRepository();
  for (const [name, text] of Object.entries(ALIASES)) box.git("config", `alias.${name}`, text);
  box.git("config", "help.autocorrect", "immediate");
  const world = realWorld(() => REAL_GIT);
  const optional = builtInPatterns().flatMap(({ id, optional }) => (optional ? [id] : []));

  function isWatched(call: Call): boolean {
    const { operations = [], calls = [] } = readCall(call, world) ?? {};
    return operations.some(({ pattern }) => !optional.includes(pattern)) || calls.some(isWatched);
  }

  const watched = [...lines, "git p"].filter((line) => {
    const [tool, ...args] = splitWords(line);
    return isWatched({ tool, args, cwd: box.work, env: box.env });
  });
  expect(watched).toEqual(["git p"]);
  expect(new Set(lines).size).toBeGreaterThanOrEqual(200);
});
