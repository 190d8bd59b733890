/** The workflows cannot run here, so their steps are scripts, and `.ci/run` runs those. */
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { version } from "../../package.json";
import { BINARY, Sandbox } from "../support/sandbox";

const ROOT = resolve(import.meta.dir, "../..");
const text = (path: string) => readFileSync(join(ROOT, path), "utf8");

/** These need a Mac, Windows, Alpine's container or GitHub itself. */
const ELSEWHERE =
  /^(codesign|git config --global core\.autocrlf|docker run|apk add|gh release create|sudo .*\.ci\/run)/;

test("every command of the workflows that can run on Linux is a script that .ci/run runs", () => {
  const commands = ["test", "release"]
    .flatMap((name) => Object.values(Bun.YAML.parse(text(`.github/workflows/${name}.yml`)).jobs))
    .flatMap((job) => job.steps ?? [])
    .flatMap((step) => step.run?.trim().split(/\n\s*/) ?? [])
    .filter((line) => !ELSEWHERE.test(line));
  const checked = text(".ci/run")
    .replace(/^\s*#.*/gm, "")
    .match(/scripts\/[\w-]+/g);
  expect(commands.length).toBeGreaterThan(5);
  expect(commands.filter((line) => !checked.includes(line.split(" ")[0]))).toEqual([]);
});

test("scripts/test-binary passes a working binary, and no other", async () => {
  const box = new Sandbox();
  const check = (binary: string) => box.run([join(ROOT, "scripts/test-binary"), binary]);
  expect(await check(BINARY)).toMatchObject({ code: 0 });
  expect((await check(box.script("tollgate", 'mkdir "$TOLLGATE_HOME"'))).code).toBe(1);
});

test.skipIf(!Bun.which("jq"))("a tag that is not the package's version is not published (needs jq)", async () => {
  const box = new Sandbox();
  const result = await box.run([join(ROOT, "scripts/release-extras"), box.work, "v0.0.0", "http://localhost/"], {
    env: { PATH: process.env.PATH },
  });
  expect(result).toMatchObject({ code: 1, err: expect.stringContaining(`has the version ${version}`) });
});
