import { describe, expect, test } from "bun:test";
import { refusal } from "../support/hook";
import { until } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { approved, arrange, COLLEAGUE, countLooks, exitOf, onBranch, questionOf, remoteRefs } from "./team";

const LEASE = "git push --force-with-lease";
const LEASE_RULE = { rules: [{ pattern: "git-push-force", branch: "*", lease: true, action: "allow" }] };
const PRESET = { preset: "recommended" };
const REBASE = "theirs main news; git fetch -q; git rebase -q origin/main";

describe("under a lease rule", () => {
  test.each([
    ["a rebase of your own branch", REBASE],
    ["an amend", "echo more >rates; git commit -qa --amend --no-edit"],
    ["a squash", "change more; git push -q; git reset -q --soft main; git commit -qm All"],
    ["a rebase that carries a colleague's commit along", `theirs vat fix; git pull -q; ${REBASE}`],
  ])("%s goes out, without a look at the remote", async (_, script) => {
    const box = await onBranch(LEASE_RULE, script);
    const looks = countLooks(box);
    expect(await exitOf(box, LEASE)).toBe(0);
    expect([box.pushed("vat"), looks()]).toEqual([true, 0]);
  });

  const EMPTY = `GIT_AUTHOR_EMAIL=colleague@example.invalid git commit -q --allow-empty -m Theirs; git push -q`;
  test.each([
    ["a colleague's commits that were only fetched", `theirs vat one; theirs vat two; ${REBASE}`, "2 commits on vat"],
    [
      "a colleague's commit that was pulled and dropped",
      "theirs vat one; git pull -q; git reset -q --hard @~",
      "1 commit",
    ],
    ["their empty commit, for another", `${EMPTY}; git reset -q @~; git commit -q --allow-empty -m Mine`, "1 commit"],
    [
      "your own commit from another machine",
      `git push -q origin "$(git commit-tree -p @ -m Laptop @^{tree}):refs/heads/vat"; change more`,
      "1 commit on vat, by test",
    ],
    [
      "a commit that only a branch holds which has been deleted since the last fetch",
      "theirs vat one; git -C ~/remote.git branch copy vat; git fetch -q; git -C ~/remote.git branch -qD copy; change more",
      "1 commit",
    ],
  ])("losing %s is asked about", async (_, script, said) => {
    const box = await onBranch(LEASE_RULE, script);
    expect(await questionOf(box, LEASE)).toStartWith(`  ! discards ${said}`);
  });

  test("a commit that another branch of the remote holds is not lost, even if that was never fetched", async () => {
    const box = await onBranch(LEASE_RULE, "theirs vat one; git fetch -q; theirs vat two copy; change more");
    expect(await exitOf(box, LEASE)).toBe(0);
  });

  test("explain says why, and the hook sends a lease that misses the shim to the gate", async () => {
    const box = await onBranch(LEASE_RULE, "theirs vat one; git fetch -q; change more");
    const looks = countLooks(box);
    expect(await box.json("explain", "--", ...LEASE.split(" "))).toMatchObject({
      action: "prompt",
      why: expect.stringMatching(/would do harm/),
    });
    expect(await refusal(box, `/usr/bin/${LEASE}`)).toContain("Run it as");
    expect(looks()).toBe(0);
  });
});

describe("work that is not yours", () => {
  const LOSING = "theirs vat one; git fetch -q; change more";

  test.each([
    ["the preset", PRESET, 75],
    ["a lease rule, where the default is to deny", { ...LEASE_RULE, default_action: "deny" }, 75],
    ["an allow rule without lease", { rules: [{ pattern: "git-push-force", action: "allow" }] }, 0],
    ["a default of allow", { ...LEASE_RULE, default_action: "allow" }, 0],
  ])("under %s", async (_, config, code) => {
    expect(await exitOf(await onBranch(config, LOSING), LEASE)).toBe(code);
  });

  test("is covered by no grant, and by no approval of a command further up", async () => {
    const watch = [{ id: "release", tool: "ship", includes: ["git-push-force"] }];
    const box = await onBranch({ watch }, "git commit -q --amend -m Rates");
    box.script("ship", "git push -f");
    await box.install();
    expect((await approved(box, "git push -f", "--session")).code).toBe(0);
    await arrange(box, "theirs vat one");
    expect(await questionOf(box, "git push -f")).toContain(`${COLLEAGUE}: Add one`);
    const before = remoteRefs(box);
    await box.sh("ship; tollgate approve $(tollgate pending | awk '/ship/ { print $1; exit }'); ship");
    expect(box.decisions().slice(-2)).toEqual(["allowed-once", "unanswered"]);
    expect(remoteRefs(box)).toBe(before);
  });

  test("the preset deletes your own branch, also once the local one is gone, and not a colleague's", async () => {
    const box = await onBranch(PRESET, "theirs main one other; git checkout -q main; git branch -qD vat");
    expect(await exitOf(box, "git push origin --delete vat")).toBe(0);
    expect(await questionOf(box, "git push origin --delete other")).toContain(`on other, by ${COLLEAGUE}`);
  });
});

