import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { hasGit, REAL_GIT, until } from "../support/sandbox";
import { arrange, exitOf, onBranch, PRESET, remoteRefs, results, UNLESS_HARMFUL, whenPushStarts } from "./team";

const AMEND = "git commit -q --amend -m Rates";
const hook = (path: string, body: string) =>
  `mkdir -p "$(dirname ${path})"; cat >${path} <<'END'\n#!/bin/sh\n${body}\nEND\nchmod +x ${path}`;

describe("a colleague who pushes between the check and the push loses nothing", () => {
  test.each([
    ["git push -f", ""],
    ["git push origin +vat", ""],
    ["git push origin :vat", ""],
    ["git push origin --delete vat", ""],
    ["git push --force --force-with-lease", ""],
    ["git push -f --no-verify -- origin vat", ""],
    ["git -c core.hooksPath=/dev/null push -f", ""],
    ["git pf", "git config alias.pf 'push -f'"],
    ["git pf", "git config alias.pf '-c core.hooksPath=/dev/null push --no-verify -f'"],
    ["git pf", "git config alias.pf '!git push -f'"],
    ["git push", "git config remote.origin.push '+refs/heads/*:refs/heads/*'"],
    ["git push --mirror", ""],
    ["git push", "git checkout -q main; git branch -qD vat; git config remote.origin.mirror true"],
    ["git push --prune origin 'refs/heads/*'", "git checkout -q main; git branch -qD vat"],
    ["git push -f ../remote.git vat", ""],
    ["git push --force-with-lease", ""],
  ])("`%s` after `%s`", async (line, script) => {
    const box = await onBranch(UNLESS_HARMFUL, `${AMEND}\n${script}`);
    // The fetch stands for an editor that fetches in the background, which would defeat a plain lease.
    whenPushStarts(box, "theirs vat late; git -C ~/work fetch -q");
    const { code, err } = await box.sh(line);
    expect([code, err]).toEqual([1, expect.stringContaining("vat changed after tollgate had checked")]);
    expect(box.git("-C", box.remote, "log", "-1", "--format=%s", "vat")).toBe("Add late");
    expect(await exitOf(box, line)).toBe(75);
  });

  test.each([
    ["a branch that the force found up to date", "git push -f", "theirs vat late"],
    ["a branch that the force was to create", "git push -f origin vat:fresh", "theirs vat late fresh"],
    ["a branch that a mirror would prune", "git push --mirror", "theirs vat late fresh"],
  ])("on %s", async (_, line, script) => {
    const box = await onBranch(UNLESS_HARMFUL);
    whenPushStarts(box, script);
    expect(await exitOf(box, line)).toBe(1);
    expect(box.git("-C", box.remote, "log", "--branches", "--format=%s")).toContain("Add late");
  });

  test("at the second of two URLs, whose tips differ", async () => {
    const box = await onBranch(
      PRESET,
      `git clone -q --bare ~/remote.git ~/second.git; change more; git push -q; ${AMEND}
      git config --add remote.origin.pushurl ~/remote.git; git config --add remote.origin.pushurl ../second.git`,
    );
    whenPushStarts(box, "theirs main late other; git -C ~/theirs push -qf ~/second.git @:vat");
    expect(await exitOf(box, "git push -f")).toBe(1);
    expect(box.pushed("vat")).toBe(true);
    expect(box.git("-C", "../second.git", "log", "-1", "--format=%s", "vat")).toBe("Add late");
    expect(await results(box)).toEqual(["partly"]);
  });
});

test.each(["git send-pack --force ~/remote.git vat", "git -c 'remote.origin.push=refs/heads/*' push --mirror"])(
  "`%s` cannot be tied to the remote's tips, and so is asked about",
  async (line) => {
    const box = await onBranch(UNLESS_HARMFUL, AMEND);
    expect(await exitOf(box, line)).toBe(75);
  },
);

