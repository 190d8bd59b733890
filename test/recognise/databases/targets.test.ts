import { expect, test } from "bun:test";
import { realWorld } from "../../../src/recognise/real-world";
import { readCall } from "../../../src/recognise/tools/all-tools";
import { commandLine } from "../../support/project";
import { Sandbox } from "../../support/sandbox";

const world = { ...realWorld(() => undefined), processes: () => [{ pid: 1, command: "init" }] };
const REMOTE = "DATABASE_URL=postgres://app@db.acme.test/shop";

function operationOf(line: string, files: Record<string, string> = {}, stdin?) {
  const box = new Sandbox().withRepository();
  for (const [path, text] of Object.entries(files))
    box.write(path.startsWith("~/") ? path.slice(2) : `work/${path}`, text);
  const words = commandLine(line).command;
  const env = Object.fromEntries([...line.matchAll(/(\w+)=(\S+) /gy)].map((match) => match.slice(1)));
  return readCall(
    { tool: words[0], args: words.slice(1), cwd: box.work, env: { HOME: box.root, ...env }, stdin },
    world,
  )?.operations?.[0];
}

test.each<[string, string | null, Record<string, string>?]>([
  ["psql -h db.acme.test -p 6432 -U app shop -c vacuum", "db.acme.test/shop"],
  ["psql -hdb.acme.test -Atc vacuum -U app", "db.acme.test/app"],
  ["psql --ho db.acme.test --db=shop --comm vacuum", "db.acme.test/shop"],
  ["psql -h localhost 'host = db.acme.test dbname=shop' -c vacuum", "db.acme.test/shop"],
  ["psql postgresql://app:a/b@c?d@db.acme.test:5432/shop?sslmode=require -c vacuum", "db.acme.test/shop"],
  ["psql postgres:///shop?host=db.acme.test -c vacuum", "db.acme.test/shop"],
  ["psql postgres://localhost,db.acme.test/shop -c vacuum", "localhost,db.acme.test/shop"],
  ["PGHOST=db.acme.test psql postgres:///shop -c vacuum", "db.acme.test/shop"],
  ["PGHOST=db.acme.test psql -h localhost shop -c vacuum", "local"],
  ["psql -h /var/run/postgresql shop -c vacuum", "local"],
  ["psql shop -c vacuum", "local"],
  ["psql -h db shop -c vacuum", "local", { "compose.yaml": "services:\n  db: {}\n" }],
  [
    "psql service=eu -c vacuum",
    "db.acme.test/shop",
    { "~/.pg_service.conf": "[eu]\r\nhost=db.acme.test\r\ndbname=shop" },
  ],
  ["PGSERVICE=unknown psql -c vacuum", null],
  ["PGHOST=db.acme.test dropdb --if-exists shop", "db.acme.test/shop"],
  ["mysql -uroot -psecret -hdb.acme.test -D shop -e 'kill 7'", "db.acme.test/shop"],
  ["mysql shop -e 'kill 7'", "db.acme.test/shop", { "~/.my.cnf": "[client]\nhost = db.acme.test\n" }],
  ["mysql --login-path=eu -e 'kill 7'", null],
  ["mysql -S /tmp/mysql.sock -e 'kill 7'", "local"],
  ["mongosh mongodb+srv://app@cluster.acme.test/shop fix.js", "cluster.acme.test/shop"],
  ["mongosh --host db.acme.test:27018 shop fix.js", "db.acme.test/shop"],
  ["mongosh shop --eval 'db.t.drop()'", "local"],
  ["mongosh --eval 'connect(url).t.drop()'", null],
  ["redis-cli -u rediss://:secret@cache.acme.test:6380/2 del a", "cache.acme.test/2"],
  ["redis-cli flushall", "local"],
  ["prisma db push", "local"],
  ["prisma db push", "db.acme.test/shop", { ".env": `\ufeffexport ${REMOTE} # the real one\r\n` }],
  ["DATABASE_URL=postgres://localhost/shop prisma db push", "local", { ".env": REMOTE }],
  ["prisma db push", "local", { ".env": 'DATABASE_URL="file:./dev.db"' }],
  ["prisma db push", "db.acme.test/shop", { ".env": "H=db.acme.test\nDATABASE_URL=postgres://${H}/shop" }],
  ["prisma db push", null, { ".env": "DATABASE_URL=postgres://${H}/shop" }],
  [
    "prisma db push",
    "db.acme.test/shop",
    { ".env": "SHOP=postgres://db.acme.test/shop", "prisma/schema.prisma": 'url = env("SHOP")' },
  ],
  [
    "drizzle-kit push",
    "db.acme.test/shop",
    { ".env": "DATABASE_URL=file:a.db", ".env.local": REMOTE, "drizzle.config.ts": 'config({ path: ".env.local" })' },
  ],
  ["drizzle-kit push --config drizzle.prod.config.ts", null],
  ["knex migrate:latest --env production", null, { ".env": "DATABASE_URL=postgres://localhost/shop" }],
  ["NODE_ENV=staging knex migrate:latest", null],
  ["NODE_ENV=test knex migrate:latest --env development", "local"],
  ["knex --cwd api migrate:latest", "db.acme.test/shop", { ".env": REMOTE }],
  ["sequelize db:migrate --url mysql://localhost/shop", "local", { ".env": REMOTE }],
  ["dbmate -e SHOP up", "db.acme.test/shop", { ".env": "SHOP=postgres://db.acme.test/shop" }],
  ["alembic upgrade head", "db.acme.test/shop", { "alembic.ini": "sqlalchemy.url = postgresql://db.acme.test/shop" }],
  ["manage.py migrate --settings shop.settings.production", null],
  ["rails db:migrate RAILS_ENV=production", null],
  ["artisan migrate", "db.acme.test/shop", { ".env": "DB_HOST=db.acme.test\nDB_DATABASE=shop" }],
])("`%s` writes to %s", (...[line, expected, files]) => {
  const { target } = operationOf(line, typeof files === "object" ? files : {});
  expect(target.local ? "local" : target.name).toBe(expected);
});

