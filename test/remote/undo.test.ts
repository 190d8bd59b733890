import { describe, expect, test } from "bun:test";
import { readdirSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Terminal } from "../support/terminal";
import {
  approved,
  arrange,
  COLLEAGUE,
  collectGarbage,
  exitOf,
  failGitAt,
  onBranch,
  PRESET,
  questionOf,
  remoteRefs,
  results,
  UNLESS_HARMFUL,
} from "./team";

const ALLOW = { default_action: "allow" };

describe("undo", () => {
  test.each([
    ["a force push over commits that were never fetched", "theirs vat one; change more", "git push -f"],
    ["a lease", "theirs vat one; git fetch -q; change more", "git push --force-with-lease"],
    ["the deletion of a branch", "theirs main one other", "git push origin :other"],
    [
      "the deletion of a tag",
      "theirs main one other; cd ~/theirs; git tag -am One v1; git push -q origin v1 :other",
      "git push origin :v1",
    ],
    ["a mirror", "theirs main one; theirs main two other; git tag v2", "git push --mirror"],
    ["a plain push", "change more", "git push origin vat:main"],
    ["a new branch and a tag", "git tag v1", "git push origin vat:fresh v1"],
  ])("puts back %s, after a gc too, and can be undone", async (_, script, line) => {
    const box = await onBranch(ALLOW, script);
    const before = remoteRefs(box);
    expect(await exitOf(box, line)).toBe(0);
    const after = remoteRefs(box);
    expect(after).not.toBe(before);
    for (const expected of [before, after]) {
      collectGarbage(box);
      expect(await box.tollgate("undo")).toMatchObject({ code: 0 });
      expect(remoteRefs(box)).toBe(expected);
    }
  });

  test("shows what it would restore and asks, and a dry run does neither push nor ask", async () => {
    const box = await onBranch({}, "theirs vat one");
    const before = remoteRefs(box);
    await approved(box, "git push -f");
    const { id } = box.log().at(-1);
    const dry = await box.tollgate("undo", "--dry-run");
    expect(dry).toMatchObject({
      code: 0,
      out: expect.stringMatching(/vat goes from \w{7} back to \w{7}\n.*brings back:\n.*A Colleague: Add one/),
    });
    const terminal = new Terminal(box);
    expect(await terminal.answer("tollgate undo", "n\r")).toBe(77);
    expect(terminal.text()).toContain(`tollgate: allow tollgate [undo ${id}]? [y/n/a]`);
    expect(terminal.text()).toContain("y: once   n: refuse");
    expect(remoteRefs(box)).not.toBe(before);
    expect(await terminal.answer(`cd /; tollgate undo ${id}`, "y\r")).toBe(0);
    expect(remoteRefs(box)).toBe(before);
  });

  const HOOK = (name: string) =>
    `mkdir -p ${name.replace(/\/[^/]*$/, "")}; printf '#!/bin/sh\\nexit 1' >${name}; chmod +x ${name}`;
  test.each([
    ["what came later", "", "theirs vat two", 1, "vat changed again after that push"],
    ["a push that never landed", HOOK(".git/hooks/pre-push"), "", 1, "no push from ~/work that landed"],
    ["a remote that refuses", "", HOOK("~/remote.git/hooks/pre-receive"), 1, "refused to take the refs back"],
    ["commits that are no longer kept", "", "rm -r ~/.tollgate/undo; git gc -q --prune=now", 1, "kept for 30 days"],
    [
      "a deny rule",
      "",
      `echo '{"rules": [{"pattern": "git-push-force", "action": "deny"}]}' >~/.tollgate/config.json`,
      77,
      "denied by rule 1",
    ],
  ])("stops at %s, and says so", async (_, before, after, code, said) => {
    const box = await onBranch(ALLOW, `theirs vat one; change more; ${before}`);
    await box.sh("git push -f");
    await arrange(box, after);
    const refs = remoteRefs(box);
    expect(await box.tollgate("undo")).toMatchObject({ code, err: expect.stringContaining(said) });
    expect(remoteRefs(box)).toBe(refs);
  });

  test("without a look, the lease still keeps what came later", async () => {
    const box = await onBranch({ ...ALLOW, check_remote: false }, "change more");
    await box.sh("git push");
    await arrange(box, "theirs vat two");
    const refs = remoteRefs(box);
    expect(await box.tollgate("undo")).toMatchObject({ code: 1, err: expect.stringContaining("stale info") });
    expect(remoteRefs(box)).toBe(refs);
  });

  test("changes nothing if one of the refs has moved on, or the remote refuses one", async () => {
    const box = await onBranch(ALLOW, "change more");
    await box.sh("git push origin vat vat:fresh");
    const pushed = remoteRefs(box);
    const hook = box.script(join(box.remote, "hooks/update"), '[ "$1" != refs/heads/fresh ]');
    expect(await box.tollgate("undo")).toMatchObject({ code: 1, err: expect.stringContaining("nothing was undone") });
    expect(remoteRefs(box)).toBe(pushed);
    await arrange(box, `rm ${hook}; theirs fresh one`);
    const moved = remoteRefs(box);
    expect(await box.tollgate("undo")).toMatchObject({ code: 1, err: expect.stringContaining("fresh changed again") });
    expect(remoteRefs(box)).toBe(moved);
  });

  test("changes nothing if it does not know for certain where the refs stood", async () => {
    const box = await onBranch(ALLOW, "git -C ~/remote.git branch other vat; change more");
    await box.sh("git push origin vat:other; rm -r ~/.tollgate/undo");
    expect(await box.tollgate("undo")).toMatchObject({ code: 1, err: expect.stringContaining("where other stood") });
    expect(box.git("-C", box.remote, "rev-parse", "other")).toBe(box.git("rev-parse", "vat"));
  });

  test.each([
    ["the preset", PRESET],
    ["a rule that allows every harmless push", UNLESS_HARMFUL],
  ])("asks under %s, also the second time", async (_, config) => {
    const box = await onBranch(config, "change more");
    await box.sh("git push");
    expect((await approved(box, "tollgate undo")).code).toBe(0);
    expect(await box.tollgate("undo")).toMatchObject({ code: 75, out: expect.stringContaining("was itself an undo") });
  });

  test("takes this worktree's last push that landed", async () => {
    const box = await onBranch(ALLOW, "change more; git worktree add -qb side inner; (cd inner; change theirs)");
    const before = box.git("rev-parse", "origin/vat");
    await box.sh("git push; git -C inner push origin side; git push origin main:vat");
    expect(await results(box)).toEqual(["landed", "landed", "rejected"]);
    expect((await box.tollgate("undo")).code).toBe(0);
    expect([box.git("-C", box.remote, "rev-parse", "vat"), box.pushed("side")]).toEqual([before, true]);
  });

  test("works in a repository that has been moved", async () => {
    const box = await onBranch(ALLOW, "theirs vat one");
    const before = remoteRefs(box);
    expect(await exitOf(box, "git push -f; cd; mv work moved; mkdir work; cd moved; tollgate undo")).toBe(0);
    expect(remoteRefs(box)).toBe(before);
  });

  test("puts back the submodules that the push pushed too", async () => {
    const box = await onBranch(
      ALLOW,
      `git clone -q --bare ~/remote.git ~/lib.git; git submodule -q add ~/lib.git lib; git commit -qm Lib; git push -q
      git -C lib checkout -q vat; (cd lib; change inner); git commit -qam Bump`,
    );
    const refs = () => [remoteRefs(box), box.git("-C", "../lib.git", "for-each-ref")];
    const before = refs();
    expect(await exitOf(box, "git push --recurse-submodules=on-demand")).toBe(0);
    expect(refs()[1]).not.toBe(before[1]);
    expect((await box.tollgate("undo")).code).toBe(0);
    expect(refs()).toEqual(before);
  });

  test("a push that is not asked about says beforehand that the store is full, and is undone while its commits are here", async () => {
    const box = await onBranch(PRESET, "git commit -q --amend -m Rates");
    const before = remoteRefs(box);
    truncateSync(box.write(".tollgate/undo/full.pack", ""), 500e6);
    expect(await box.sh("git push -f")).toMatchObject({
      code: 0,
      err: expect.stringMatching(/^tollgate: warning: undo .* is full/),
    });
    expect((await approved(box, "tollgate undo")).code).toBe(0);
    expect(remoteRefs(box)).toBe(before);
  });

  test("says what is no push", async () => {
    const box = await onBranch({ rules: [{ pattern: "gh-pr-merge", action: "allow" }] }, "change more");
    box.script("gh", "");
    await box.sh("gh pr merge 7; git push");
    const [merge, refused] = box.log();
    expect((await box.tollgate("undo", merge.id)).err).toContain("gh-pr-merge, which cannot be undone");
    expect((await box.tollgate("undo", refused.id)).err).toContain("was never run");
    expect((await box.tollgate("undo", "nothing")).err).toContain("no entry nothing");
    expect(await box.tollgate("undo")).toMatchObject({ code: 1, err: expect.stringMatching(/no push from ~\/work/) });
  });

  test("keeps commits for 30 days within a bound, and the question says where it cannot", async () => {
    const box = await onBranch({}, "theirs vat one");
    const full = box.write(".tollgate/undo/full.pack", "");
    truncateSync(full, 500e6);
    expect(await questionOf(box, "git push -f")).toMatch(/! cannot be undone.* is full/);
    const longAgo = new Date(Date.now() - 31 * 24 * 3600 * 1000);
    utimesSync(full, longAgo, longAgo);
    expect(await questionOf(box, "git push -f")).not.toContain("cannot be undone");
    expect(readdirSync(join(box.home, "undo"))).toEqual([box.log().at(-1).operations[0].kept]);
  });
});

