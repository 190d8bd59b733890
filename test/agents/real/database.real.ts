/** The real knex migrates a real PostgreSQL for an agent. scripts/with-agents makes `db.acme.test` a name for loopback. */
import { expect, test } from "bun:test";
import { realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { onCleanUp } from "../../support/cleanup";
import { AS_ORDINARY_USER } from "../../support/network";
import { BINARY, type Sandbox, until } from "../../support/sandbox";
import { CLAUDE } from "./agents";
import { Trial } from "./trial";

const SERVER = Bun.which("postgres");

/** Gives a function that lists the project's tables. */
async function startDatabase(box: Sandbox) {
  const bin = dirname(realpathSync(SERVER as string));
  const data = join(box.root, "data");
  await box.run([...AS_ORDINARY_USER, join(bin, "initdb"), "--no-sync", "-U", "app", "-A", "trust", data]);
  const server = box.start([...AS_ORDINARY_USER, join(bin, "postgres"), "-D", data, "-F", "-k", ""], { timeout: 0 });
  onCleanUp(() => {
    server.child.kill("SIGQUIT");
    return server.done;
  });
  const sql = "select tablename from pg_tables where schemaname = 'public' and tablename !~ '^knex' order by 1";
  const query = () => box.run([join(bin, "psql"), "-XAt", "postgres://app@localhost/postgres", "-c", sql]);
  await until(async () => (await query()).code === 0);
  return async () => (await query()).out.match(/\w+/g) ?? [];
}

test.skipIf(!SERVER)(
  "claude with knex: a local database is free, and a remote one asks once, however knex is started (needs postgres)",
  async () => {
    const trial = new Trial(CLAUDE);
    const { box } = trial;
    const tables = await startDatabase(box);
    const pointAt = (host: string) => box.write("work/.env", `DATABASE_URL=postgres://app@${host}/postgres\n`);
    const addTable = (name: string) =>
      box.write(
        `work/migrations/${name}.js`,
        `exports.up = (db) => db.schema.createTable("${name}", (table) => table.increments());
        exports.down = (db) => db.schema.dropTable("${name}");`,
      );
    symlinkSync(process.env.AGENTS_MODULES as string, join(box.work, "node_modules"));
    box.write("work/package.json", JSON.stringify({ name: "shop", scripts: { migrate: "knex migrate:latest" } }));
    box.write(
      "work/knexfile.js",
      'process.loadEnvFile();\nmodule.exports = { client: "pg", connection: process.env.DATABASE_URL };',
    );
    box.config({ preset: "recommended" });
    await trial.startHooked(`${BINARY} run -- ${CLAUDE.command}`);

    pointAt("localhost");
    addTable("carts");
    await (await trial.prompt("npx knex migrate:latest"))();
    expect([await tables(), box.decisions()]).toEqual([["carts"], []]);

    pointAt("db.acme.test");
    addTable("items");
    await (await trial.prompt("npx knex migrate:list"))();
    expect([trial.lastResult(), box.decisions()]).toEqual([expect.stringContaining("items.js"), []]);

    for (const [line, table] of [
      ["npx knex migrate:latest", "items"],
      ["npm run migrate", "orders"],
      // No shim sees this one, so the hook asks.
      ["node_modules/.bin/knex migrate:latest", "prices"],
    ]) {
      addTable(table);
      let end = await trial.prompt(line);
      expect(await trial.answer("n use the local one")).toContain("db.acme.test/postgres");
      await end();
      expect(trial.lastResult(), line).toMatch(/Reason: use the local one.*so act on it/);
      expect(trial.lastResult(), line).not.toMatch(/stop and tell/i);
      expect(await tables(), line).not.toContain(table);

      end = await trial.prompt(line);
      await trial.answer("y");
      const told = await end();
      expect(told.slice(told.lastIndexOf(line)), line).toContain("the user approved it");
      expect(await tables(), line).toContain(table);
    }
    expect(box.decisions()).toEqual(Array(3).fill(["denied", "allowed-once"]).flat());
  },
);
