import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { installed, REAL_GIT, type Sandbox, SYSTEM_PATH } from "../support/sandbox";
import { Terminal } from "../support/terminal";

function hook(box: Sandbox, name: string, body: string) {
  box.script(join(box.work, ".git/hooks", name), body);
}

describe("a push that git itself starts meets the gate", () => {
  test.each([
    ["a shell alias", "git -c 'alias.up=!git push' up"],
    ["a shell alias that hides it", "git -c 'alias.up=!p=push; git $p' up"],
    ["rebase -x", "git rebase -x 'git push origin HEAD:main' HEAD~1"],
    [
      "bisect run",
      "git commit -q --allow-empty -m x; git bisect start HEAD HEAD~2; git bisect run git push origin main",
    ],
    ["a hook", "git commit --allow-empty -m x"],
    ["an external command", "git ship"],
    ["the dashed name", "git dashed"],
    ["for-each-repo", "git -c my.repos=$PWD for-each-repo --config=my.repos push"],
  ])("%s", async (name, line) => {
    const box = await installed();
    const before = box.git("ls-remote", "origin");
    if (name === "a hook") hook(box, "post-commit", "git push");
    box.script("git-ship", "git push");
    box.script("git-dashed", "git-push origin main");
    await box.sh(line);
    expect(box.git("ls-remote", "origin")).toBe(before);
    expect(box.log()).toMatchObject([{ pattern: "git-push", decision: "unanswered" }]);
  });

  test("submodule foreach", async () => {
    const box = await installed();
    box.git("-c", "protocol.file.allow=always", "submodule", "add", box.remote, "part");
    expect((await box.sh("git submodule foreach git push origin HEAD:refs/heads/new")).code).not.toBe(0);
    expect(box.log()).toMatchObject([{ decision: "unanswered", cwd: join(box.work, "part") }]);
  });

  test("also with a GIT_EXEC_PATH of the user's own", async () => {
    const box = await installed();
    hook(box, "post-commit", "git push");
    await box.sh(`GIT_EXEC_PATH=$(${REAL_GIT} --exec-path) git commit --allow-empty -m x`);
    expect(box.decisions()).toEqual(["unanswered"]);
  });
});

describe("one operation is one question", () => {
  test.each([
    ["an alias", "git -c alias.p=push p"],
    ["an alias with a global option", "git -c 'alias.p=-c color.ui=never push' p"],
    ["a shell alias", "git -c 'alias.p=!git push' p"],
  ])("%s", async (_, line) => {
    const box = await installed();
    expect(await new Terminal(box).answer(line, "y\r")).toBe(0);
    expect(box.pushed()).toBe(true);
    expect(box.decisions()).toEqual(["allowed-once"]);
  });

  test("subtree push", async () => {
    const box = await installed();
    box.write("work/docs/index.md", "text");
    box.git("add", ".");
    box.commit("Add the docs");
    expect(await new Terminal(box).answer("git subtree push -P docs origin pages", "y\r")).toBe(0);
    expect(box.git("ls-remote", "origin")).toContain("refs/heads/pages");
  });

  test("a different push under an approved one is asked about", async () => {
    const box = await installed();
    hook(box, "pre-push", "git push --no-verify origin main:backup; true");
    const terminal = new Terminal(box);
    const end = terminal.enter("git push");
    await terminal.see("[push]? [y/n/a]");
    terminal.type("y\r");
    await terminal.see("main:backup]? [y/n/a]");
    terminal.type("n\r");
    expect(await end()).toBe(0);
    expect(box.git("ls-remote", "origin")).not.toContain("backup");
  });

  test("gh pr create includes its push, and not a forced one", async () => {
    const box = await installed();
    box.script("gh", "git push -q -u origin HEAD && git push -f");
    const terminal = new Terminal(box);
    const end = terminal.enter("gh pr create --fill");
    await terminal.see("allow gh [pr create --fill]? [y/n/a]");
    terminal.type("y\r");
    await terminal.see("[push -f]? [y/n/a]");
    expect(box.pushed()).toBe(true);
    terminal.type("n\r");
    expect(await end()).toBe(77);
  });

  test("a rule that allows gh pr create does not allow its push", async () => {
    const box = await installed();
    box.script("gh", "git push");
    box.config({ rules: [{ pattern: "gh-pr-create", action: "allow" }] });
    expect((await box.sh("gh pr create --fill")).code).toBe(75);
    expect(box.decisions()).toEqual(["allowed-rule", "unanswered"]);
  });

  test("a watched release script includes what it lists, and only while it runs", async () => {
    const box = await installed();
    box.write("work/Makefile", "release:\n\t@git push -q\n");
    box.config({ watch: [{ id: "release", tool: "make", command: ["release"], includes: ["git-push"] }] });
    await box.install();
    const terminal = new Terminal(box);
    expect(await terminal.answer("make release", "y\r")).toBe(0);
    expect(box.pushed()).toBe(true);
    expect(await terminal.answer("git push -q", "n\r")).toBe(77);
  });
});

describe("the gated exec path changes no result", () => {
  test.each([
    "git --exec-path",
    "git help -a | head -40",
    "git mergetool --tool-help",
    "git -c 'alias.v=!git version; . git-sh-setup' v",
  ])("%s", async (line) => {
    const box = await installed();
    expect(await box.sh(line)).toEqual(await box.sh(line, { env: { PATH: SYSTEM_PATH } }));
  });

  test("a command that git gains later is found", async () => {
    const box = await installed();
    const env = { GIT_EXEC_PATH: join(box.root, "exec") };
    for (const name of ["first", "second"]) {
      box.script(join(env.GIT_EXEC_PATH, `git-${name}`), `echo ${name}`);
      expect((await box.sh(`git ${name}`, { env })).out).toBe(`${name}\n`);
    }
  });

  test("status, diff, log and rev-parse do not get it", async () => {
    const box = await installed();
    box.script("git", `[ "$1" = --exec-path ] && exec ${REAL_GIT} "$1"; echo "$1=\${GIT_EXEC_PATH:+gated}"`);
    const { out } = await box.sh("for each in status diff log rev-parse commit; do git $each; done");
    expect(out).toBe("status=\ndiff=\nlog=\nrev-parse=\ncommit=gated\n");
  });
});