test("undo's question says in words what its push does", async () => {
  const box = await onBranch(PRESET, "change wrong");
  await box.sh("git push");
  expect(await questionOf(box, "tollgate undo")).toContain(
    `put vat back to ${box.git("rev-parse", "--short=7", "HEAD~")} → origin`,
  );
});

describe("a commit that undo took back", () => {
  async function undone() {
    const box = await onBranch(PRESET, "change wrong");
    await box.sh("git push");
    return { box, out: (await approved(box, "tollgate undo")).out };
  }

  test.each([
    ["below a new commit", "change more", "git push"],
    ["after a rebase", "theirs main news; git fetch -q; git rebase -q origin/main", "git push -f"],
    ["on another branch", "", "git push origin vat:fresh"],
  ])("is asked about %s, once", async (_, script, line) => {
    const { box, out } = await undone();
    expect(out).toContain("Your local branch vat still has the commits");
    await arrange(box, script);
    expect(await questionOf(box, line)).toMatch(/! sends 1 commit again that undo took back from vat\n.*Add wrong/);
    expect(box.log().at(-1).operations[0].harms).toMatchObject([{ kind: "undone" }]);
    expect((await approved(box, line)).code).toBe(0);
    await arrange(box, "change later");
    expect(await exitOf(box, `${line} && git push origin vat:third`)).toBe(0);
  });

  test("is asked about if git cannot compare the commits", async () => {
    const { box } = await undone();
    failGitAt(box, "--patch");
    expect(await questionOf(box, "git push")).toContain("! may send commits again that undo took back");
  });

  test("is not asked about once it has been corrected", async () => {
    const { box } = await undone();
    await arrange(box, "echo right >wrong; git commit -qa --amend --no-edit");
    expect(await exitOf(box, "git push")).toBe(0);
  });
});

