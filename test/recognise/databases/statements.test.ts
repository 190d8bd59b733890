import { describe, expect, test } from "bun:test";
import { changesInMongoScript } from "../../../src/recognise/databases/mongo-script";
import { changesInLines } from "../../../src/recognise/databases/redis-commands";
import { changesIn, changesInSql } from "../../../src/recognise/databases/sql-script";

const FILES = {
  "/work/report.sql": "\\timing\nselect 1;\n",
  "/work/sql/fix.sql": "\\ir drop.sql\n",
  "/work/sql/drop.sql": "drop table leads;",
};

const sql = (dialect) => (script) =>
  changesIn(script, {
    dialect,
    cwd: "/work",
    variables: new Map([
      ["id", "7"],
      ["more", "1; delete from t"],
    ]),
    readFile: (path) => FILES[path] ?? expect.unreachable(`${path} does not exist`),
  });

function kindOf(changes) {
  if (changes.some(({ destroys }) => destroys)) return "destroys";
  return changes.some(({ deletes }) => deletes) ? "deletes" : changes.length > 0 ? "writes" : "reads";
}

function cases(read, table: Record<string, string[]>) {
  const rows = Object.entries(table).flatMap(([kind, scripts]) => scripts.map((script) => [script, kind]));
  test.each(rows)("%j %s", (script, kind) => expect(kindOf(read(script))).toBe(kind));
}

describe("psql", () =>
  cases(sql("postgres"), {
    reads: [
      "",
      "SELECT count(*) FROM orders WHERE status IN ('drop table x; --', 'it''s')",
      "select $$; delete from t$$, $a$ $$ $a$, E'\\'; drop table t'",
      "/* outer /* drop table t; */ still a comment */ select 1 -- ; drop table t",
      'select "delete", t.update, updated_at from t',
      "with recursive n(i) as (select 1 union all select i + 1 from n) select * from n",
      "select * from (values (1, 2)) v(a, b), generate_series(1, 3) as g(n)",
      "select total::numeric(10, 2), cast(a as varchar(9)), date_trunc('day', at) from t",
      "select pg_size_pretty(pg_total_relation_size('t')), pg_catalog.now()",
      "select rank() over (partition by a), count(*) filter (where b) from t",
      "explain delete from t",
      "explain (analyze, buffers) select * from t",
      "begin read only; set statement_timeout = '5s'; show search_path; table t; commit;",
      "copy (select * from t) to stdout with (format csv)",
      "copy public.t (a, b) to stdout",
      "\\copy (select * from t) to 'out.csv' csv header",
      "\\dt+ public.*",
      "\\x on\nselect * from t where id = :id and name = :'more' \\gx",
      "\\c other\n\\l\n\\i report.sql",
    ],
    writes: [
      "insert into t values (1) on conflict (id) do update set a = 1",
      "update t set a = 1 where id = 7",
      "select setval('s', 1)",
      "select pg_terminate_backend(7)",
      "select archive_orders()",
      "select app.count(1)",
      'select "nextval"(1)',
      "select distinct on (a) archive(a) from t",
      "select * into copy_of_t from t",
      "select * from t for update",
      "select * from t for share",
      "explain analyze insert into t values (1)",
      "create table t (a int references u (id) on delete cascade on update cascade)",
      "alter table t alter column a drop not null",
      "grant update, delete, truncate on t to app",
      "copy t from stdin;\ndrop table t\n\\.\n",
      "copy t to '/tmp/t.csv'",
      "copy t to program 'sh'",
      "\\copy t from 'in.csv'",
      "commit prepared 'x'",
      "set standard_conforming_strings = off",
      "call tidy()",
      "vacuum full t",
      "select 'drop table ' || name from t \\gexec",
      "\\c shop app other.acme.test",
      "\\! psql -f fix.sql",
      "\\lo_unlink 7",
      "\\password",
      "\\i missing.sql",
      "select 'never closed",
    ],
    deletes: [
      "delete from t where id = 7",
      "with gone as (delete from t where id = 7 returning *) select * from gone",
      "merge into t using u on t.id = u.id when matched then delete",
    ],
    destroys: [
      "DROP TABLE leads",
      "select 1; truncate orders",
      "select 1 \\g\ndrop table t",
      "select 1 \\; drop table t",
      "\\x \\\\ drop table t",
      "select '\\'; drop table t; --'",
      "ALTER TABLE t DROP COLUMN c",
      "delete from t",
      "delete from t where 1=1",
      "update t set a = (select b from u where u.id = 1)",
      "with gone as (delete from t returning *) select * from gone where id = 1",
      "explain analyze delete from t",
      "do $$ begin delete from t; end $$",
      "copy t from stdin;\nit's\n\\.\ndrop table t;",
      "select :more",
      "\\i sql/fix.sql",
    ],
  }));

describe("mysql", () =>
  cases(sql("mysql"), {
    reads: [
      "SHOW CREATE TABLE t; describe t; show full processlist\\G",
      "use shop; select `delete`, 'it\\'s; drop table t' from t force index (a) # ; drop table t",
      "/*!40101 SET NAMES utf8 */; select if(a, 1, 0), @@version from t\\G",
    ],
    writes: [
      "replace into t values (1)",
      "set global max_connections = 1",
      "set @@global.read_only = 1",
      "select * from t into outfile '/tmp/t'",
      "start replica",
      "kill 7",
      "delimiter //",
      "system ls",
    ],
    deletes: ["delete from t where id = 7 limit 1"],
    destroys: [
      "/*!50000 drop table t */",
      "select 1--1; drop table t",
      "select 1\\G drop table t",
      "use shop\ndrop table t;",
      "source sql/drop.sql",
      "\\. sql/drop.sql",
    ],
  }));

describe("SQL for a server of an unknown kind", () =>
  cases(changesInSql, {
    reads: ["select data #>> '{a}', $1 from t", "show tables"],
    destroys: ["/*!50000 drop table t */", "drop table t"],
  }));

describe("redis-cli", () =>
  cases(changesInLines, {
    reads: ["GET flushall\r\n\r\nconfig get *\nSORT ids DESC\n"],
    writes: ["set a 1", "config set a 1", "sort ids store out", "eval 'return 1' 0", "shutdown", "newcommand"],
    deletes: ["get a\nDEL a"],
    destroys: ["FLUSHALL", '"flushdb" async'],
  }));

describe("mongosh", () =>
  cases(changesInMongoScript, {
    reads: [
      "db.orders.find({ note: 'archive(all)' }).sort({ at: -1 }).limit(5).forEach((o) => printjson(o))",
      "db.getSiblingDB('shop').orders.aggregate([{ $match: { at: { $gt: ISODate('2026-01-01') } } }])",
      "show collections",
      "db.adminCommand({ ping: 1 }); rs.status()",
    ],
    writes: [
      "db.orders.updateOne({ _id: 7 }, { $set: { a: 1 } })",
      "db.orders.aggregate([{ '$out': 'copy' }])",
      "db.runCommand({ shutdown: 1 })",
      "db.orders[method]()",
      "load('fix.js')",
      "rs.add('db2.acme.test')",
    ],
    deletes: ["db.orders.deleteMany({ old: true })"],
    destroys: ["db.orders.drop()", "db.orders['drop']()", "db.dropDatabase()", "db.orders.deleteMany({})"],
  }));
