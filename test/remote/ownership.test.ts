import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { until } from "../support/sandbox";
import { arrange, COLLEAGUE, exitOf, onBranch, PRESET, questionOf, UNLESS_HARMFUL, whenPushStarts } from "./team";

const LEASE = "git push --force-with-lease";
const inTheirClone = (script: string) =>
  `git clone -q -b vat ~/remote.git ~/theirs; (cd ~/theirs; ${script}; git push -qf --tags origin vat)`;
/** The amended commit keeps you as its author. */
const amend = (script: string) => inTheirClone(`${script}; colleague git commit -qa --amend --no-edit`);

describe("a colleague's work is more than their own commits", () => {
  test.each([
    ["the indentation of your commit", `${amend("echo '    rates' >rates")}; git fetch -q`],
    ["the line ends of your commit", `${amend("printf 'rates\\r\\n' >rates")}; git fetch -q`],
    [
      "an amendment that you pulled and then dropped",
      `${amend("echo fixed >rates")}; git fetch -q; git reset -q --hard origin/vat; git reset -q --hard main; change more`,
    ],
  ])("%s", async (_, script) => {
    const box = await onBranch(UNLESS_HARMFUL, script);
    expect(await questionOf(box, LEASE)).toContain(`! discards 1 commit on vat, by ${COLLEAGUE}`);
    expect(box.log()[0].operations[0].harms).toEqual([
      { kind: "lost-work", text: expect.stringMatching(/^discards 1/) },
    ]);
  });

  test.each(["git push -f origin v1", "git push origin :v1", "git push --mirror"])(
    "their annotated tag, by `%s`",
    async (line) => {
      const box = await onBranch(
        UNLESS_HARMFUL,
        `${inTheirClone("colleague git tag -am 'First release' v1")}; git tag v1`,
      );
      expect(await questionOf(box, line)).toMatch(/! discards the annotated tag v1, by A Colleague\n.*First release/);
    },
  );
});

describe("your own work", () => {
  test.each([
    ["an annotated tag", "git tag -am One v1; git push -q origin v1; git tag -fam Two v1", "git push -f origin v1"],
    [
      "a commit under an address that .mailmap maps to yours",
      `GIT_AUTHOR_EMAIL=old@example.invalid GIT_COMMITTER_EMAIL=old@example.invalid change old; git push -q
      git reset -q --hard @~; echo '<test@example.invalid> <old@example.invalid>' >.mailmap`,
      LEASE,
    ],
    [
      "a commit under the address that .mailmap maps yours to",
      `GIT_AUTHOR_EMAIL=new@example.invalid change new; git push -q
      git reset -q --hard @~; echo '<new@example.invalid> <test@example.invalid>' >.mailmap`,
      LEASE,
    ],
  ])("is overwritten unasked: %s", async (_, script, line) => {
    expect(await exitOf(await onBranch(UNLESS_HARMFUL, script), line)).toBe(0);
  });
});

describe("a branch that holds the commits", () => {
  const TWINS = "theirs main one a; git -C ~/remote.git branch b a; git fetch -q";

  test("does not count while another push deletes it", async () => {
    const box = await onBranch(PRESET, TWINS);
    whenPushStarts(box, ": >~/connected; until [ -e ~/go ] || [ $SECONDS -gt 30 ]; do sleep 0.05; done");
    const first = box.start(["git", "push", "origin", ":a"]);
    await until(() => Bun.file(join(box.root, "connected")).exists());
    const question = await questionOf(box, "git push origin :b");
    box.write("go", "");
    expect([question, (await first.done).code]).toEqual([expect.stringContaining(`on b, by ${COLLEAGUE}`), 0]);
  });

  test("does not count if the same push is yet to create it, unless the push is atomic", async () => {
    const box = await onBranch(UNLESS_HARMFUL, "theirs main one feat; git fetch -q; git branch fix origin/feat");
    expect(await questionOf(box, "git push origin :feat fix")).toContain(`on feat, by ${COLLEAGUE}`);
    expect(await exitOf(box, "git push --atomic origin :feat fix")).toBe(0);
  });

  test("counts again once the other push has ended", async () => {
    const box = await onBranch(PRESET, TWINS);
    expect(await exitOf(box, "git push origin :a")).toBe(0);
    await arrange(box, "git -C ~/remote.git branch a b");
    expect(await exitOf(box, "git push origin :b")).toBe(0);
  });
});
