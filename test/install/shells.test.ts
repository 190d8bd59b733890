import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { withBlock, withoutBlock } from "../../src/install/shells/block";
import { BINARY, type Options, Sandbox, SYSTEM_PATH } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const MISE = Bun.which("mise");
const NVM = join(process.env.NVM_DIR ?? "/nonexistent", "nvm.sh");
const BEGIN = "# >>> tollgate >>>";
const FISH_BLOCK = ".config/fish/conf.d/tollgate.fish";
const FILES = {
  bash: { rc: ".bashrc", all: [".bashrc", ".profile"] },
  zsh: { rc: ".zshrc", all: [".zshenv", ".zprofile", ".zshrc", ".zlogin"] },
  fish: { rc: ".config/fish/config.fish", all: [".config/fish/config.fish"] },
};
type Name = keyof typeof FILES;

/** A user with the shims on no PATH yet, and with only these shells. */
function user(...shells: string[]) {
  const box = new Sandbox();
  box.env.PATH = `${box.tools}:${SYSTEM_PATH}`;
  for (const shell of shells) symlinkSync(Bun.which(shell) as string, join(box.tools, shell));
  // Without these, a first start generates completions in the background, or runs compinit.
  if (shells.includes("fish")) box.write(".local/share/fish/generated_completions/none", "");
  box.env.skip_global_compinit = "1";
  const cli = (args: string[], env?: Options["env"]) =>
    box.run([BINARY, ...args], { env: { PATH: box.tools, ...env } });
  return Object.assign(box, {
    setUp: (env?: Options["env"], ...more: string[]) => cli(["install", "--shell", ...more], env),
    takeDown: (env?: Options["env"]) => cli(["uninstall"], env),
    append: (file: string, line: string) => box.write(file, `${box.read(file)}${line}\n`),
  });
}

/** Every file and directory of the home but tollgate's own, with its bytes. */
function snapshot(box: Sandbox) {
  const names = (readdirSync(box.root, { recursive: true }) as string[]).filter(
    (name) => !/^\.tollgate|^tools/.test(name),
  );
  const content = (path: string) => (statSync(path).isFile() ? readFileSync(path, "latin1") : null);
  return Object.fromEntries(names.map((name) => [name, content(join(box.root, name))]));
}

function prepend(shell: Name, directory: string) {
  return shell === "fish" ? `set -gx PATH ${directory} $PATH` : `export PATH="${directory}:$PATH"`;
}

/** Types a line, and gives PATH as a command of that line's last part sees it. */
async function pathAfter(terminal: Terminal, line = "true") {
  const mark = `path${terminal.raw.length}`;
  terminal.type(`${line}; printenv PATH | sed 's/.*/${mark}=&=${mark}/;s/=/</'\r`);
  await terminal.see(`${mark}<`);
  await terminal.see(`=${mark}\n`);
  return (new RegExp(`${mark}<(.*)=${mark}`).exec(terminal.text())?.[1] ?? "").split(":");
}

function expectShimsFirst(path: string[], bin: string) {
  expect(path.lastIndexOf(bin), path.join(":")).toBe(0);
}

