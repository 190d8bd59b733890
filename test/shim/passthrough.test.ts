import { describe, expect, test } from "bun:test";
import { copyFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BINARY, HAS_PROC, installed, REAL_GIT, Sandbox, SYSTEM_PATH } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const PUSH_VARIABLES = / (GIT_CONFIG_PARAMETERS|TOLLGATE_HANDED|TOLLGATE_PUSH\w*)=\S*/g;

async function withProbe() {
  const box = await new Sandbox().install();
  copyFileSync(join(import.meta.dir, "../support/probe.pl"), join(box.tools, "git"));
  return box;
}

/** Runs `script` with `$1` as the probe itself, then as the shim, and expects no difference. */
async function expectSame(script: string, shows: string) {
  const box = await withProbe();
  const [direct, shimmed] = await Promise.all(
    [box.tools, box.bin].map((directory) => box.run(["bash", "-c", script, "bash", join(directory, "git")])),
  );
  expect(direct.out).toContain(shows);
  expect(shimmed).toEqual(direct);
}

describe("a probe cannot tell the shim from a direct call", () => {
  test.each([
    ["empty arguments and newlines", `"$1" status '' $'a\\nb' ' ' é -- --help --version`, "status  a%0ab %20 %c3%a9"],
    ["arguments that Bun has a use for", `"$1" --version --smol -e --inspect --bun run`, "--smol -e"],
    ["no arguments", `"$1"`, "arguments: 0"],
    ["thousands of arguments", `"$1" status $(seq 20000)`, "19999 20000"],
    [
      "odd variables",
      `env $'A=\\xff\\n' EMPTY= 1=one a.b=c NODE_CHANNEL_FD=9 NODE_ENV=x TZ=Nowhere "$1" status`,
      "A=%ff%0a",
    ],
    [
      "a .env and a bunfig.toml",
      `echo LEAK=1 > .env; echo 'preload = ["./no.ts"]' > bunfig.toml; "$1" status`,
      "HOME=",
    ],
    ["stdin", `printf 'one\\ntwo' | "$1" status`, "stdin: one%0a two"],
    ["inherited descriptors", `"$1" status 3</dev/null 4< <(:) 9>/dev/null 200<.`, "descriptors: 0 1 2 3 4 9"],
    ["a closed stdin and stderr", `"$1" status <&- 2>&-`, "descriptors: 0 1 2"],
    ["ignored signals", `trap '' INT HUP TERM QUIT USR1 CHLD; "$1" status`, "HUP INT"],
    [
      "blocked signals",
      `perl -MPOSIX -e 'sigprocmask(SIG_BLOCK, POSIX::SigSet->new(1, 2, 15)); exec @ARGV' "$1" status`,
      "blocked: 1 2 15",
    ],
    ["the umask", `umask 027; "$1" status`, "umask: 23"],
    ["no HOME", `env -u HOME "$1" status`, "arguments: 1"],
    ["a deleted directory", `mkdir $$; cd $$; rmdir ../$$; env -u PWD "$1" status`, "arguments: 1"],
    ["an alias look-up in a deleted directory", `mkdir $$; cd $$; rmdir ../$$; env -u PWD "$1" st`, "arguments: 1"],
    ["an alias look-up", `trap '' INT CHLD; echo in | "$1" st 5</dev/null`, "stdin: in%0a"],
  ])("%s", (_, script, shows) => expectSame(script, shows));

  test.each([
    "BUN_BE_BUN=1",
    "BUN_OPTIONS=--preload=./no.ts",
    "BUN_OPTIONS=--help",
    "BUN_JSC_useJIT=0",
    "BUN_INSTALL=/nowhere",
    "BUN_INSPECT=ws://127.0.0.1:1/",
    "BUN_GARBAGE_COLLECTOR_LEVEL=2",
    "BUN_CONFIG_VERBOSE_FETCH=1",
    "NODE_OPTIONS=--require=./no.js",
  ])("%s", (variable) => expectSame(`${variable} "$1" status`, variable));

  test.skipIf(!HAS_PROC)("arguments that are not UTF-8 (needs /proc)", () =>
    expectSame(`"$1" status $'\\xff\\xfe' '' $'caf\\xe9' é $'\\xed\\xa0\\x80' ''`, "%ff%fe  caf%e9"),
  );

  test("a push that is allowed, but for the variables that tie it to what was judged", async () => {
    const box = await withProbe();
    box.config({ default_action: "allow" });
    const push = (directory: string) => box.sh(`trap '' HUP; echo in | ${directory}/git push 5</dev/null`);
    const [direct, shimmed] = [await push(box.tools), await push(box.bin)];
    expect(direct.out).toContain("stdin: in%0a");
    expect({ ...shimmed, out: shimmed.out.replace(PUSH_VARIABLES, "") }).toEqual(direct);
  });

  test("on a terminal, also after a question", async () => {
    const box = await withProbe();
    const terminal = new Terminal(box);
    await terminal.run(`(trap '' INT QUIT HUP; ${box.tools}/git push > ../direct)`);
    await terminal.answer("(trap '' INT QUIT HUP; git push > ../asked)", "y\r");
    await terminal.run("(trap '' INT QUIT HUP; TOLLGATE=off git push | sed 's/ TOLLGATE=off//' > ../off)");
    const withoutLevel = (name: string) => box.read(name).replace(/SHLVL=\d/, "");
    expect(box.read("direct")).toContain("stdin: terminal");
    expect(withoutLevel("asked").replace(PUSH_VARIABLES, "")).toBe(withoutLevel("direct"));
    expect(withoutLevel("off")).toBe(withoutLevel("direct"));
  });

  test("the pid, the exit code and death by signal are the tool's", async () => {
    const box = await new Sandbox().install();
    box.script("git", 'echo $$; eval "$2"');
    const exits = box.start([join(box.bin, "git"), "status", "exit 42"]);
    expect(await exits.done).toMatchObject({ code: 42, out: `${exits.child.pid}\n` });
    for (const signal of ["TERM", "PIPE"]) {
      const dies = box.start([join(box.bin, "git"), "status", `kill -${signal} $$`]);
      await dies.done;
      expect(dies.child.signalCode).toBe(`SIG${signal}`);
    }
  });
});

