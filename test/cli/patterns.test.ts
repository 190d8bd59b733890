import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { installed } from "../support/sandbox";

async function finding(box, name: string) {
  return (await box.json("doctor")).findings.find(({ check }) => check === name);
}

test("doctor and explain say that an installed tool's patterns are off, until the preset links it", async () => {
  const box = await installed();
  for (const tool of ["gh", "flyctl", "wrangler"]) box.script(tool, "true");
  const { level, message } = await finding(box, "patterns");
  expect(level).toBe("note");
  expect(message).toMatch(/^tollgate could also watch (?=.*wrangler)(?=.*flyctl).*, and more commands of .*\bgh\b/);
  expect((await box.tollgate("explain", "--", "flyctl", "deploy")).out).toContain("fly-deploy is off");

  await box.tollgate("install", "--preset", "recommended");
  const linked = ["flyctl", "fly", "wrangler", "supabase"].filter((tool) => existsSync(join(box.bin, tool)));
  expect(linked).toEqual(["flyctl", "wrangler"]);
  expect(await finding(box, "patterns")).toBeUndefined();
  expect(await box.json("explain", "--", "flyctl", "deploy")).not.toHaveProperty("warning");
});

test("doctor and explain say that a watched tool has no shim", async () => {
  const box = await installed();
  box.config({ preset: "recommended" });
  box.script("supabase", "true");
  expect((await finding(box, "shims")).message).toMatch(/no shim yet for .*supabase/);
  const { action, warning } = await box.json("explain", "--", "supabase", "db", "push");
  expect([action, warning]).toEqual(["prompt", expect.stringContaining("supabase has no shim")]);
});