for (const shell of Object.keys(FILES) as Name[]) {
  const { rc, all } = FILES[shell];
  describe.skipIf(!Bun.which(shell))(`${shell} (skipped where it is not installed)`, () => {
    test("the shims lead in login and -c shells, whatever lines below the block do", async () => {
      const box = user(shell);
      box.write(".bashrc", "case $- in *i*) ;; *) return ;; esac\n");
      // As on macOS: the system's directories first, then whatever else there was.
      box.script("path_helper", 'echo "export PATH=/usr/bin:/bin:$PATH"');
      await box.setUp();
      const helper = shell === "fish" ? "eval (path_helper)" : 'eval "$(path_helper)"';
      const lines = [prepend(shell, box.tools), helper, prepend(shell, "/opt/homebrew/bin")];
      for (const file of all) box.append(file, lines.join("\n"));
      for (const flags of ["-lc", "-ic", "-ilc", ...(shell === "bash" ? [] : ["-c"])]) {
        const path = (await box.run([shell, flags, "printenv PATH"])).out.trim().split(":");
        expectShimsFirst(path, box.bin);
        expect(path[1]).toBe("/opt/homebrew/bin");
      }
    });

    test("a push from a login shell is stopped", async () => {
      const box = user(shell).withRepository();
      await box.setUp();
      expect((await box.run([shell, "-lc", "git push origin main"])).code).toBe(75);
      expect(box.pushed()).toBe(false);
    });

    test("they take the lead again at each prompt, behind the user's hook, which still sees the exit code", async () => {
      const box = user(shell);
      await box.setUp();
      const body = `echo "code $?."; ${prepend(shell, "/hook")}`;
      const hook = {
        bash: `set -u; mine() { ${body}; }; PROMPT_COMMAND="$PROMPT_COMMAND\nmine"`,
        zsh: `set -u; mine() { ${body}; }; precmd_functions+=(mine)`,
        fish: `function fish_prompt; ${body.replace("$?", "$status")}; end`,
      };
      box.append(rc, hook[shell]);
      const terminal = new Terminal(box, [shell]);
      await terminal.see("code 0.");
      await pathAfter(terminal);
      terminal.type(`${prepend(shell, `/later:${box.bin}`)}; sh -c 'exit 7'\r`);
      await terminal.see("code 7.");
      const path = await pathAfter(terminal);
      expectShimsFirst(path, box.bin);
      expect(path).toContain("/later");
      expect(terminal.text()).not.toMatch(/unbound|not set|not found/);
    });

    test.skipIf(!MISE)("they stay ahead of mise, also right after a cd (skipped without mise)", async () => {
      const box = user(shell);
      Object.assign(box.env, { MISE_OFFLINE: "1", MISE_TRUSTED_CONFIG_PATHS: box.root, MISE_ACTIVATE_AGGRESSIVE: "1" });
      box.write("shop/mise.toml", '[env]\n_.path = ["/from-mise"]\n');
      await box.setUp();
      box.append(rc, shell === "fish" ? `${MISE} activate fish | source` : `eval "$(${MISE} activate ${shell})"`);
      const terminal = new Terminal(box, [shell]);
      for (const line of ["cd ~/shop", "true"]) {
        const path = await pathAfter(terminal, line);
        expectShimsFirst(path, box.bin);
        // In fish, mise itself waits for the next prompt.
        if (shell !== "fish" || line === "true") expect(path).toContain("/from-mise");
      }
    });

    test("inside a git hook the gated exec path keeps the lead, and git's own does not", async () => {
      const box = user(shell);
      await box.setUp();
      box.write("gated/.real", "");
      const flags = shell === "bash" ? "-ic" : "-c";
      const under = async (GIT_EXEC_PATH: string) => {
        const env = { GIT_EXEC_PATH, PATH: `${GIT_EXEC_PATH}:${box.env.PATH}:${box.bin}` };
        return (await box.run([shell, flags, "printenv PATH"], { env })).out.trim();
      };
      expect(await under(`${box.root}/gated`)).toBe(`${box.root}/gated:${box.bin}:${box.env.PATH}`);
      expect(await under(box.work)).toBe(`${box.bin}:${box.work}:${box.env.PATH}`);
    });

    test.each(["HOME", "TOLLGATE_HOME"])("a %s with spaces, quotes and $ stays text", async (variable) => {
      const box = user(shell);
      const odd = `${box.root}/it's "$(touch x)" \`touch x\` [é]* \\ $&`;
      box.write(`${odd}/.local/share/fish/generated_completions/none`, "");
      const env = { [variable]: odd, LANG: "C.UTF-8" };
      expect((await box.setUp(env)).code).toBe(0);
      const { out, err } = await box.run([shell, "-lc", "printenv PATH"], { env });
      expectShimsFirst(out.split(":"), variable === "HOME" ? `${odd}/.tollgate/bin` : `${odd}/bin`);
      expect([err, readdirSync(box.work)]).toEqual(["", []]);
      expect((await box.takeDown(env)).out).toMatch(/Removed ~/);
    });

    test("a file that it cannot parse is refused", async () => {
      const box = user(shell);
      const file = box.write(shell === "fish" ? FISH_BLOCK : rc, 'echo "unfinished\n');
      const { code, err } = await box.setUp();
      expect([code, box.read(file), existsSync(box.home)]).toEqual([1, 'echo "unfinished\n', false]);
      expect(err).toContain(`${shell} cannot parse ${file}`);
    });

    test("a git hook in this shell is still gated", async () => {
      const box = user(shell).withRepository();
      await box.setUp();
      box.script(`${box.work}/.git/hooks/post-commit`, `${shell} -lc 'git push origin main'`);
      const { err } = await box.run([shell, "-lc", "git commit --allow-empty -m more"]);
      expect([box.decisions(), box.pushed()], err).toEqual([["unanswered"], false]);
    });

    if (shell === "fish") {
      test("a function's own PATH stays its own, and PATH can be erased", async () => {
        const box = user(shell);
        await box.setUp();
        const script = "function f; set -lx PATH /own $PATH; end; f; printenv PATH; set -e PATH";
        expect(await box.run([shell, "-c", script])).toMatchObject({ out: `${box.bin}:${box.env.PATH}\n`, err: "" });
      });
      return;
    }

    test("the user's own DEBUG trap stays", async () => {
      const box = user(shell);
      box.write(shell === "bash" ? ".profile" : ".zshenv", "trap 'seen=$((seen + 1))' DEBUG\n");
      await box.setUp();
      expect((await box.run([shell, "-lc", "seen=0; :; echo $seen"])).out).toBe("2\n");
    });

    test.skipIf(!existsSync(NVM))("they stay ahead of nvm (skipped unless NVM_DIR has it)", async () => {
      const box = user(shell);
      box.script(`${box.root}/.nvm/versions/node/v22.0.0/bin/node`, "echo v22.0.0");
      await box.setUp();
      const use = "nvm use 22 >/dev/null";
      box.append(all.at(-1) as string, `export NVM_DIR=~/.nvm; . ${NVM} --no-use; ${use}`);
      const terminal = new Terminal(box, [shell, "-l"]);
      await pathAfter(terminal, `nvm deactivate; ${use}`);
      const login = await box.run([shell, "-lc", "printenv PATH"]);
      for (const path of [await pathAfter(terminal), login.out.split(":")]) {
        expect(path.slice(0, 2)).toEqual([box.bin, `${box.root}/.nvm/versions/node/v22.0.0/bin`]);
      }
    });
  });
}

