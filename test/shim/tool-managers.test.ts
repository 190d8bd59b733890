/** The real mise, uv and fnm, offline and with stand-ins for the tools that they manage. */
import { describe, expect, test } from "bun:test";
import { chmodSync, readlinkSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { refusal } from "../support/hook";
import { Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const REAL = Object.fromEntries(["mise", "uv", "fnm", "python3"].map((name) => [name, Bun.which(name)]));
const RECORD = 'echo "managed $(basename "$0") $*" >> "$HOME/ran"';
/** It runs a script as npm does, in a child. */
const NPM = `[ "$1" = run ] && { sh -c "npm publish"; exit; }; ${RECORD}`;

function shop(manager?: string) {
  const box = new Sandbox();
  if (manager) symlinkSync(realpathSync(REAL[manager]), join(box.tools, manager));
  box.write("work/package.json", JSON.stringify({ name: "shop", scripts: { release: "sh release.sh" } }));
  box.write("work/Makefile", "release:\n\tnpm publish\n");
  chmodSync(box.write("work/release.sh", "#!/bin/sh\nnpm publish\n"), 0o755);
  return box;
}

/** Nobody can be asked, so nothing may run. */
async function expectQuestion(box: Sandbox, line: string) {
  const { code, err } = await box.sh(line);
  expect([code !== 0, box.read("ran"), box.decisions()], err).toEqual([true, "", ["unanswered"]]);
}

describe.skipIf(!REAL.mise)("mise (skipped unless it is on PATH)", () => {
  const SHIMS = ".local/share/mise/shims";

  function withMise(hasOtherNpm = true) {
    const box = shop("mise");
    Object.assign(box.env, { MISE_OFFLINE: "1", MISE_TRUSTED_CONFIG_PATHS: box.root });
    box.script(join(box.root, ".local/share/mise/installs/node/22.0.0/bin/node"), 'echo "node $*"');
    box.script(join(box.root, ".local/share/mise/installs/node/22.0.0/bin/npm"), NPM);
    if (hasOtherNpm) box.script("npm", 'echo "other npm $*" >> "$HOME/ran"');
    box.write("work/mise.toml", '[tools]\nnode = "22"\n[tasks]\nrelease = "npm publish"\ndeep = "make -s release"\n');
    chmodSync(box.write("work/mise-tasks/file", "#!/bin/sh\nnpm publish\n"), 0o755);
    return box.install();
  }

  test.each([
    "mise exec -- npm publish",
    "mise x node@22 -- npm run release",
    "mise x -- ./release.sh",
    "mise x -c 'sh release.sh'",
    "mise run release",
    "mise deep",
    "mise run file",
  ])("%s is one question, and mise's npm then runs", async (line) => {
    const box = await withMise();
    expect(await new Terminal(box).answer(line, "y\r")).toBe(0);
    expect([box.read("ran"), box.decisions()]).toEqual(["managed npm publish\n", ["allowed-once"]]);
  });

  test.each(["mise x -- make -s release", "mise run deep", "mise reshim && mise run file"])(
    "%s asks where only mise has npm",
    async (line) => expectQuestion(await withMise(false), line),
  );

  test("a script of the npm that one of mise's shims starts is asked about", async () => {
    const box = await withMise();
    await expectQuestion(box, `mise reshim; PATH=${box.bin}:~/${SHIMS}:$PATH npm run release`);
  });

  describe.each(["bash", "zsh", "fish"])("activated in %s", (shell) => {
    test.skipIf(!Bun.which(shell))("its function goes by the shim (skipped without that shell)", async () => {
      const box = await withMise();
      box.write(".local/share/fish/generated_completions/none", "");
      Object.assign(box.env, { skip_global_compinit: "1", PATH: `${box.env.PATH}:${dirname(Bun.which(shell))}` });
      await box.tollgate("install", "--shell");
      const rc = shell === "fish" ? ".config/fish/config.fish" : `.${shell}rc`;
      const activate = `~/tools/mise activate ${shell}`;
      box.write(rc, `${box.read(rc)}${shell === "fish" ? `${activate} | source` : `eval "$(${activate})"`}\n`);
      const line = "mise shell node@22; printenv MISE_NODE_VERSION; mise x -- ./release.sh; mise run file";
      const { out, err } = await box.run([shell, "-ic", line]);
      expect([out, box.read("ran"), box.decisions()], err).toEqual(["22.0.0\n", "", ["unanswered", "unanswered"]]);
    });
  });

  test("the hook is silent where the shim will ask, and refuses a mise that misses it", async () => {
    const box = await withMise();
    for (const rest of ["x -- npm publish", "run release"]) {
      expect(await refusal(box, `mise ${rest}`)).toBeNull();
      expect(await refusal(box, `~/tools/mise ${rest}`)).toContain(`mise ${rest}`);
    }
  });

  test("other commands run as they do without tollgate", async () => {
    const box = await withMise();
    for (const rest of ["env", "x -- node 'a b' -- --c", "x -- sh -c 'exit 7'", "which npm"])
      expect(await box.sh(`mise ${rest}`)).toEqual(await box.sh(`~/tools/mise ${rest}`));
  });

  test("mise's shims keep working, by name and by path, and after tollgate is removed", async () => {
    const box = await withMise();
    const node = join(box.root, SHIMS, "node");
    for (const line of [
      `PATH=${dirname(node)}:$PATH node 1`,
      `${node} 1`,
      `tollgate uninstall >/dev/null; ${node} 1`,
    ]) {
      await box.sh("mise reshim");
      expect(readlinkSync(node)).toBe(join(box.bin, "mise"));
      expect(await box.sh(line)).toMatchObject({ code: 0, out: "node 1\n" });
      expect(readlinkSync(node)).toBe(join(box.tools, "mise"));
    }
  });

  test("one of mise's shims for a tool that is not chosen here leads on to the next", async () => {
    const box = await withMise();
    await box.sh("mise reshim");
    rmSync(join(box.work, "mise.toml"));
    await box.sh(`PATH=${box.bin}:~/${SHIMS}:$PATH npm view`);
    expect(box.read("ran")).toBe("other npm view\n");
  });
});

describe.skipIf(!REAL.uv || !REAL.python3)("uv (skipped unless it and python3 are on PATH)", () => {
  async function withUv() {
    const box = shop("uv");
    Object.assign(box.env, { UV_OFFLINE: "1", UV_PYTHON: REAL.python3 });
    expect(await box.sh("uv venv -q")).toMatchObject({ code: 0 });
    box.env.UV_PYTHON = undefined;
    box.script(join(box.work, ".venv/bin/twine"), RECORD);
    box.script(join(box.work, "upload.sh"), "twine upload");
    box.config({ preset: "recommended" });
    return box.install();
  }

  test.each(["uv run twine upload", "uv run ./upload.sh"])("%s is one question", async (line) => {
    const box = await withUv();
    expect(await new Terminal(box).answer(line, "y\r")).toBe(0);
    expect([box.read("ran"), box.decisions()]).toEqual(["managed twine upload\n", ["allowed-once"]]);
  });

  test("without a watched tool of its own, a program gets the variables that it always got", async () => {
    const box = await withUv();
    rmSync(join(box.work, ".venv/bin/twine"));
    const show = (uv: string) => box.sh(`${uv} run env | grep -v ^_= | sort`);
    expect((await show("uv")).out).toContain("VIRTUAL_ENV=");
    expect(await show("uv")).toEqual(await show("~/tools/uv"));
  });
});

test.skipIf(!REAL.fnm).each(["npm publish", "-- ./release.sh"])(
  "fnm exec %s asks (skipped unless fnm is on PATH)",
  async (rest) => {
    const box = shop("fnm");
    box.env.FNM_DIR = join(box.root, "fnm");
    box.script(join(box.root, "fnm/node-versions/v22.0.0/installation/bin/npm"), NPM);
    await expectQuestion(await box.install(), `fnm exec --using 22 ${rest}`);
  },
);

describe("a stand-in for a manager that puts its directory first", () => {
  function withManager(name: string) {
    const box = shop();
    box.script("npm", "");
    box.script(join(box.root, "managed/npm"), NPM);
    box.script(name, 'shift; PATH="$HOME/managed:$PATH" exec "$@"');
    return box.install();
  }

  test.each(["volta run npm publish", "volta run npm run release", "asdf exec sh release.sh"])(
    "%s asks",
    async (line) => expectQuestion(await withManager(line.split(" ")[0]), line),
  );

  test.each(["publish", "run release"])("npm %s behind a shim of asdf is one question", async (rest) => {
    const box = await withManager("asdf");
    box.script(join(box.root, ".asdf/shims/npm"), 'exec asdf exec npm "$@"');
    box.env.PATH = `${box.bin}:${box.root}/.asdf/shims:${box.env.PATH}`;
    expect(await new Terminal(box).answer(`npm ${rest}`, "y\r")).toBe(0);
    expect([box.read("ran"), box.decisions()]).toEqual(["managed npm publish\n", ["allowed-once"]]);
  });

  test("a shim of asdf that falls back on the system's tool does not go round in circles", async () => {
    const box = shop();
    box.script("npm", 'echo "system $*"');
    box.script("asdf", 'shift; exec "$@"');
    box.script(join(box.root, ".asdf/shims/npm"), 'exec asdf exec npm "$@"');
    await box.install();
    expect((await box.sh(`PATH=${box.bin}:~/.asdf/shims:$PATH npm view`)).out).toBe("system view\n");
  });

  test("a manager that would be harmed by a shim gets none, and the hook refuses it", async () => {
    const box = await withManager("corepack");
    expect((await box.sh("command -v corepack")).out).toBe(`${box.tools}/corepack\n`);
    expect(await refusal(box, "corepack npm publish")).toContain("corepack");
  });
});
