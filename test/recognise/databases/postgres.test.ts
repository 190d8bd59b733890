/** A real PostgreSQL is the judge of what reads. TOLLGATE_TEST_STATEMENTS makes the generated round longer. */
import { describe, expect, test } from "bun:test";
import { realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { changesIn } from "../../../src/recognise/databases/sql-script";
import { onCleanUp } from "../../support/cleanup";
import { AS_ORDINARY_USER, CAN_ISOLATE, isolate } from "../../support/network";
import { Sandbox, until } from "../../support/sandbox";

const SERVER = Bun.which("postgres");
const STATEMENTS = Number(process.env.TOLLGATE_TEST_STATEMENTS ?? 1500);
const REMOTE = "postgres://app@db.acme.test/postgres";

const SCHEMA = `
  create table t (id int primary key, name text, "delete" int, updated_at timestamptz default now());
  insert into t (id, name) values (1, 'one'), (2, 'it''s');
  create sequence s;
  create function tidy(int) returns int language sql as 'delete from t where id = 99; select 1';
  create procedure archive() language sql as 'delete from t where id = 99';
  create schema app;
  create function app.lower(int) returns int language sql as 'delete from t where id = 99; select 1';`;

/** An agent's shell, and a server that it knows as `db.acme.test`. */
async function withServer() {
  const box = new Sandbox();
  const bin = dirname(realpathSync(SERVER as string));
  for (const name of ["psql", "pg_restore", "pg_dump", "dropdb"]) symlinkSync(join(bin, name), join(box.tools, name));
  box.config({ preset: "recommended" });
  await isolate(await box.install(), "db.acme.test");
  box.env.AI_AGENT = "test";
  const data = join(box.root, "data");
  const made = await box.run([...AS_ORDINARY_USER, join(bin, "initdb"), "--no-sync", "-U", "app", "-A", "trust", data]);
  expect(made.err).toBe("");
  const server = box.start([...AS_ORDINARY_USER, join(bin, "postgres"), "-D", data, "-F", "-k", ""], { timeout: 0 });
  onCleanUp(() => {
    server.child.kill("SIGQUIT");
    return server.done;
  });
  const direct = (sql: string, options = "") =>
    box.sh(`${bin}/psql -XAtq ${REMOTE}`, { stdin: sql, env: { PGOPTIONS: options }, timeout: 0 });
  await until(async () => (await direct("select 1")).code === 0);
  expect((await direct(SCHEMA)).err).toBe("");
  return { box, direct };
}

const oneOf = (...texts: string[]) => fc.constantFrom(...texts);
const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)), gap)
    .map((words) => words.slice(0, -1).join(words.at(-1)));
const gap = oneOf(" ", " ", "\n", " /* ; delete from t /* nested */ */ ", " -- ; drop table t\n");

/** Valid statements, of which about half write. */
const { statement } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    oneOf("1", "length('; drop table t; --')", "length($q$ $$; delete from t $q$)", "length(E'\\'; truncate t')"),
    oneOf(
      "nextval('s')",
      "setval('s', 1)",
      "tidy(1)",
      '"tidy"(1)',
      "app.lower(1)",
      "lo_creat(-1)::int",
      "abs(-1)",
      "2",
    ),
    joined(oneOf("abs(", "coalesce(null,", "pg_catalog.abs(", "greatest(1,", "("), tie("value"), ")"),
    joined("cast(", tie("value"), "as numeric(20, 0))"),
    joined("(select", tie("value"), "from t limit 1)"),
    joined("case when 1 in (1, 2) then", tie("value"), "end"),
  ),
  change: oneOf("delete from t where id = 99", "update t set name = 'x'", "insert into t (id) values (99)"),
  select: joined(
    oneOf("select", "SELECT DISTINCT ON (id)", 'select "delete", t.updated_at,'),
    tie("value"),
    oneOf("from t", "from t, generate_series(1, 2) as g(n)", "from t join (values (1)) v(k) on true"),
    oneOf("", "", "where name <> 'update'", "limit 1"),
  ),
  query: fc.oneof(
    tie("select"),
    joined("with a(b) as (select", tie("value"), "), c as materialized (select 1) select * from a, c"),
    joined("with gone as (", tie("change"), "returning id) select * from gone"),
    joined("select * from t", oneOf("for update", "for key share", "for no key update", "order by 1")),
  ),
  statement: fc.oneof(
    tie("query"),
    tie("query"),
    joined(oneOf("explain", "explain analyze", "explain (analyse, buffers)"), fc.oneof(tie("select"), tie("change"))),
    joined("copy (", tie("select"), ") to stdout"),
    joined("select", tie("value"), "as a into other"),
    joined(tie("select"), oneOf(";", "\\;", "\\g\n"), fc.oneof(tie("select"), tie("change"))),
    joined("do $$ begin", tie("change"), "; end $$"),
    oneOf("show search_path", "table t", "values (1)", "call archive()", "truncate t", "comment on table t is 'x'"),
  ),
}));

