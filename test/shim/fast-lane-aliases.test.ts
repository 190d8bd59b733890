import { expect, test } from "bun:test";
import fc from "fast-check";
import { mayBeCorrectedToPush, safeAliases } from "../../src/shim/fast-lane-aliases";
import { REAL_GIT, Sandbox } from "../support/sandbox";

const SAMPLES = { seed: Number(process.env.PRELUDE_SEED ?? 1), numRuns: Number(process.env.PRELUDE_RUNS ?? 1500) / 10 };
const USUAL = "amend br ci co d df last lg ls s st sw undo unstage wip".split(" ");

test("the usual aliases are safe, and no name that git could read otherwise is", () => {
  const others = ["push", "send-pack", "psuh", "sendpack", "../x", "-p", "a=", "a b", ""];
  expect(safeAliases(REAL_GIT, [...USUAL, ...others])).toEqual(USUAL);
});

test("no alias is safe with a git that runs it in its own process", () => {
  expect(safeAliases(new Sandbox().script("git", "echo git version 2.20"), USUAL)).toEqual([]);
});

test("the real git corrects no safe name to a push", () => {
  const box = new Sandbox();
  const madeOf = (letters: string, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength });
  const names = fc.sample(fc.oneof(madeOf("pushxz", 3), madeOf("pushxz", 6), madeOf("send-pack", 9)), SAMPLES);
  // With autocorrection off, git names the same command and does not run it.
  const isCorrected = (name: string) =>
    /command is\s+(push|send-pack)\n/.test(
      Bun.spawnSync([REAL_GIT, name], { cwd: box.work, env: box.env }).stderr.toString(),
    );
  const corrected = [...new Set(names)].filter((name) => !name.startsWith("-") && isCorrected(name));
  expect(corrected.length).toBeGreaterThan(0);
  expect(corrected.filter((name) => !mayBeCorrectedToPush(name))).toEqual([]);
});
