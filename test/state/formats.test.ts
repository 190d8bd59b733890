/** What a release has stored must open in every later one. Add cases for a new version; never edit these. */
import { describe, expect, test } from "bun:test";
import { installed } from "../support/sandbox";

const sha256 = (text: string) => new Bun.CryptoHasher("sha256").update(text).digest("hex");

describe("version 1", () => {
  test("of a session's state", async () => {
    const box = await installed();
    const state = '{"version":1,"session":{"id":"name:ci"},"pids":"","changed":0,"paused":true,"grants":["git-push"]}';
    box.write(`.tollgate/sessions/${sha256("name:ci").slice(0, 24)}.json`, state);
    const { out } = await box.sh("TOLLGATE_SESSION=ci tollgate status --json");
    expect(JSON.parse(out)).toMatchObject({ state: "PAUSED", grants: ["git-push"] });
  });

  test("of the switch", async () => {
    const box = await installed();
    box.write(".tollgate/off", "");
    expect((await box.json("status")).state).toBe("DISABLED");
  });

  test("of trust", async () => {
    const box = await installed();
    box.write("work/.tollgate-off", "");
    box.write(
      `.tollgate/trust/${sha256(box.work)}`,
      JSON.stringify({ version: 1, path: box.work, hash: sha256('["",null]') }),
    );
    expect((await box.json("status")).projects).toEqual([{ directory: box.work, trusted: true }]);
  });

  test("of a request", async () => {
    const box = await installed();
    const shown = {
      id: "c41d07",
      binary: "git",
      args: ["push"],
      pattern: "git-push",
      cwd: "/",
      time: new Date().toISOString(),
      context: [],
    };
    const stored = { version: 1, ...shown, masked: false, command: "1", key: "2", grantable: true };
    box.write(".tollgate/requests/c41d07.json", JSON.stringify(stored));
    expect(await box.json("pending")).toEqual([shown]);
  });
});
