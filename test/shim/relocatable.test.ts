import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { relocatableGit } from "../support/relocatable-git";
import { hasGit, installed, REAL_GIT, Sandbox, SYSTEM_PATH } from "../support/sandbox";

const FROM_PREFIX = ["share/git-core/gitconfig", "etc/gitattributes", "lib/perl5/Git.pm"];

test.skipIf(!hasGit("2.32")).each([
  ["a program of the exec path", "git-find"],
  ["the git of the exec path", "git find"],
  ["that git, after a hook has added to PATH", "PATH=/nowhere:$PATH; git find"],
  ["a program two gits down", "git -c 'alias.inner=!git-find' inner"],
])("a git that finds its files from its own path finds them as %s (needs git 2.32)", async (_, line) => {
  const box = await new Sandbox().install();
  const { prefix, env } = relocatableGit(box);
  for (const file of FROM_PREFIX) box.write(join(prefix, file), `# ${file}\n`);
  const alias = `alias.outer=!${line} ${FROM_PREFIX.join(" ")}`;
  expect(await box.run([join(box.bin, "git"), "-c", alias, "outer"], { env })).toEqual({
    code: 0,
    out: FROM_PREFIX.map((file) => `# ${file}\n`).join(""),
    err: "",
  });
});

test.skipIf(!hasGit("2.32"))("a system config that is written later is found (needs git 2.32)", async () => {
  const box = await new Sandbox().install();
  const { prefix, env } = relocatableGit(box);
  const find = () => box.sh("git -c 'alias.f=!git-find etc/gitconfig' f", { env });
  expect((await find()).code).toBe(1);
  box.write(join(prefix, "etc/gitconfig"), "late");
  expect((await find()).out).toBe("late");
});

test("a program that follows the home's links is not led through the rest of a prefix", async () => {
  const box = await new Sandbox().install();
  const { prefix, env } = relocatableGit(box);
  symlinkSync(".", join(prefix, "bin/X11"));
  await box.sh("git -c 'alias.t=!true' t", { env });
  const { out } = await box.sh("cd ~/.tollgate/git; ls -d prefix-*/*");
  expect(out).toContain("/share\n");
  expect(out).not.toContain("/bin\n");
});

test("a gated exec path of the first release still gates, and gives way to a new one", async () => {
  const box = await installed();
  const { prefix, execPath, env } = relocatableGit(box);
  box.write(join(prefix, "share/note"), "found");
  const old = join(box.home, "git/exec-1");
  mkdirSync(old);
  symlinkSync(execPath, join(old, ".real"));
  for (const name of readdirSync(execPath))
    symlinkSync(name === "git" ? join(box.bin, "tollgate") : join(execPath, name), join(old, name));
  await box.install();
  const inside = { env: { PATH: `${old}:${env.PATH}`, GIT_EXEC_PATH: old } };
  expect((await box.sh("git -c 'alias.f=!git-find share/note' f", inside)).out).toBe("found");
  expect((await box.sh("git push", inside)).code).toBe(75);
});

test
  .skipIf(process.platform === "darwin" || !hasGit("2.34"))
  .each(["git maintenance start --scheduler=crontab", "git -c 'alias.m=!git maintenance start --scheduler=crontab' m"])(
  "the job that `%s` schedules names the real git (needs git 2.34, and cron as git's scheduler)",
  async (line) => {
    const box = await installed();
    box.script("crontab", '[ "$1" = -l ] || cp "$1" ~/crontab');
    await box.sh(line);
    const execPath = (await box.run([REAL_GIT, "--exec-path"], { env: { PATH: SYSTEM_PATH } })).out.trim();
    expect(box.read("crontab")).toContain(`"${execPath}/git" --exec-path="${execPath}"`);
  },
);
