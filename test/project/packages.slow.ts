/** Run by scripts/test-packages. */
import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { $ } from "bun";
import { Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const SLOW = 600_000;
/** The first call compiles tollgate, which takes long on a busy machine. */
const COMPILING = { timeout: SLOW };

/** A machine with Node and npm but no Bun, and a clone to install from. npm keeps its own settings and cache. */
async function machine() {
  const box = new Sandbox().withRepository();
  const [clone, prefix] = [join(box.root, "clone"), join(box.root, "the prefix")];
  await $`git clone -q ${resolve(import.meta.dir, "../..")} ${clone}`;
  for (const name of ["node", "npm"]) symlinkSync(Bun.which(name) as string, join(box.tools, name));
  box.write(join(prefix, "package.json"), "{}");
  const npm = (cwd: string, ...args: string[]) =>
    $`${join(box.tools, "npm")} --loglevel=error ${args}`
      .cwd(cwd)
      .env({ ...process.env, PATH: box.env.PATH })
      .text();
  expect((await box.sh("command -v bun")).code).not.toBe(0);
  box.env.PATH += `:${prefix}/bin:${prefix}/node_modules/.bin`;
  return {
    box,
    clone,
    pack: async () => join(clone, (await npm(clone, "pack")).trim()),
    add: (...args: string[]) => npm(prefix, "install", "--prefix", prefix, ...args),
  };
}

for (const from of ["a tarball", "a git URL"]) {
  for (const flags of [[], ["--global"], ["--global", "--ignore-scripts"]]) {
    const name = `${["npm install", ...flags].join(" ")} of ${from} gates a real push`;
    test(
      name,
      async () => {
        const { box, clone, pack, add } = await machine();
        await add(...flags, from === "a tarball" ? await pack() : `git+file://${clone}`);
        expect(await box.sh("tollgate install", COMPILING)).toMatchObject({ code: 0 });
        const terminal = new Terminal(box);
        expect([await terminal.answer("git push", "n\r"), box.pushed()]).toEqual([77, false]);
        expect([await terminal.answer("git push", "y\r"), box.pushed()]).toEqual([0, true]);
      },
      SLOW,
    );
  }
}

for (const [compiler, level] of [
  ["cc", "ok"],
  ["no-such-compiler", "note"],
]) {
  test.skipIf(process.platform !== "linux")(
    `with CC=${compiler} the first call builds a working shim, and doctor's word on the fast lane is "${level}" (needs Linux)`,
    async () => {
      const { box, pack, add } = await machine();
      await add("--global", await pack());
      const { code, err } = await box.sh(`CC=${compiler} tollgate install`, COMPILING);
      expect([code, err.includes("without the fast lane")]).toEqual([0, level === "note"]);
      const { findings } = JSON.parse((await box.sh("tollgate doctor --json")).out);
      expect(findings).toContainEqual(expect.objectContaining({ check: "fast lane", level }));
      expect([(await box.sh("git status")).code, (await box.sh("git push")).code]).toEqual([0, 75]);
    },
    SLOW,
  );
}

test(
  "a package that was installed for another platform says so",
  async () => {
    const { box, pack, add } = await machine();
    await add(`--os=${process.platform === "darwin" ? "linux" : "darwin"}`, await pack());
    expect(await box.sh("tollgate install", COMPILING)).toMatchObject({
      code: 1,
      err: expect.stringContaining("no Bun that runs"),
    });
  },
  SLOW,
);

test(
  "after an upgrade under the same version number the old copy warns, and its install brings in the new one",
  async () => {
    const { box, pack, add } = await machine();
    await add("--global", await pack());
    await box.sh("tollgate install", COMPILING);
    box.write(
      "clone/src/main.ts",
      `if (process.env.WHICH_BUILD) console.log("the new build");\n${box.read("clone/src/main.ts")}`,
    );
    await add("--global", await pack());
    expect((await box.sh("command -v tollgate")).out).toBe(`${box.bin}/tollgate\n`);
    expect((await box.sh("git push")).err).toContain("run `tollgate install`");
    expect(await box.sh("tollgate install", COMPILING)).toMatchObject({ code: 0 });
    expect((await box.sh("WHICH_BUILD=1 git --version")).out).toContain("the new build");
    expect((await box.sh("tollgate status")).err).toBe("");
  },
  SLOW,
);