describe("the repository's own hooks", () => {
  const NOTE = 'echo "$0 $* $(cat) ${GIT_CONFIG_PARAMETERS-unset} $(env | grep -c ^TOLLGATE_PUSH)" >>~/hooks.log';
  const HOOKS = [".git/hooks/pre-push", ".git/hooks/reference-transaction", ".husky/pre-push"];

  test.each([
    "git push -f",
    "git push -f --no-verify",
    "git -c a.b=c push -f -u origin vat vat:fresh",
    "git -c core.hooksPath=.husky push -f",
    "git -C .husky push origin :vat",
  ])("get the same from `%s` as without tollgate", async (line) => {
    const box = await onBranch(PRESET, [AMEND, ...HOOKS.map((path) => hook(path, NOTE))].join("\n"));
    await arrange(box, "cp -R ~/work ~/work.saved; cp -R ~/remote.git ~/remote.saved");
    const run = async (command: string) => {
      const ended = await box.sh(command);
      return {
        ...ended,
        refs: remoteRefs(box),
        config: box.read("work/.git/config"),
        log: box.read("hooks.log").replace(/'='/g, "="),
      };
    };
    const gated = await run(line);
    await arrange(box, "cd; rm -rf work remote.git hooks.log; mv work.saved work; mv remote.saved remote.git");
    expect(gated).toEqual(await run(line.replace("git", REAL_GIT)));
    expect([gated.code, gated.log]).toEqual([0, expect.stringMatching(/pre-push|reference-transaction/)]);
  });

  test.skipIf(!hasGit("2.54"))("from the config run, unless --no-verify is given (needs git 2.54)", async () => {
    const box = await onBranch(
      PRESET,
      "change more; git config hook.no.event pre-push; git config hook.no.command false",
    );
    expect([await exitOf(box, "git push"), await exitOf(box, "git push --no-verify")]).toEqual([1, 0]);
    expect(await results(box)).toEqual(["rejected", "landed"]);
  });

  test("can still refuse a push", async () => {
    const box = await onBranch(PRESET, `change more; ${hook(".git/hooks/pre-push", "echo No >&2; exit 3")}`);
    expect(await box.sh("git push")).toMatchObject({ code: 1, err: expect.stringMatching(/^No\n/) });
    expect(box.pushed("vat")).toBe(false);
  });
});

describe("the shim as git's parent", () => {
  test("hands on descriptors and signals, and ends as git does", async () => {
    const box = await onBranch(
      PRESET,
      `change more; ${hook(".git/hooks/pre-push", "echo three >&3; : >~/started; exec sleep 5 >&- 2>&-")}`,
    );
    const { child, done } = box.start(["bash", "-c", "exec git push 3>~/three >/dev/null 2>&1"]);
    await until(() => Bun.file(join(box.root, "started")).exists());
    child.kill("SIGTERM");
    await done;
    expect([child.signalCode, box.read("three"), box.pushed("vat")]).toEqual(["SIGTERM", "three\n", false]);
    expect(await results(box)).toEqual(["stopped"]);
  });
});

describe("the result in the log", () => {
  const REFUSING = hook("~/remote.git/hooks/update", '[ "$1" != refs/heads/bad ]');
  test.each([
    ["landed", "git cannot note it in the clone", ": >.git/refs/remotes/origin/vat.lock", "git push"],
    ["landed", "the clone keeps no reflog", "git config core.logAllRefUpdates false; rm -r .git/logs", "git push"],
    [
      "landed",
      "the connection breaks afterwards",
      hook("~/remote.git/hooks/post-receive", "kill -9 $PPID"),
      "git push",
    ],
    ["landed", "it goes to a URL", "", "git push ~/remote.git vat"],
    ["no-op", "the remote has it already", "git push -q ~/remote.git vat", "git push"],
    ["rejected", "a colleague was first", "theirs vat one", "git push"],
    ["rejected", "the remote refuses the branch", REFUSING, "git push origin vat:bad"],
    ["partly", "the remote refuses one of two", REFUSING, "git push origin vat vat:bad"],
    ["partly", "git refuses one of two", "theirs main one; git fetch -q", "git push origin vat vat:main"],
    ["failed", "the remote is not there", "mv ~/remote.git ~/gone.git", "git push"],
  ])("is %s if %s", async (result, _, script, line) => {
    const box = await onBranch({ default_action: "allow" }, `change more\n${script}`);
    await box.sh(line);
    expect(await results(box)).toEqual([result]);
  });
});
