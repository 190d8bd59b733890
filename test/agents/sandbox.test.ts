import { expect, test } from "bun:test";
import { installed } from "../support/sandbox";

const BWRAP = ["bwrap", "--dev-bind", "/", "/"];
const canSandbox = !!Bun.which("bwrap") && Bun.spawnSync([...BWRAP, "true"]).success;

test.skipIf(!canSandbox)(
  "with a read-only home, an agent is told to ask for the push outside its sandbox (needs bubblewrap)",
  async () => {
    const box = await installed();
    box.config({ preset: "recommended" });
    box.git("checkout", "-qb", "feature/x");
    const sandbox = [...BWRAP, "--ro-bind", box.home, box.home];
    const env = { CODEX_THREAD_ID: "t1" };
    for (const branch of ["feature/x", "main"]) {
      const { code, err } = await box.run([...sandbox, "git", "push", "origin", branch], { env });
      expect(code).toBe(78);
      expect(err).toContain("request permission to run it outside the sandbox");
      expect(err).not.toMatch(/disk|leave that file/i);
    }
    expect((await box.sh("git push origin feature/x", { env })).code).toBe(0);
    expect([box.pushed("feature/x"), box.pushed("main")]).toEqual([true, false]);
  },
);
