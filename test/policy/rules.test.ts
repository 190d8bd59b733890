import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { installed, type Sandbox } from "../support/sandbox";

async function onFeatureBranch(rules: object[] = []) {
  const box = await installed();
  box.git("checkout", "-qb", "feature/x");
  box.git("tag", "v1");
  box.config({ rules });
  return box;
}

/** Each line with the action that `explain` gives it. */
async function expectActions(box: Sandbox, expected: Record<string, string>) {
  const actual: Record<string, string> = {};
  for (const line of Object.keys(expected)) actual[line] = (await box.json("explain", "--", ...line.split(" "))).action;
  expect(actual).toEqual(expected);
}

describe("branches", () => {
  test("an allow for feature/* covers only pushes that provably stay there", async () => {
    const box = await onFeatureBranch([{ pattern: "git-push", branch: "feature/*", action: "allow" }]);
    box.git("config", "push.default", "upstream");
    box.git("branch", "-u", "origin/main");
    await expectActions(box, {
      "git push origin feature/x:feature/x": "allow",
      "git push origin main:feature/deep/er": "allow",
      "git push origin feature/x:main": "prompt",
      "git push origin feature/x:feature/x main": "prompt",
      "git push --all": "prompt",
      "git push --mirror": "prompt",
      "git push --tags origin feature/x:feature/x": "prompt",
      "git push": "prompt",
      "git push -f origin feature/x:feature/x": "prompt",
      "git push origin :feature/x": "prompt",
    });
  });

  test("a deny on git-push covers force, delete and whatever may touch the branch", async () => {
    const box = await onFeatureBranch([{ pattern: "git-push", branch: "@default", action: "deny" }]);
    await expectActions(box, {
      "git push -f origin main": "deny",
      "git push origin :main": "deny",
      "git push origin feature/x master:master": "deny",
      "git push --all": "deny",
      "git push --mirror": "deny",
      "git push --tags": "prompt",
      "git push origin feature/x": "prompt",
    });
    box.git("update-ref", "refs/remotes/origin/trunk", "HEAD");
    box.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk");
    await expectActions(box, { "git push origin HEAD:trunk": "deny", "git push origin main": "prompt" });
  });

  test("leave to delete carries no push along", async () => {
    const box = await onFeatureBranch([{ pattern: "git-push-delete", action: "allow" }]);
    await expectActions(box, { "git push origin :old": "allow", "git push origin main :old": "prompt" });
  });

  test("the preset frees work off the default branch and keeps the user's own settings", async () => {
    const box = await onFeatureBranch();
    box.write(".tollgate/config.json", '{\r\n  // mine\r\n  "wait_seconds": 5,\r\n}\r\n');
    await box.tollgate("install", "--preset", "branches");
    const written = box.read(".tollgate/config.json");
    await box.tollgate("install", "--preset=branches");
    expect(box.read(".tollgate/config.json")).toBe(written);
    expect(written).toContain('// mine\r\n  "wait_seconds": 5');
    await expectActions(box, {
      "git push -u origin feature/x": "allow",
      "git push --force-with-lease origin feature/x": "allow",
      "gh pr create --fill": "allow",
      "git push --force origin feature/x": "prompt",
      "git push --force-with-lease origin +feature/x": "prompt",
      "git push --force-with-lease origin main": "prompt",
      "git push origin main": "prompt",
      "git push --all": "prompt",
      "git push origin v1": "prompt",
      "gh pr merge 7": "prompt",
      "npm publish": "prompt",
    });
  });
});

describe("remotes and directories", () => {
  test("a remote is the same in every spelling, after insteadOf and pushurl", async () => {
    const box = await onFeatureBranch([{ pattern: "git-push", remote: "code.test/acme/*", action: "allow" }]);
    box.git("config", "url.git@code.test:acme/.insteadOf", "acme:");
    await expectActions(box, {
      "git push https://me:pw@code.test/acme/shop.git main": "allow",
      "git push ssh://git@Code.Test:22/Acme/shop/ main": "allow",
      "git push git@code.test:acme/shop.git main": "allow",
      "git push acme:shop main": "allow",
      "git push https://code.test/acme/../rival/shop main": "prompt",
      "git push https://code.test@other.test/acme/shop main": "prompt",
      "git push origin main": "prompt",
    });
    box.git("config", "remote.origin.pushurl", "acme:shop");
    await expectActions(box, { "git push origin main": "allow" });
    box.git("config", "--add", "remote.origin.pushurl", box.remote);
    await expectActions(box, { "git push origin main": "prompt" });
  });

  test("a directory rule follows -C, symlinks, subdirectories and linked worktrees", async () => {
    const box = await onFeatureBranch([{ pattern: "git-push", directory: "~/link", action: "deny" }]);
    symlinkSync(box.work, join(box.root, "link"));
    box.write("work/sub/file", "");
    box.git("worktree", "add", "-q", "../tree", "main");
    box.git("clone", "-q", box.remote, "../work2");
    await expectActions(box, {
      "git push origin main": "deny",
      "git -C sub push origin main": "deny",
      "git -C ../tree push origin main": "deny",
      "git -C ../work2 push origin main": "prompt",
    });
  });
});

test("a refusal shows the reason, and explain names the rule and its file", async () => {
  const box = await installed();
  box.config({
    rules: [
      { pattern: "git-*", action: "allow" },
      { pattern: "git-push", action: "deny", reason: "main is\nfrozen" },
    ],
  });
  expect(await box.sh("git push")).toMatchObject({ code: 77, err: expect.stringContaining("main is\\nfrozen") });
  expect((await box.tollgate("explain", "git", "push")).out).toContain(
    `rule 2 in ${box.home}/config.json (deny git-push)`,
  );
  expect(box.log()).toMatchObject([{ decision: "denied-rule", rule: expect.stringContaining("rule 2") }]);
});

test("what a rule ignores runs and is not logged", async () => {
  const box = await installed();
  box.config({ default_action: "deny", rules: [{ pattern: "git-push", action: "ignore" }] });
  expect((await box.sh("git push")).code).toBe(0);
  expect(box.log()).toEqual([]);
});

test("a pack is off, and its tool has no shim, until a rule names it", async () => {
  const box = await installed();
  box.script("helm", "echo ran");
  box.script("gh", "echo ran");
  await box.install();
  const lines = "helm uninstall shop; gh api -X POST gists; gh secret set KEY; helm list";
  expect((await box.sh(lines)).out).toBe("ran\nran\nran\nran\n");
  box.config({ rules: ["helm-write", "gh-api-write", "gh-secret"].map((pattern) => ({ pattern, action: "deny" })) });
  await box.install();
  expect((await box.sh(lines)).out).toBe("ran\n");
  expect((await box.json("status")).watched).toContain("helm-write");
});

test("the user's watchlist can add to what git has watched", async () => {
  const box = await installed();
  box.config({ watch: [{ id: "git-clean", tool: "git", command: ["clean"], unless: ["-n"] }] });
  expect([(await box.sh("git clean -f")).code, (await box.sh("git clean -n")).code]).toEqual([75, 0]);
});
