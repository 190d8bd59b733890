import { expect, test } from "bun:test";
import { installed } from "../support/sandbox";

test("doctor warns when the project's database is not local, and shows no password", async () => {
  const box = await installed();
  const warnings = async (text: string, env = {}) => {
    box.write("work/.env", text);
    const { out } = await box.sh("tollgate doctor", { env });
    expect(out).not.toContain("hunter2");
    return /warning +database +(.*?sight)/s.exec(out)?.[1].replace(/\s+/g, " ");
  };
  const remote = "postgres://app:hunter2@db.acme.test/shop";
  expect(await warnings(`DATABASE_URL="${remote}"\r\n`)).toMatch(/\.env points at .* db\.acme\.test\/shop.*library/);
  expect(await warnings("DB_HOST=db.acme.test\nDB_PASSWORD=hunter2\n")).toContain("db.acme.test");
  expect(await warnings("", { DATABASE_URL: remote })).toContain("this shell's environment");
  for (const text of [
    "",
    "DATABASE_URL=postgres://localhost/shop",
    "DATABASE_URL=file:./dev.db",
    `# DATABASE_URL=${remote}`,
  ])
    expect(await warnings(text)).toBeUndefined();
});