test("standard input is read only for a remote target, and only where statements would come from it", () => {
  const stdin = () => expect.unreachable();
  expect(operationOf("psql -h localhost shop", {}, stdin).target.local).toBe(true);
  expect(operationOf("psql -h db.acme.test -c 'select 1'", {}, stdin)).toBeUndefined();
  expect(operationOf("redis-cli -h cache.acme.test -x set a", {}, stdin).pattern).toBe("db-write");
  expect(operationOf("psql -h db.acme.test -f -", {}, () => ({ text: "drop table t" })).pattern).toBe("db-delete");
});

test.each([
  ["psql -h db.acme.test -f missing.sql", {}, "missing.sql does not exist"],
  ["psql -h db.acme.test -f big.sql", { "big.sql": "select 1;\n".repeat(110_000) }, "larger than 1 MB"],
  ["psql -h db.acme.test -f loop.sql", { "loop.sql": "\\i loop.sql\n\\i loop.sql" }, "more than 100 files"],
  ["psql -h db.acme.test -f /dev/fd/63", {}, "cannot be read beforehand"],
  ["psql -h db.acme.test -c 'select tidy()'", {}, "it calls tidy()"],
])("`%s` counts as a write, and the question says why", (line, files, why) => {
  expect(operationOf(line, files).describe(world, false).lines.join("\n")).toContain(why);
});

test("an approval is for the SQL in the file, and not for its name", () => {
  const covered = (sql: string) => operationOf("psql -h db.acme.test -f fix.sql", { "fix.sql": sql }).covers;
  expect(covered("delete from t where id = 1")).toBe(covered("delete from t where id = 1"));
  expect(covered("delete from t where id = 1")).not.toBe(covered("delete from t where id = 2"));
});