const OLD_BASH = !Bun.spawnSync(["bash", "-c", "((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501))"]).success;

test.skipIf(OLD_BASH)("the hook outlives a later PROMPT_COMMAND= (skipped before bash 5.1)", async () => {
  const box = user("bash");
  await box.setUp();
  box.append(".bashrc", "PROMPT_COMMAND='PATH=/hook:$PATH'");
  const path = await pathAfter(new Terminal(box, ["bash"]));
  expect(path.slice(0, 2)).toEqual([box.bin, "/hook"]);
});

describe("which files get a block", () => {
  test("only those of the shells that the user has, and no .bash_profile hides a .profile", async () => {
    const box = user("bash");
    box.write(".profile", "export MINE=kept\n");
    await box.setUp();
    expect(Object.keys(snapshot(box)).sort()).toEqual([".bashrc", ".profile", "work"]);
    const { out, err } = await box.run(["sh", "-lc", 'echo "$MINE $PATH"']);
    expect([out.split(":")[0], err]).toEqual([`kept ${box.bin}`, ""]);
  });

  test("a .bash_profile gets it in place of .profile, once if it is a link to .bashrc", async () => {
    const box = user("bash");
    symlinkSync(box.write(".bashrc", "true\n"), join(box.root, ".bash_profile"));
    await box.setUp();
    expect([box.read(".bashrc").split(BEGIN).length, box.read(".profile")]).toEqual([2, ""]);
  });

  describe.skipIf(!Bun.which("zsh") || !Bun.which("fish"))("(skipped without zsh and fish)", () => {
    test("ZDOTDIR and XDG_CONFIG_HOME are honoured, and uninstall needs neither", async () => {
      const box = user("zsh", "fish");
      const before = snapshot(box);
      await box.setUp({ ZDOTDIR: `${box.root}/z`, XDG_CONFIG_HOME: `${box.root}/xdg` });
      const files = Object.entries(snapshot(box)).filter(([, text]) => text?.includes(BEGIN));
      expect(files.map(([name]) => name).sort()).toEqual(["xdg/fish/conf.d/tollgate.fish", "z/.zshenv", "z/.zshrc"]);
      await box.takeDown();
      expect(snapshot(box)).toEqual(before);
    });

    test("so is a ZDOTDIR that .zshenv sets without exporting it", async () => {
      const box = user("zsh");
      box.write(".zshenv", "echo hello; ZDOTDIR=~/z\n");
      await box.setUp();
      expect([".zshenv", "z/.zshrc", ".zshrc"].map((file) => box.read(file).includes(BEGIN))).toEqual([
        true,
        true,
        false,
      ]);
    });
  });
});