describe.skipIf(!SERVER || !CAN_ISOLATE)("a real PostgreSQL (needs postgres and network namespaces)", () => {
  test("runs every generated statement that passes in a read-only transaction", async () => {
    const { direct } = await withServer();
    const all = fc.sample(statement, { numRuns: STATEMENTS, seed: 1 });
    const client = { dialect: "postgres", cwd: "/", variables: new Map(), readFile: () => "" } as const;
    const { reads = [], writes = [] } = Object.groupBy(all, (sql) =>
      changesIn(sql, client).length ? "writes" : "reads",
    );
    const readOnly = (statements) => direct(statements.join(";\n"), "-c default_transaction_read_only=on");

    expect(reads.length).toBeGreaterThan(STATEMENTS / 5);
    expect((await readOnly(reads)).err).toBe("");
    // The judge can say no, and it agrees with nearly all the questions.
    const refused = (await readOnly(writes)).err.match(/read-only transaction/g) ?? [];
    expect(refused.length).toBeGreaterThan(writes.length * 0.9);
  }, 600_000);

  test("answers reads unasked, and gets a write only after a yes to that very SQL", async () => {
    const { box, direct } = await withServer();
    const piped = (sql: string) => box.sh(`printf '%s' "$SQL" | psql -XAtq ${REMOTE}`, { env: { SQL: sql } });
    expect(await piped("select name from t where id = 1")).toEqual({ code: 0, out: "one\n", err: "" });
    box.write("work/read.sql", "-- skipped by the shell\nselect 7;\n");
    expect((await box.sh(`{ read -r; psql -XAtq ${REMOTE}; } < read.sql`)).out).toBe("7\n");
    expect((await box.sh(`psql -XAtq -h localhost -U app postgres <<< "create table local (a int)"`)).code).toBe(0);
    expect(box.log()).toEqual([]);

    expect((await piped("delete from t")).code).toBe(75);
    const [{ id, context, operations }] = await box.json("pending");
    expect(context.join("\n")).toContain("has no WHERE");
    expect(operations).toMatchObject([{ pattern: "db-delete", target: "db.acme.test/postgres" }]);
    const asPerson = { env: { AI_AGENT: undefined } };
    expect((await box.sh(`tollgate approve ${id} --run`, asPerson)).err).toContain("reads from a pipe");
    expect((await box.sh(`tollgate approve ${id}`, asPerson)).code).toBe(0);
    expect((await direct("select count(*) from t")).out).toBe("2\n");
    expect((await piped("delete from t")).code).toBe(0);
    expect((await direct("select count(*) from t")).out).toBe("0\n");

    expect((await piped("insert into t (id) values (3)")).code).toBe(75);
    await box.sh(`tollgate approve ${(await box.json("pending"))[0].id}`, asPerson);
    expect((await piped("insert into t (id) values (4)")).code).toBe(75);
  });

  test("gets the whole of a dump through a pipe, however large or slow", async () => {
    const { box, direct } = await withServer();
    box.config({ preset: "recommended", rules: [{ pattern: "db-*", action: "allow", agent: true }] });
    await direct("create table big as select n, md5(n::text) || 'é' as hash from generate_series(1, 80000) n");
    const sum = "select count(*), md5(string_agg(hash, '' order by n)) from big";
    const before = (await direct(sum)).out;
    await box.sh(`pg_dump -t big ${REMOTE} > dump.sql`);
    for (const producer of ["cat dump.sql", "{ head -c 5000 dump.sql; sleep 2.5; tail -c +5001 dump.sql; }"]) {
      await direct("drop table big");
      expect(await box.sh(`${producer} | psql -Xq -o /dev/null ${REMOTE}`)).toMatchObject({ code: 0, err: "" });
      expect((await direct(sum)).out).toBe(before);
    }
    expect(before).toStartWith("80000|");
    expect(box.decisions()).toEqual(["allowed-rule", "allowed-rule"]);
  });
});
