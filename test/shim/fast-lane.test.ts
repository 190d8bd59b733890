import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withoutPrelude } from "../../scripts/prelude";
import { TABLE_BYTES } from "../../src/os/prelude-table";
import { HAS_LANE, HAS_LAUNCHER, tookLane, withProbe } from "../support/fast-lane";
import { BINARY, installed, REAL_GIT, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const WATCH_STATUS = '{"default_action":"deny","watch":[{"tool":"git","id":"look","command":["status"]}]}';

/** As editors, prompts and agents spell them. */
const CALLED = `--version
  rev-parse --show-toplevel
  status -z -uall
  -c user.useConfigOnly=true commit --quiet --allow-empty-message --file -
  -c core.quotepath=false log --format=%H -z
  -C . --git-dir .git --work-tree . -c core.fsmonitor= status --porcelain=2
  --no-optional-locks status --short
  -c core.hooksPath=/dev/null -c diff.noprefix=false diff --no-ext-diff
  --git-dir=.git --no-pager for-each-ref --sort=-committerdate
  --list-cmds=main
  symbolic-ref --short HEAD
  check-ignore -v -z --stdin
  add -A -- .
  branch --show-current
  checkout -q main
  fetch --all
  stash list
  worktree list --porcelain
  remote --verbose
  maintenance run --auto`.split(/\n\s*/);

describe.skipIf(!HAS_LANE)("the fast lane (needs Linux, and a build that has it)", () => {
  test("takes what tools really call straight after install, and leaves the rest to the engine", async () => {
    const { box } = await withProbe();
    box.config({ default_action: "deny" });
    await box.install();
    const lanes = async (lines: string[]) => {
      const results = await Promise.all(lines.map((line) => box.run(["git", ...line.split(" ")])));
      return lines.filter((_, index) => tookLane(results[index]));
    };
    expect(await lanes(CALLED)).toEqual(CALLED);
    const others = [
      "push",
      "-C status push",
      "unknown",
      "--new-option status",
      "add --help",
      "maintenance start",
      "lfs push",
    ];
    expect(await lanes(others)).toEqual([]);
  });

  test("serves git's children, and a PATH with further directories, without writing", async () => {
    const { box, table } = await withProbe();
    const before = statSync(table).ino;
    const gated = (await box.sh("git commit")).out.match(/GIT_EXEC_PATH=(.*)/)[1];
    const lines = [
      "PATH=/an/agent:node_modules/.bin:$PATH:/more git status",
      `GIT_EXEC_PATH=${gated} PATH=${gated}:${gated}:$PATH git commit`,
    ];
    for (const line of lines) expect(tookLane(await box.sh(line))).toBe(true);
    expect(statSync(table).ino).toBe(before);
  });

  const SIGNALS = "PIPE XFSZ PWR SEGV ABRT BUS TERM INT";
  const EVENTFD = process.arch === "x64" ? 290 : 19;
  const TRACES = `ulimit -Sn 77; trap '' ${SIGNALS}; export MIMALLOC_VERBOSE=1 BUN_JSC_unknown=1
    perl -MPOSIX -e 'sigprocmask(SIG_BLOCK, POSIX::SigSet->new(7, 11, 30)); dup2(syscall(${EVENTFD}, 0, 0), 9); exec @ARGV' "$1" status $'\\xff'`;

  test("leaves none of the engine's traces, on a terminal either", async () => {
    const { box, real } = await withProbe();
    const script = box.write("traces", TRACES);
    const terminal = new Terminal(box);
    await terminal.run(`bash ${script} ${real}/git >~/direct; bash ${script} ${box.bin}/git >~/shimmed`);
    for (const sign of ["timer: unset", "descriptor: 9", "ignored: 13", "ignored: 15", "blocked: 11", "open files: 77"])
      expect(box.read("direct")).toContain(`${sign}\n`);
    expect(readFileSync(join(box.root, "shimmed"))).toEqual(readFileSync(join(box.root, "direct")));
    expect(terminal.text()).not.toContain("mimalloc");
  });

  test.each([
    ["a new file", `echo '${WATCH_STATUS}' >new; mv new $config`],
    [
      "an edit that keeps size and time",
      `touch -r $config was; printf %s '${WATCH_STATUS}' 1<>$config; touch -r was $config`,
    ],
  ])("%s of the config counts for the very next command", async (_, edit) => {
    const { box } = await withProbe();
    box.write(".tollgate/config.json", "{}".padEnd(100));
    const line = `config=~/.tollgate/config.json; git status >/dev/null; git status; ${edit}; git status`;
    const result = await box.sh(line);
    expect([tookLane(result), result.code]).toEqual([true, 77]);
  });

  test.each(["watched.json", "project-tools.json"])("git's name in %s closes it", async (name) => {
    const { box } = await withProbe();
    expect(tookLane(await box.sh("git status"))).toBe(true);
    box.write(join(box.home, name), '["git"]');
    for (let turn = 0; turn < 2; turn++) expect(tookLane(await box.sh("git status"))).toBe(false);
  });

  test("stays open after a push under the recommended preset", async () => {
    const { box } = await withProbe();
    await box.tollgate("install", "--preset", "recommended");
    expect(tookLane(await box.sh("git status"))).toBe(true);
    expect(tookLane(await box.sh("git push >/dev/null; git status >/dev/null; git status"))).toBe(true);
  });

  test("a compiled wrapper, such as a Mac's /usr/bin/git, gets a note, and a second round is the engine's", async () => {
    const { box, real } = await withProbe();
    // It names the exec path of the git that it wraps, which is another program.
    await box.sh(`cp /bin/true ${real}/../libexec/git-core/git; touch ${real}/git`);
    for (const timer of ["set", "bare"]) expect((await box.sh("git status")).out).toStartWith(`timer: ${timer}`);
    expect((await box.sh(`PROBE_EXECS=${box.bin}/git git status`)).out).toStartWith("timer: set");
  });

  test("a table that is lost, damaged or no file costs one start of the engine", async () => {
    const { box, table } = await withProbe();
    for (const harm of [`rm ${table}`, `sed -i s/first/other/g ${table}`, `rm ${table}; mkfifo ${table}`]) {
      await box.sh(harm);
      const [first, second] = [await box.sh("git status"), await box.sh("git status")];
      expect([harm, first.code, tookLane(first), tookLane(second)]).toEqual([harm, 0, false, true]);
    }
  });

  test("the table stays small, a table that cannot be written harms nothing, and uninstall removes it", async () => {
    const { box, table } = await withProbe();
    await box.sh(`for n in $(seq 12); do HOME=/${"long/".repeat(400)}$n git status; done`);
    expect(statSync(table).size).toBe(TABLE_BYTES);
    await box.sh(`rm ${table}; mkdir -p ${table}/in-the-way`);
    expect(await box.sh("git status")).toMatchObject({ code: 0, err: "", out: expect.stringMatching(/^timer: set/) });
    await box.tollgate("uninstall");
    expect(existsSync(table)).toBe(false);
  });

  test("a push from a hook of a command on the lane is still gated", async () => {
    const box = await installed();
    box.config({ default_action: "deny" });
    box.script(join(box.work, ".git/hooks/post-commit"), "git push; echo $? >~/code");
    await box.sh("git status; git commit --allow-empty -m x");
    expect([box.read("code"), box.pushed()]).toEqual(["77\n", false]);
  });

  describe("with the real git, an alias", () => {
    /** Bun raises the limit on open files, and the editor shows it. */
    const tookLaneAs = async (box: Sandbox, alias: string) =>
      (await box.sh(`ulimit -Sn 77; GIT_EDITOR='ulimit -Sn #' git ${alias}`)).out === "77\n";

    async function withAlias(name: string) {
      const box = await installed();
      box.config({ default_action: "deny" });
      box.git("config", `alias.${name}`, "config --edit");
      await box.sh(`GIT_EDITOR=true git ${name}; git -c alias.x=version x; git -c alias.x=version x`);
      await box.sh(`GIT_EDITOR=true git ${name}`);
      return box;
    }

    test("takes the lane once it has been used, and a global one straight after install", async () => {
      const box = await withAlias("ed");
      expect(await tookLaneAs(box, "ed")).toBe(true);
      box.git("config", "--global", "alias.settings", "config --edit");
      await box.install();
      expect([await tookLaneAs(box, "settings"), await tookLaneAs(box, "ed")]).toEqual([true, false]);
    });

    test.each(["push", "-c a.b=c push -f", "!git push", "!cd . && git-push", "other", `!${REAL_GIT} push`])(
      "that is then redefined as `%s` is still gated",
      async (meaning) => {
        const box = await withAlias("ed");
        expect(await tookLaneAs(box, "ed")).toBe(true);
        box.git("config", "alias.other", "push");
        box.git("config", "alias.ed", meaning);
        expect([(await box.sh("git ed")).code, box.pushed()]).toEqual([77, false]);
      },
    );

    test.each([
      ["the user's config", 'git config --unset alias.ed; git config --global alias.ed "$PUSH"', "git ed"],
      [
        "a file that the user's config includes for this repository",
        `git config --unset alias.ed; git config -f ~/more alias.ed "$PUSH"
         git config --global includeIf.gitdir:work/.path more; git status`,
        "git ed",
      ],
      [
        "a file that the repository includes",
        'git config -f ~/more alias.ed "$PUSH"; git config include.path ~/more',
        "git ed",
      ],
      ["the repository above", 'git config alias.ed "$PUSH"; mkdir -p a/b', "cd a/b; git ed"],
      ["the repository of a worktree", 'git config alias.ed "$PUSH"; git worktree add ../tree', "cd ../tree; git ed"],
      ["another repository", 'git config alias.ed "$PUSH"; git init ../other', "cd ../other; git -C ../work ed"],
      ["an option", "", 'git -c alias.ed="$PUSH" ed'],
    ])("that %s redefines as git by its path is still gated", async (_, redefine, line) => {
      const box = await withAlias("ed");
      box.env.PUSH = `!${REAL_GIT} push origin main`;
      await box.sh(redefine);
      expect([(await box.sh(line)).code, box.pushed()]).toEqual([77, false]);
    });

    test("takes the lane in a subdirectory of a worktree", async () => {
      const box = await withAlias("ed");
      await box.sh("git worktree add ../tree; mkdir ../tree/web");
      expect((await box.sh("cd ../tree/web; ulimit -Sn 77; GIT_EDITOR='ulimit -Sn #' git ed")).out).toBe("77\n");
    });

    test.each(["psuh", "pusg", "ush"])(
      "named %s is not remembered, since git may correct that to push",
      async (name) => {
        const box = await withAlias(name);
        box.git("config", "--unset", `alias.${name}`);
        box.git("config", "help.autocorrect", "-1");
        expect([(await box.sh(`git ${name}`)).code, box.pushed()]).toEqual([77, false]);
      },
    );
  });

  test.skipIf(HAS_LAUNCHER)(
    "doctor says whether the shims have it, and a build without it works and keeps no table (needs the prelude)",
    async () => {
      const box = new Sandbox().withRepository();
      const lane = async () => (await box.json("doctor")).findings.find(({ check }) => check === "fast lane");
      const plain = join(box.root, "tollgate");
      writeFileSync(plain, withoutPrelude(readFileSync(BINARY)), { mode: 0o755 });
      await box.run([plain, "install"]);
      rmSync(plain);
      expect((await box.sh("git status")).code).toBe(0);
      expect(existsSync(join(box.bin, ".fast-lane"))).toBe(false);
      expect(await lane()).toMatchObject({ level: "note", message: expect.stringContaining("C compiler") });
      await box.install();
      expect(await lane()).toMatchObject({ level: "ok" });
      box.write(".tollgate/config.json", WATCH_STATUS);
      expect(await lane()).toMatchObject({ level: "note", message: expect.stringContaining("`watch` entry") });
    },
  );
});
