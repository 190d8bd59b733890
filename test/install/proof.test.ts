import { expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { relocatableGit } from "../support/relocatable-git";
import { BINARY, hasGit, REAL_GIT, Sandbox } from "../support/sandbox";

/** A git that does `body` only under tollgate's exec path. */
function touchyGit(box: Sandbox, body: string) {
  box.script("git", `[[ $GIT_EXEC_PATH = *tollgate* ]] && { ${body}; }; exec ${REAL_GIT} "$@"`);
}

async function findingOnGit(box: Sandbox) {
  const { findings } = await box.json("doctor");
  return findings.find(({ check }) => check === "git");
}

test.each([
  ["loses a setting", "export HOME=/nowhere", "loses http.extraheader, url.https://***@x/.insteadof in"],
  ["gains one", 'set -- -c core.editor=ed "$@"', "gains core.editor in its hooks and helpers"],
  ["fails", "echo 'fatal: no prefix' >&2; exit 128", "exits with 128 in its hooks and helpers (fatal: no prefix)"],
  ["crashes", "kill -KILL $$", "does not start, crashes or hangs"],
])("with a git that %s through the shim, install changes nothing and says so", async (_, body, words) => {
  const box = new Sandbox();
  box.write(".gitconfig", '[http]\nextraHeader = hush\n[url "https://me:hush@x/"]\ninsteadOf = x:\n');
  box.write(".bashrc", "mine\n");
  touchyGit(box, body);
  const before = readdirSync(box.root);
  const { code, out, err } = await box.run([BINARY, "install", "--shell"], { env: { TOLLGATE: "off" } });
  expect([code, out]).toEqual([1, ""]);
  expect(err).toContain(`nothing was installed: through the shim, ${box.tools}/git ${words}`);
  expect(err).not.toContain("hush");
  expect([readdirSync(box.root), box.read(".bashrc")]).toEqual([before, "mine\n"]);
});

test("run makes the same proof before it installs", async () => {
  const box = new Sandbox();
  touchyGit(box, "exit 1");
  expect(await box.tollgate("run", "--", "echo", "started")).toMatchObject({ code: 1, out: "" });
  expect(existsSync(box.home)).toBe(false);
});

test.skipIf(!hasGit("2.32"))(
  "a relocatable git passes, unless only its helpers would miss their prefix (needs git 2.32)",
  async () => {
    for (const [place, code] of [
      ["libexec/git-core", 0],
      ["lib/three/deep", 1],
    ] as const) {
      const box = new Sandbox();
      const result = await box.run([BINARY, "install"], relocatableGit(box, place));
      expect([result.code, result.err.includes("loses credential.helper")]).toEqual([code, code === 1]);
    }
  },
);

test("with no git, or one that only offers to install itself, install goes on", async () => {
  const box = new Sandbox();
  const install = async () => (await box.run([BINARY, "install"], { env: { PATH: box.tools } })).code;
  expect(await install()).toBe(0);
  box.script("git", "echo 'No developer tools were found' >&2; exit 1");
  expect(await install()).toBe(0);
});

test("doctor repeats the proof", async () => {
  const box = await new Sandbox().install();
  expect(await findingOnGit(box)).toMatchObject({ level: "ok", message: expect.stringContaining(REAL_GIT) });
  touchyGit(box, 'set -- -c core.editor=ed "$@"');
  expect(await findingOnGit(box)).toMatchObject({ level: "broken", message: expect.stringContaining("core.editor") });
});

test("install mends a gated exec path that is damaged", async () => {
  const box = await new Sandbox().install();
  rmSync(join((await box.sh("git -c 'alias.p=!git --exec-path' p")).out.trim(), "git-config"));
  expect((await findingOnGit(box)).level).toBe("broken");
  await box.install();
  expect((await findingOnGit(box)).level).toBe("ok");
});
