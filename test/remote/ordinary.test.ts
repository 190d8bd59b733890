import { describe, expect, test } from "bun:test";
import { arrange, COLLEAGUE, exitOf, failGitAt, onBranch, PRESET, questionOf, remoteRefs } from "./team";

const FORK =
  "git clone -q --bare ~/remote.git ~/fork.git; git remote add fork ~/fork.git; git fetch -q fork; change more";
const THEIR_BRANCH = (base: string) => `theirs ${base} one hers; git fetch -q; git checkout -q hers; change more`;

describe("the preset frees", () => {
  test.each([
    ["a plain force over your own work", "git commit -q --amend -m Rates", "git push -f"],
    ["a push to the only remote", "git remote rename origin work; change more", "git push work vat"],
    ["a push to the remote of pushDefault", `${FORK}; git config remote.pushDefault fork`, "git push"],
    ["a push to the branch's pushRemote", `${FORK}; git config branch.vat.pushRemote fork`, "git push fork HEAD"],
    ["a push to where the branch tracks its namesake", `${FORK}; git branch -qu fork/vat`, "git push"],
    ["a push to a branch that you share", "theirs vat one; git pull -q; change more", "git push"],
    [
      "a push to a branch that you started from a colleague's",
      "theirs main one hers; git fetch -q; git checkout -qb stack origin/hers; git push -qu origin stack; change more",
      "git push",
    ],
    ["deleting the branch that is checked out here", "", "git push origin :vat"],
  ])("%s", async (_, script, line) => {
    const box = await onBranch(PRESET, script);
    expect([await exitOf(box, line), box.decisions()]).toEqual([0, ["allowed-rule"]]);
  });
});

describe("the preset asks, and says why, about", () => {
  test.each([
    ["a push to another remote", FORK, "git push fork vat", "fork is not your own remote"],
    [
      "a push to a colleague's branch",
      THEIR_BRANCH("main"),
      "git push",
      `its unmerged commits are all by ${COLLEAGUE}`,
    ],
    [
      "a push to their branch on top of yours",
      THEIR_BRANCH("vat"),
      "git push",
      `its unmerged commits are all by ${COLLEAGUE}`,
    ],
    [
      "deleting a branch that another worktree has checked out",
      "git checkout -q main; git worktree add -q ~/side vat",
      "git push origin :vat",
      "vat is checked out in ~/side",
    ],
  ])("%s", async (_, script, line, said) => {
    const box = await onBranch(PRESET, script);
    expect((await box.json("explain", "--", ...line.split(" "))).action).toBe("prompt");
    expect(await questionOf(box, line)).toContain(said);
  });
});

test.each([
  ["whose commits are on hers", "--ancestry-path", THEIR_BRANCH("main"), "git push"],
  ["whose commits are on hers", "%aN", THEIR_BRANCH("main"), "git push"],
  [
    "whether another worktree",
    "worktreepath",
    "git checkout -q main; git worktree add -q ~/side vat",
    "git push origin :vat",
  ],
])("the preset asks if git cannot tell %s, at %s", async (said, word, script, line) => {
  const box = await onBranch(PRESET, script);
  failGitAt(box, word);
  expect(await questionOf(box, line)).toContain(`git could not tell ${said}`);
});

test("a branch is not taken for a colleague's because you have yet to fetch their commit on top of yours", async () => {
  const box = await onBranch(PRESET, "theirs vat one; git commit -q --amend -m Rates");
  await questionOf(box, "git push -f");
  expect(box.log()[0].operations[0]).toMatchObject({ harms: [{ kind: "lost-work" }] });
  expect(box.log()[0].operations[0].unusual).toBeUndefined();
});

describe("a bare push that git refuses", () => {
  test.each([
    ["the upstream has another name", "git checkout -qb feat origin/main"],
    ["there is no upstream", "git checkout -qb feat"],
    ["no branch is checked out", "git checkout -q --detach"],
    ["push.default is nothing", "git config push.default nothing"],
  ])("is not asked about if %s", async (_, script) => {
    const box = await onBranch({}, `${script}; change more`);
    const before = remoteRefs(box);
    expect([await exitOf(box, "git push"), box.log(), remoteRefs(box)]).toEqual([128, [], before]);
  });

  test("is asked about once git would carry it out", async () => {
    const box = await onBranch(PRESET, "git checkout -qb feat origin/main; change more");
    await arrange(box, "git config push.default upstream");
    expect(await questionOf(box, "git push")).toContain("main is the default branch");
  });
});
