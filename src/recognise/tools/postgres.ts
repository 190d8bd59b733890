/** Checked against PostgreSQL 18. */
import { dirname, join } from "node:path";
import { parse as parseIni } from "ini";
import { type Connection, firstOf, parseUrl, targetOf } from "../databases/connection";
import { DB_DELETE, DB_WRITE, startSession } from "../databases/session";
import { type Client, changesIn } from "../databases/sql-script";
import type { Line, Table } from "../tables/format";
import type { Reading, Target, World } from "../vocabulary";
import { isOn, last, values } from "./options";
import { field, readData, text } from "./project";
import { cut, splitWords } from "./words";

const CONNECTION = "-h --host -p --port -U --username";
const HELP = "-? -V --version";

function connectionOf(setting: (name: string) => string | undefined): Connection & { service?: string } {
  const host = setting("hostaddr") || setting("host");
  return {
    host,
    port: setting("port"),
    database: setting("dbname"),
    user: setting("user"),
    service: setting("service"),
  };
}

/** What stands for the database may be a URL or a list of settings, and those win over the other options. */
function parseDatabase(given = ""): ReturnType<typeof connectionOf> {
  const url = parseUrl(given);
  if (url) return { ...url, service: url.options.get("service") ?? undefined };
  if (!given.includes("=")) return { database: given };
  const settings = new Map(splitWords(given.replace(/\s?=\s?/g, "="))?.map((pair) => cut(pair, "=")));
  return connectionOf((name) => settings.get(name));
}

function targetFor(given: Connection & { service?: string }, line: Line, world: World): Target {
  const { env } = line;
  const name = given.service ?? env.PGSERVICE;
  const file = env.PGSERVICEFILE ?? join(env.HOME ?? "/", ".pg_service.conf");
  const service = name && field(readData(file, parseIni, world), name);
  const connection = firstOf(
    // An address that is given as such wins over any host name.
    { host: env.PGHOSTADDR },
    given,
    { host: last(line, "-h --host"), port: last(line, "-p --port"), user: last(line, "-U --username") },
    connectionOf((setting) => text(service, setting)),
    { host: env.PGHOST, port: env.PGPORT, database: env.PGDATABASE, user: env.PGUSER },
  );
  if (name && !service && !connection.host) return { name: null };
  return targetOf({ ...connection, database: connection.database ?? connection.user }, "postgres", line.cwd, world);
}

function readPsql(line: Line, world: World): Reading {
  const sources = line.options.filter(([name]) => /^(c|command|f|file)$/.test(name));
  if (sources.length === 0 && isOn(line, "-l --list")) return {};
  const database = last(line, "-d --dbname") ?? line.words[0];
  const session = startSession(line, targetFor(parseDatabase(database), line, world), world);
  const settings = values(line, "-v --set --variable").map((pair) => cut(pair, "="));
  const client: Client = {
    dialect: "postgres",
    cwd: line.cwd,
    variables: new Map(settings.map(([name, value = ""]) => [name, value])),
    readFile: session.readFile,
    connect: session.connect,
  };
  // With --single-line, the end of a line ends a statement.
  const ended = (script: string): string => (isOn(line, "-S --single-line") ? script.replaceAll("\n", "\n;") : script);
  const inFile = (name: string) =>
    session.changesFrom(name, (script, path) => changesIn(ended(script), client, dirname(path)));
  const changes = sources.flatMap(([name, value]) => (name.startsWith("f") ? inFile(value) : changesIn(value, client)));
  return session.reading(sources.length > 0 ? changes : inFile("-"));
}

export const psql: Table = {
  names: ["psql"],
  agentOnly: true,
  options: {
    valued: `${CONNECTION} -c --command -d --dbname -f --file -v --set --variable -L --log-file -o --output
      -F --field-separator -P --pset -R --record-separator -T --table-attr`,
    switches: "--list --single-line --single-transaction --field-separator-zero --record-separator-zero --html",
    complete: true,
    abbreviations: true,
    help: HELP,
  },
  read: readPsql,
  patterns: [
    { ...DB_DELETE, examples: ["psql -h db.acme.test shop -c 'delete from leads where id = 7'"] },
    { ...DB_WRITE, examples: ["psql postgres://app@db.acme.test/shop -f fix.sql"] },
  ],
  passes: ["psql -h db.acme.test shop -c 'select count(*) from orders'", "psql -h db.acme.test -l", "psql --version"],
};

export const pgRestore: Table = {
  names: ["pg_restore"],
  agentOnly: true,
  options: {
    valued: `${CONNECTION} -d --dbname -f --file -F --format -I --index -j --jobs -L --use-list -n --schema
      -N --exclude-schema -P --function -S --superuser -t --table -T --trigger --filter --restrict-key --section
      --transaction-size --role`,
    switches: "--clean --list --create --data-only",
    complete: true,
    abbreviations: true,
    help: HELP,
  },
  target: (line, world) => targetFor(parseDatabase(last(line, "-d --dbname")), line, world),
  unless: "-l --list",
  patterns: [
    {
      ...DB_DELETE,
      commands: [{ match: "-d|--dbname -c|--clean", destroys: "drops the tables before it restores them" }],
      examples: ["pg_restore --clean -h db.acme.test -d shop shop.dump"],
    },
    {
      ...DB_WRITE,
      commands: [{ match: "-d|--dbname", details: ({ words }) => ({ needsInput: words.length === 0 }) }],
      examples: ["pg_restore -h db.acme.test -d shop shop.dump"],
    },
  ],
  passes: ["pg_restore --list shop.dump", "pg_restore -f shop.sql shop.dump"],
};

/** The operand is the database, and `--maintenance-db` may say on which server. */
function operandTarget(line: Line, world: World): Target {
  return targetFor({ ...parseDatabase(last(line, "--maintenance-db")), database: line.words[0] }, line, world);
}

export const dropdb: Table = {
  names: ["dropdb"],
  agentOnly: true,
  options: { valued: `${CONNECTION} --maintenance-db`, complete: true, abbreviations: true, help: HELP },
  target: operandTarget,
  patterns: [
    {
      ...DB_DELETE,
      commands: [{ match: "*", destroys: "drops a whole database" }],
      examples: ["dropdb -h db.acme.test shop"],
    },
  ],
};
