import { describe, expect, test } from "bun:test";
import { approved, COLLEAGUE, collectGarbage, exitOf, onBranch, PRESET, questionOf, remoteRefs } from "./team";

const reclone = (options: string) =>
  `git -C ~/remote.git config uploadpack.allowFilter true; cd; rm -rf work; git clone -q ${options} file://$HOME/remote.git work; cd work`;
const SHARED = "theirs vat one; theirs vat two; theirs vat three; git pull -q; change last; git push -q";

describe("a shallow clone", () => {
  test.each(["git push --force-with-lease", "git push origin :vat"])(
    "sees the hidden commits that `%s` discards, stays shallow, and can undo it",
    async (line) => {
      const box = await onBranch(PRESET, `${SHARED}; ${reclone("--depth 1 -b vat")}; git commit -q --amend -m Last`);
      const [before, shallow] = [remoteRefs(box), box.read("work/.git/shallow")];
      expect(await questionOf(box, line)).toMatch(new RegExp(`! discards \\d commits on vat, by ${COLLEAGUE}`));
      expect(box.read("work/.git/shallow")).toBe(shallow);
      expect((await approved(box, line)).code).toBe(0);
      collectGarbage(box);
      expect((await approved(box, "tollgate undo")).code).toBe(0);
      expect(remoteRefs(box)).toBe(before);
    },
  );

  test("overwrites and deletes your own branch unasked", async () => {
    const own = "git checkout -qb mine; change a; git push -q origin mine; git commit -q --amend -m A";
    const box = await onBranch(PRESET, `theirs main one; ${reclone("--depth 1")}; ${own}; theirs main two`);
    expect(await exitOf(box, "git push -f origin mine && git push origin :mine")).toBe(0);
  });
});

test.each([
  [
    "a force from a blobless clone",
    `${SHARED}; git rm -q one two; git commit -qm Tidy; git push -q; ${reclone("--filter=blob:none -b vat")}; git reset -q --hard origin/main`,
    "git push -f",
  ],
  ["a new branch from a single-branch clone", `${reclone("--single-branch")}; change a`, "git push origin main:fresh"],
  [
    "a push to a branch that was never fetched by that name",
    "git -C ~/remote.git branch other vat; change more",
    "git push origin vat:other",
  ],
  ["a push that creates a deleted branch again", "git -C ~/remote.git branch -qD vat; change more", "git push"],
  [
    "a push over a tip that was never fetched",
    "change a; git push -q ~/remote.git vat; change b",
    "git push --no-verify",
  ],
  ["a push from a subdirectory", "change more; mkdir deep", "cd deep; git push"],
])("undo restores the refs as they really were after %s", async (_, script, line) => {
  const box = await onBranch({ default_action: "allow" }, script);
  const before = remoteRefs(box);
  expect([await exitOf(box, line), remoteRefs(box) === before]).toEqual([0, false]);
  collectGarbage(box);
  expect(await box.tollgate("undo")).toMatchObject({ code: 0 });
  expect(remoteRefs(box)).toBe(before);
});