describe("the user's files", () => {
  test("--dry-run shows the block and changes nothing", async () => {
    const box = user("bash");
    box.write(".bashrc", "true\n");
    const before = snapshot(box);
    const { out } = await box.setUp({}, "--dry-run");
    expect(out).toContain(`Would write to ~/.bashrc:\n  ${BEGIN}\n`);
    expect(out).toContain("Would create ~/.profile:");
    expect([snapshot(box), existsSync(box.home)]).toEqual([before, false]);
  });

  test.each([
    ["an empty file", ""],
    ["no final newline", "true"],
    ["CRLF and a BOM", "\xEF\xBB\xBF# mine\r\nA=1\r\n"],
    ["Latin-1", "# caf\xE9 \xFF\n"],
  ])(
    "with %s the block works, a second install changes nothing, and uninstall gives back the bytes",
    async (_, text) => {
      const box = user("bash");
      const real = box.write("dotfiles/profile", Buffer.from(text, "latin1"));
      chmodSync(real, 0o640);
      symlinkSync(real, join(box.root, ".profile"));
      const before = snapshot(box);
      await box.setUp();
      const once = snapshot(box);
      expect(once[".profile"]).toStartWith(text);
      expect((await box.run(["bash", "-lc", "command -v git"])).out).toBe(`${box.bin}/git\n`);
      expect((await box.setUp()).out).toContain("~/.profile already has");
      expect(snapshot(box)).toEqual(once);
      expect((await box.takeDown()).out).toContain(
        "Removed ~/.bashrc, which held only tollgate's lines for PATH.\nRemoved the lines for PATH from ~/.profile.",
      );
      expect(snapshot(box)).toEqual(before);
      expect([lstatSync(join(box.root, ".profile")).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([
        true,
        0o640,
      ]);
    },
  );

  test("what the user adds below a block stays, on lines of its own", async () => {
    const box = user("bash");
    box.write(".profile", "A=1");
    await box.setUp();
    for (const file of [".profile", ".bashrc"]) box.append(file, "B=2");
    await box.takeDown();
    expect([box.read(".profile"), box.read(".bashrc")]).toEqual(["A=1\nB=2\n", "B=2\n"]);
  });

  test("half a block stops install and uninstall before any change", async () => {
    const box = user("bash");
    await box.setUp();
    box.write(".profile", `true\n${BEGIN}\nmine\n`);
    const before = snapshot(box);
    for (const { code, err } of [await box.setUp(), await box.takeDown()]) {
      expect([code, snapshot(box), existsSync(`${box.bin}/git`)]).toEqual([1, before, true]);
      expect(err).toContain(".profile line 2: tollgate's block is incomplete");
    }
  });

  test("a dangling link is refused", async () => {
    const box = user("bash");
    symlinkSync("gone", join(box.root, ".profile"));
    expect((await box.setUp()).err).toContain(".profile is a link to nothing");
    expect(box.read(".bashrc")).toBe("");
  });

  test("uninstalling one home leaves the block of another", async () => {
    const box = user("bash");
    await box.setUp();
    await box.takeDown({ TOLLGATE_HOME: `${box.root}/other` });
    expect(box.read(".bashrc")).toContain(BEGIN);
  });

  test("any text comes back as it was", () => {
    const text = fc.string({ unit: fc.constantFrom("\n", "\r", "a", " ", "#", "\xFF") });
    const roundTrip = (before: string | undefined) => {
      const added = withBlock("rc", before, "load");
      expect(withBlock("rc", added, "load")).toBe(added);
      expect(withoutBlock("rc", added, "load")).toBe(before as string);
    };
    fc.assert(fc.property(fc.option(text, { nil: undefined }), roundTrip), { seed: 1, numRuns: 2000 });
  });
});
