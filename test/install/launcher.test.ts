import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileLauncher } from "../../scripts/prelude";
import { renewSignature } from "../../scripts/signature";
import { HAS_LAUNCHER, LAUNCHER_START } from "../support/fast-lane";
import { BINARY, installed, type Sandbox } from "../support/sandbox";

const fastLaneOf = async (box: Sandbox, binary = BINARY) =>
  JSON.parse((await box.run([binary, "doctor", "--json"])).out).findings.find(({ check }) => check === "fast lane");

describe.skipIf(!HAS_LAUNCHER)("the launcher (needs a Mac, or TOLLGATE_PRELUDE=launcher)", () => {
  test("is what the shims link to, hands a push to tollgate, and goes with uninstall", async () => {
    const box = await installed();
    expect(readlinkSync(join(box.bin, "git"))).toBe(".launcher/tollgate");
    expect(await fastLaneOf(box)).toMatchObject({ level: "ok" });
    expect([(await box.sh("git push")).code, box.pushed()]).toEqual([75, false]);
    await box.tollgate("uninstall");
    expect(existsSync(join(box.bin, ".launcher"))).toBe(false);
  });

  test("passes a harmless command without tollgate, and runs nothing else if tollgate is gone", async () => {
    const box = await installed();
    // This copy reads the same tables, and has no tollgate to hand a command to.
    await box.sh("mkdir ~/copy; cd ~/copy; cp -R ../.tollgate/bin/.launcher ../.tollgate/bin/.fast-lane .");
    await box.sh("ln -s .launcher/tollgate ~/copy/git");
    expect(await box.sh("~/copy/git log -1 --format=%s")).toEqual({ code: 0, out: "Fix the VAT table\n", err: "" });
    expect(await box.sh("~/copy/git push")).toMatchObject({ code: 126, err: expect.stringContaining("`install`") });
  });

  test("that is missing is found by doctor, and put back by install", async () => {
    const box = await installed();
    rmSync(join(box.bin, ".launcher/tollgate"));
    expect(await fastLaneOf(box)).toMatchObject({ level: "broken" });
    await box.install();
    expect([(await box.sh("git push")).code, box.pushed()]).toEqual([75, false]);
  });

  test("that does not work gives way to the binary, also in an upgrade, and doctor says so", async () => {
    const box = await installed();
    const [bytes, damaged] = [readFileSync(BINARY), join(box.root, "tollgate")];
    for (let at = bytes.indexOf(LAUNCHER_START); at >= 0; at = bytes.indexOf(LAUNCHER_START)) bytes.write("AAAA", at);
    writeFileSync(damaged, bytes, { mode: 0o755 });
    renewSignature(damaged);
    expect(await box.run([damaged, "install"])).toMatchObject({ code: 0 });
    expect([readlinkSync(join(box.bin, "git")), existsSync(join(box.bin, ".launcher"))]).toEqual(["tollgate", false]);
    const message = expect.stringContaining("does not work on this machine");
    expect(await fastLaneOf(box, damaged)).toMatchObject({ level: "note", message });
    box.script(join(box.work, ".git/hooks/post-commit"), "git push; echo $? >~/code");
    expect([(await box.sh("git commit --allow-empty -m x")).code, box.read("code")]).toEqual([0, "75\n"]);
  });
});

test.skipIf(!Bun.which("zig")).each([
  ["aarch64", "cffaedfe0c000001"],
  ["x86_64", "cffaedfe07000001"],
] as const)("the launcher compiles and links for macOS on %s (needs zig)", (architecture, header) => {
  const program = compileLauncher(architecture);
  expect([program.toString("hex", 0, 8), program.includes("/usr/lib/libSystem.B.dylib")]).toEqual([header, true]);
});
