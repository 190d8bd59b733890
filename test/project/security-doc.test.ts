import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { installed, SYSTEM_PATH } from "../support/sandbox";

const page = readFileSync(join(import.meta.dir, "../../docs/security.md"), "utf8");

test("every row of what is caught names a test that exists", () => {
  const section = page.slice(page.indexOf("## Caught"), page.indexOf("## Not caught"));
  const rows = section.match(/^\|.*/gm).slice(2);
  expect(rows.length).toBeGreaterThan(20);
  const untested = rows.filter((row) => {
    const [, file, name] = row.match(/\| (\S+\.test\.ts): (.*?) +\|$/) ?? [];
    return !file || !readFileSync(join(import.meta.dir, "..", file), "utf8").includes(`"${name}",`);
  });
  expect(untested).toEqual([]);
});

test("the recipe for cron pushes the backup, logs it in the job's home, and denies the rest", async () => {
  const box = await installed();
  box.write(".tollgate-jobs/config.json", page.match(/```json\n(.*?)```/s)[1]);
  const line = page.match(/^0 3 \* \* \* (.*)/m)[1].replace("~/notes", "~/work");
  const cron = (text: string) => box.run(["/bin/sh", "-c", text], { env: { PATH: SYSTEM_PATH } });
  expect((await cron(line)).code).toBe(0);
  expect((await cron(line.replace("backup/notes", "main"))).code).toBe(77);
  expect(box.read(".tollgate-jobs/audit.log")).toMatch(/allowed-rule.*\n.*denied-rule/);
});