describe("with the real git", () => {
  test("process substitution works", async () => {
    const box = await installed();
    // An older git compares the links in /dev/fd, whose targets differ from run to run.
    const line = "git diff --no-index <(echo a) <(echo b) 2>&1 | grep -v -e pipe: -e ^index";
    expect(await box.sh(line)).toEqual(await box.sh(line, { env: { PATH: SYSTEM_PATH } }));
    await box.sh("git commit --allow-empty -F <(echo From a pipe)");
    expect(box.git("log", "-1", "--format=%s")).toBe("From a pipe");
  });

  test("an unwatched command writes nothing in the home", async () => {
    const box = await installed();
    const listing = "ls -lRi ~/.tollgate";
    const before = await box.sh(listing);
    expect((await box.sh("git status && git log && git commit --allow-empty -m x && git fetch")).code).toBe(0);
    expect(await box.sh(listing)).toEqual(before);
  });

  test.skipIf(!Bun.which("strace"))(
    "the pass-through starts no process and opens nothing to write (needs strace)",
    async () => {
      const box = await installed();
      const { err } = await box.sh(`${Bun.which("strace")} -f git --version`);
      const own = err.slice(0, err.indexOf(`execve("${REAL_GIT}"`));
      expect(own).toContain("config.json");
      expect(own).not.toMatch(/O_WRONLY|O_RDWR|mkdir|rename|fork\(|CLONE_VFORK|SIGCHLD/);
    },
  );

  test("a home that cannot be written does not stop ordinary work", async () => {
    const box = await installed();
    const env = { TOLLGATE_HOME: "/dev/null/home" };
    expect(await box.sh("git status -s && git commit -q --allow-empty -m x", { env })).toEqual({
      code: 0,
      out: "",
      err: "",
    });
    expect((await box.sh("git push", { env })).code).toBe(78);
  });
});

describe("the real tool is found, and never a tollgate", () => {
  const version = Bun.spawnSync([REAL_GIT, "--version"]).stdout.toString();
  const through = (box: Sandbox, path: string, line = "git --version") =>
    box.sh(`PATH=${path}; ${line}`, { env: { TOLLGATE_HOME: box.home } });

  test("with its directory twice on PATH and behind a symlink", async () => {
    const box = await new Sandbox().install();
    symlinkSync(box.bin, join(box.root, "link"));
    expect((await through(box, `${box.bin}:${box.bin}/:~/link:${SYSTEM_PATH}`)).out).toBe(version);
  });

  test("with two installs, which ask one question", async () => {
    const box = await installed();
    await box.run([BINARY, "install"], { env: { TOLLGATE_HOME: join(box.root, "second") } });
    const terminal = new Terminal(box, undefined, {
      env: { PATH: `${box.bin}:${box.root}/second/bin:${SYSTEM_PATH}` },
    });
    expect(await terminal.answer("git push", "y\r")).toBe(0);
    expect(box.pushed()).toBe(true);
  });

  test("with copies of the binary under the tool's name", async () => {
    const box = new Sandbox();
    for (const directory of [box.tools, box.work]) copyFileSync(BINARY, join(directory, "git"));
    expect((await through(box, `${box.tools}:${box.work}:${SYSTEM_PATH}`)).out).toBe(version);
  });

  test("with empty and relative entries, and a directory and a plain file of the tool's name", async () => {
    const box = await new Sandbox().install();
    mkdirSync(join(box.work, "git"));
    box.write("tools/git", "not executable");
    expect((await through(box, `../.tollgate/bin::.:../tools:${SYSTEM_PATH}:`)).out).toBe(version);
    expect((await through(box, `:${SYSTEM_PATH}`, "cd ~/.tollgate/bin; git --version")).out).toBe(version);
  });

  const NEXT = 'for next in $(type -ap git); do [ "$next" -ef "$0" ] || break; done';
  const WRAPPERS = [
    ["drops itself from PATH", 'own=${0%/*}:; PATH=${PATH//$own/}; exec git "$@"'],
    ["execs the first other git", `${NEXT}; exec "$next" "$@"`],
    ["waits for the first other git", `${NEXT}; "$next" "$@"; exit`],
    ["adds an option", `${NEXT}; exec "$next" -c a.b=c "$@"`],
  ];

  test.each(WRAPPERS)("with a wrapper that %s, on either side", async (_, body) => {
    const box = await installed();
    box.script("git", body);
    box.config({ default_action: "allow" });
    for (const order of [`${box.bin}:${box.tools}`, `${box.tools}:${box.bin}`]) {
      expect((await through(box, `${order}:${SYSTEM_PATH}`)).out).toBe(version);
    }
    box.config({});
    expect(await new Terminal(box).answer("git push", "y\r")).toBe(0);
    expect(box.pushed()).toBe(true);
    expect(box.decisions()).toEqual(["allowed-once"]);
  });

  test.each(WRAPPERS)("a wrapper that %s, with nothing behind it, ends in 127", async (_, body) => {
    const box = await new Sandbox().install();
    box.script("git", body);
    expect((await through(box, `${box.bin}:${box.tools}:/nowhere`)).code).toBe(127);
  });

  test("a tool may exec itself through PATH", async () => {
    const box = await new Sandbox().install();
    box.script("gh", '[ "$1" = status ] && exec gh version; echo "$1"');
    expect((await through(box, `${box.bin}:${box.tools}`, "gh status")).out).toBe("version\n");
  });

  test("no real tool is exit 127 and one clear line", async () => {
    const box = await new Sandbox().install();
    expect(await through(box, box.bin, "gh pr list")).toEqual({
      code: 127,
      out: "",
      err: "tollgate: no real gh on PATH, only tollgate's shim: install gh or add it to PATH\n",
    });
  });
});