test("show has all of a request or an entry, uncut", async () => {
  const box = await onBranch({}, "for n in $(seq 7); do theirs vat t$n; change m$n; done");
  expect(await questionOf(box, "git push -f")).not.toContain("Add t1");
  const [{ id }] = await box.json("pending");
  for (const each of [id, box.log()[0].id]) {
    const { out } = await box.tollgate("show", each);
    for (const text of [`${COLLEAGUE}: Add t1`, "test: Add m1\n      A m1", box.git("rev-parse", "vat")])
      expect(out).toContain(text);
  }
  expect(await box.tollgate("show", "nothing")).toMatchObject({
    code: 1,
    err: expect.stringMatching(/no request or log entry nothing/),
  });
});

describe("the log's table", () => {
  test("tells what changed and whether it landed, in 80 columns", async () => {
    const box = await onBranch(ALLOW, "change more; mkdir -p .git/hooks");
    const short = (name: string) => box.git("rev-parse", "--short=7", name);
    const move = `vat ${short("origin/vat")} → ${short("vat")}`;
    box.script(join(box.work, ".git/hooks/pre-push"), '[ -z "$REJECT" ]');
    const lines =
      "REJECT=1 git push; git push; REJECT=1 git push origin vat:fresh; git push origin vat:a vat:b vat:c vat:d";
    await box.sh(`${lines}; git push origin :a; REJECT=1 git push origin :b`, { env: { GEMINI_CLI: "1" } });
    const rows = (await box.sh("COLUMNS=80 tollgate log")).out.trimEnd().split("\n");
    expect(Math.max(...rows.map((row) => row.length))).toBeLessThanOrEqual(80);
    expect(rows.slice(2).map((row) => row.split(/ {2,}/).slice(1))).toEqual(
      [
        ["rejected", move],
        ["landed", move],
        ["rejected", `fresh new → ${short("vat")}`],
        ["landed", `a new → ${short("vat")} +3 more`],
        ["landed", `a ${short("vat")} → deleted`],
        ["rejected", `b ${short("vat")} → deleted`],
      ].map((cells, index) => [box.log()[index].id, "gemini", "allowed-rule", ...cells]),
    );
  });

  test("cuts a long command, with a count", async () => {
    const box = await onBranch();
    const args = Array.from({ length: 10_000 }, (_, index) => `branch-${index}`);
    box.write(".tollgate/audit.log", JSON.stringify({ binary: "git", args, pattern: "git-push", decision: "denied" }));
    expect((await box.tollgate("log")).out).toMatch(/^.*\n.{1,190} \+99\d\d more\n$/);
  });

  test("--here takes in the linked worktrees, from either side and once they are gone", async () => {
    const box = await onBranch(ALLOW, "git worktree add -qb side ~/side; git clone -q ~/remote.git ~/apart");
    await box.sh("git push; git -C ~/side push origin side; git -C ~/apart push");
    const count = async (line: string) =>
      (await box.sh(`${line}; tollgate log --here --json`)).out.split("\n").length - 1;
    expect([await count(":"), await count("cd ~/side"), await count("git worktree remove ~/side")]).toEqual([2, 2, 2]);
  });
});
