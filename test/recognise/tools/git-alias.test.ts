import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../../src/recognise/tools/git";
import { correctsTypos } from "../../../src/recognise/tools/git/autocorrect";
import { hasGit, REAL_GIT } from "../../support/sandbox";
import { shop } from "./git-shop";

const alone = (line: string) => git.read({ tool: "git", args: line.split(" "), cwd: "/", env: {} }, undefined);

test.each(["status", "-C x diff", "log -p", "rev-parse HEAD", "--version", "--exec-path", "-c a.b=c", "ship --help"])(
  "git %s is untouched and needs no look-up",
  (line) => expect(alone(line)).toEqual({}),
);

test.each([
  "commit -m push",
  "rebase -x make",
  "bisect run make",
  "submodule foreach make",
  "for-each-repo push",
  "push -n",
])("git %s may start commands and needs no look-up", (line) => expect(alone(line)).toEqual({ startsCommands: true }));

test("a chain of aliases costs one look-up", () => {
  const { box, read, lookUps } = shop();
  box.git("config", "alias.s", "-c color.ui=always st");
  box.git("config", "alias.st", "status -s");
  expect(read("s")).toEqual({ startsCommands: true, alias: "s" });
  expect(lookUps).toHaveLength(1);
});

test("an alias gives the very operation of its expansion", () => {
  const { box, push } = shop();
  box.git("config", "alias.ship", "push 'origin'");
  expect(push("ship +main")).toEqual({ ...push("push origin +main"), against: expect.any(Function) });
});

test("an alias may define the next one", () => {
  expect(shop().push(["-c", "alias.a=-c alias.b=push b", "a"]).pattern).toBe("git-push");
});

test("a loop of aliases and an unfinished one push nothing", () => {
  const { push } = shop();
  expect(push("-c alias.a=b -c alias.b=A a")).toBeUndefined();
  expect(push(["-c", "alias.a=push 'origin", "a"])).toBeUndefined();
});

test.each(["whatchanged", "pack-redundant", "a.b"])("an alias named %s counts", (name) => {
  expect(shop().push(`-c alias.${name}=push ${name}`).pattern).toBe("git-push");
});

test("an alias in a subsection keeps its case", () => {
  const { push } = shop();
  expect(push("-c alias.Släpp.command=push Släpp").pattern).toBe("git-push");
  expect(push("-c alias.Släpp.command=push släpp")).toBeUndefined();
});

test("GIT_CONFIG, which only git config obeys, hides no alias", () => {
  const { box, push } = shop();
  box.git("config", "alias.ship", "push");
  expect(push("ship", { env: { GIT_CONFIG: "/dev/null" } }).pattern).toBe("git-push");
});

test("an external command beats an alias, if it is executable", () => {
  const { box, read } = shop();
  box.script("git-ship", "true");
  box.write("tools/git-send", "");
  expect(read("-c alias.ship=push ship")).toEqual({ startsCommands: true });
  expect(read("-c alias.ship=status ship")).toMatchObject({ startsCommands: true });
  expect(read("-c alias.send=push send").operations).toHaveLength(1);
});

test("a name that newer git has built in may start commands, whatever its alias says", () => {
  expect(shop().read("-c alias.history=log history")).toMatchObject({ startsCommands: true });
});

test.skipIf(!hasGit("2.31"))(
  "a shell alias is handed on with the arguments and the settings that git gives it (needs git 2.31)",
  async () => {
    const { box, read } = shop();
    box.git("config", "alias.ship", "!git push");
    const { scripts, startsCommands } = read(["-c", "a.b=it's", "--config-env=a.c=TERM", "ship", "origin"]);
    expect(startsCommands).toBe(true);
    expect(scripts).toMatchObject([{ line: 'git push "$@"', args: ["origin"], cwd: box.work }]);
    const { out } = await box.run([REAL_GIT, "config", "--get-regexp", "^a\\."], { env: scripts[0].env });
    expect(out).toBe("a.b it's\na.c xterm-256color\n");
  },
);

test("a typo counts only where git would correct it to a push", () => {
  const { box, push } = shop();
  box.git("config", "alias.deliver", "push -f");
  box.script("git-pusha", "true");
  const corrected = (setting: string, typo: string) => push(`-c help.autocorrect=${setting} ${typo}`)?.pattern;
  for (const on of ["1", "20", "-1", "immediate"]) expect(corrected(on, "psuh")).toBe("git-push");
  // Older git rejects these two values.
  for (const on of ["true", "prompt"]) expect(correctsTypos([["help.autocorrect", on]])).toBe(true);
  for (const off of ["0", "false", "never", "show"]) expect(corrected(off, "psuh")).toBeUndefined();
  expect(corrected("1", "delivr")).toBe("git-push-force");
  for (const typo of ["stauts", "pus", "pul", "pusha", "psuha"]) expect(corrected("1", typo)).toBeUndefined();
  expect(corrected("1", "Push")).toBe("git-push");
  expect(push("-c help.autocorrect=1 psuh", { failing: "help.autocorrect=0" }).pattern).toBe("git-push-force");
});

test("asking git about a typo runs no program", () => {
  const { box, read } = shop();
  for (const path of ["git-mark", "../work/git-a/b"]) box.script(path, ": >~/ran");
  for (const word of ["mark", "MARK", "makr", "a/b"]) read(`-c help.autocorrect=immediate ${word}`);
  expect(existsSync(join(box.root, "ran"))).toBe(false);
});

test("a name that cannot be looked up might be any push", () => {
  const { box, push } = shop();
  const worst = { pattern: "git-push-force", also: ["git-push-delete"], destinations: ["refs/*"] };
  expect(push("ship", { failing: "config" })).toMatchObject(worst);
  box.write("work/.git/config", "[broken");
  expect(push("-C . ship")).toMatchObject(worst);
});

test("a mistyped directory or global option is left to git's own error", () => {
  const { push } = shop();
  expect(push("-C missing ship")).toBeUndefined();
  expect(push("--no-such-option ship")).toBeUndefined();
});