describe("the look at the remote", () => {
  test("finds what was never fetched, and leaves no trace", async () => {
    const box = await onBranch({}, "git fetch -q; theirs vat one; git -C ~/theirs push -q origin @:refs/tags/v9");
    const traces = () => [
      box.git("for-each-ref"),
      box.git("log", "--all", "--reflog"),
      box.read("work/.git/FETCH_HEAD"),
    ];
    const before = traces();
    expect(await questionOf(box, "git push -f")).toMatch(
      /^ {2}! discards 1 commit on vat, by A Colleague\n {6}\w{7} A Colleague: Add one\n/,
    );
    expect(traces()).toEqual(before);
    expect((await approved(box, LEASE)).err).toContain("stale info");
  });

  test.each([
    ["is turned off", { check_remote: false }, "", "check_remote is off"],
    ["fails", {}, "mv ~/remote.git ~/gone.git", "could not be asked"],
  ])("where it %s, the preset does not delete, and the question says as of when", async (_, config, script, said) => {
    const box = await onBranch({ ...PRESET, ...config }, script);
    expect(await questionOf(box, "git push origin :vat")).toMatch(new RegExp(`${said}.* as of the last fetch`));
  });

  test("gives up on a server that hangs, and never asks for a password", async () => {
    const box = await onBranch();
    const fetch = (request: Request) =>
      request.url.includes("hangs")
        ? new Promise<Response>(() => {})
        : new Response("", { status: 401, headers: { "WWW-Authenticate": "Basic" } });
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
    box.env.GIT_ASKPASS = box.script("askpass", "echo >>~/asked");
    const terminal = new Terminal(box);
    for (const path of ["hangs", "locked"]) {
      expect(await terminal.answer(`git push -f ${server.url}${path} vat`, "n\r")).toBe(77);
    }
    expect(terminal.text().match(/could not be asked/g)).toHaveLength(2);
    expect([terminal.text().includes("Username"), box.read("asked")]).toEqual([false, ""]);
    await until(() => server.pendingRequests === 0);
  });

  test("is not made for an ordinary push, a denied one, or while tollgate is off", async () => {
    const rules = [
      { pattern: "git-push", action: "allow" },
      { pattern: "git-push-delete", action: "deny" },
    ];
    const box = await onBranch({ rules }, "change more; git config push.followTags true; git tag -am One v1");
    const looks = countLooks(box);
    await box.sh("git push; git push origin vat:fresh; git push origin :vat; tollgate off; git push -f origin @~:vat");
    expect(box.decisions()).toEqual(["allowed-rule", "allowed-rule", "denied-rule", "allowed-off"]);
    expect(looks()).toBe(0);
  });

  test("if the remote moves while the question waits, it is asked again", async () => {
    const box = await onBranch({}, "git commit -q --amend -m Rates");
    const terminal = new Terminal(box);
    const end = terminal.enter("git push -f");
    await terminal.see("[y/n/a]");
    await arrange(box, "theirs vat one");
    terminal.type("y\r");
    await terminal.see("[y/n/a]", 2);
    expect(terminal.text()).toContain(`${COLLEAGUE}: Add one`);
    terminal.type("n\r");
    expect(await end()).toBe(77);
  });
});

describe("the question", () => {
  test("has the harm first, then the refs, the commits and a diffstat", async () => {
    const box = await onBranch({}, "change .env; change .env.example; git rm -q .env; git commit -qm Oops");
    expect((await questionOf(box, "git push --no-verify origin vat:main")).replace(/\b[0-9a-f]{7}\b/g, "ID")).toBe(
      [
        "  ! main is the default branch",
        "  ! hooks are skipped (--no-verify)",
        "  ~/work  vat:main → origin (~/remote.git), 4 commits",
        ...["Oops", "Add .env.example", "Add .env", "Add rates"].map((subject) => `    ID ${subject}`),
        "    2 files changed, 2 insertions(+)",
        "  why: no rule allows pushes here",
      ].join("\n"),
    );
  });

  const TAGS = "for n in 1 2 3 4 5 6 7; do git tag -am $n v$n; done; git push -q --tags";
  test.each([
    ["git push --tags", `${TAGS}; git tag v8`, "tag v8 →"],
    ["git push --tags", TAGS, "no ref would change →"],
    ["git push --all", "git branch extra", "extra →"],
    ["git push --follow-tags", `${TAGS}; change a; git tag -am 8 v8; change b`, "vat, tag v8 →"],
    ["git push --prune origin 'refs/heads/*'", "git push -q origin @:old; change a", "delete old, vat →"],
    ["git push origin :v1", "git push -q origin @:refs/tags/v1", "delete tag v1 →"],
    ["git push origin :", "git branch extra; change a", "vat →"],
  ])("for `%s` names only the refs that would change", async (line, script, said) => {
    expect(await questionOf(await onBranch({}, script), line)).toContain(`~/work  ${said}`);
  });

  test("says which worktree it is from, and keeps a commit's text as text", async () => {
    const box = await onBranch(
      {},
      "git worktree add -qb side ~/side; git -C ~/side commit -q --allow-empty -m $'a\\e[2Jb'",
    );
    const question = await questionOf(box, "cd ~/side; git push origin side");
    expect(question).toContain("a\\x1b[2Jb");
    expect(question).toContain("in a worktree of ~/work");
  });
});
