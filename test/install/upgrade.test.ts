import { expect, test } from "bun:test";
import { appendFileSync, copyFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json";
import { BINARY, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

/** Installs from a file of the test's own. `upgrade` replaces that file with another build of the same version. */
async function installedFromFile() {
  const box = new Sandbox().withRepository();
  const source = join(box.root, "tollgate-download");
  const put = (extra: string) => {
    copyFileSync(BINARY, `${source}.new`);
    appendFileSync(`${source}.new`, extra);
    renameSync(`${source}.new`, source);
  };
  put("");
  await box.run([source, "install"]);
  const isCurrent = () => statSync(join(box.bin, "tollgate")).size === statSync(source).size;
  return { box, source, put, upgrade: () => put("another build"), isCurrent };
}

test("the old copy warns in the CLI and before a watched command, and never on the pass-through", async () => {
  const { box, source, upgrade } = await installedFromFile();
  upgrade();
  const warning = `tollgate: warning: ${source} has changed since the shims were made from it`;
  expect((await box.sh("tollgate status")).err).toContain(warning);
  expect(await box.sh("git push")).toMatchObject({ code: 75, err: expect.stringContaining(warning) });
  expect(await box.sh("git status --short")).toEqual({ code: 0, out: "", err: "" });
});

test("the old copy does not warn before a command that is off by default or ignored", async () => {
  const { box, upgrade } = await installedFromFile();
  upgrade();
  box.script("gh", "");
  box.config({ rules: [{ pattern: "git-push", action: "ignore" }] });
  expect(await box.sh("gh api -X POST gists && git push -q")).toEqual({ code: 0, out: "", err: "" });
});

test("install, run by the old copy, installs the new one", async () => {
  const { box, upgrade, isCurrent } = await installedFromFile();
  upgrade();
  expect(await box.sh("tollgate install")).toMatchObject({ code: 0, err: "" });
  expect(isCurrent()).toBe(true);
  expect((await box.sh("tollgate status")).err).toBe("");
});

test("another build warns that it is not the one in charge", async () => {
  const { box, source, upgrade } = await installedFromFile();
  upgrade();
  expect((await box.run([source, "status"])).err).toContain(`run \`${source} install\``);
  expect((await box.run([source, "doctor"])).out).toContain(`fix: run \`${source} install\``);
});

test("the same build fetched again, or a deleted download, is no reason to warn", async () => {
  const { box, source, put } = await installedFromFile();
  put("");
  expect((await box.sh("tollgate status")).err + (await box.tollgate("status")).err).toBe("");
  rmSync(source);
  expect(await box.sh("tollgate status && tollgate install")).toMatchObject({ code: 0, err: "" });
});

test("an upgrade keeps the config, the log and trust", async () => {
  const { box, upgrade, isCurrent } = await installedFromFile();
  box.config({ wait_seconds: 40 });
  box.write("work/.tollgate.json", '{"rules":[{"pattern":"git-push","branch":"draft","action":"allow"}]}');
  const terminal = new Terminal(box);
  const trusted = terminal.enter("tollgate trust && git push -q origin main:draft");
  await terminal.see("Type yes");
  terminal.type("yes\r");
  expect(await trusted()).toBe(0);
  upgrade();
  await box.sh("tollgate install");
  expect(isCurrent()).toBe(true);
  await box.sh("git push origin main:draft");
  expect(box.decisions()).toEqual(["allowed-rule", "allowed-rule"]);
  expect(box.read(".tollgate/config.json")).toBe('{"wait_seconds":40}');
});

test("the package depends on everything that its source imports, and on the Bun that the checkout pins", async () => {
  const imported = new Set<string>();
  for (const file of new Bun.Glob("src/**/*.ts").scanSync()) {
    for (const { path } of new Bun.Transpiler({ loader: "ts" }).scanImports(await Bun.file(file).text())) {
      if (!/^(\.|node:|bun\b)/.test(path)) imported.add(/^(@.*?\/)?[^/]+/.exec(path)?.[0] ?? path);
    }
  }
  expect(Object.keys(manifest.dependencies).sort()).toEqual([...imported, "@types/node", "bun-types"].sort());
  expect(new Set(Object.values(manifest.optionalDependencies))).toEqual(new Set([manifest.devDependencies.bun]));
});
