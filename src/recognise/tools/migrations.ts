/** Tools that change a project's database by its own code. They differ in little but their words. */
import { type Hints, projectDatabase } from "../databases/project-database";
import { DB_DELETE, DB_WRITE, startSession } from "../databases/session";
import { changesInSql } from "../databases/sql-script";
import type { Code, Command, Line, Table, TablePattern } from "../tables/format";
import type { Reading, World } from "../vocabulary";
import { last, values } from "./options";

const DB_MIGRATE: TablePattern = {
  id: "db-migrate",
  summary: "migrating or seeding the database that the project's settings name",
  examples: [],
};

const RESETS = "resets the database, which deletes all its data";
const DROPS = "may drop tables and columns without asking";

function target(hints: (line: Line) => Hints): Code<ReturnType<typeof projectDatabase>> {
  return (line, world) => projectDatabase(line, world, hints(line));
}

function patterns(
  [deletes, deleteExample]: [readonly (string | Command)[], string],
  [migrates, migrateExample]: [readonly (string | Command)[], string],
): TablePattern[] {
  return [
    { ...DB_DELETE, commands: deletes, examples: [deleteExample] },
    { ...DB_MIGRATE, commands: migrates, examples: [migrateExample] },
  ];
}

/** The config files that options name, or else the usual ones. */
function configs(line: Line, options: string, usual: string): Pick<Hints, "chosen" | "configs"> {
  const chosen = values(line, options);
  return { chosen, configs: chosen.length > 0 ? chosen : usual.split(" ") };
}

const prismaTarget = target((line) => ({
  url: last(line, "--url"),
  ...configs(line, "--schema --config", "prisma.config.ts prisma/schema.prisma schema.prisma"),
}));

function readExecuted(line: Line, world: World): Reading {
  const session = startSession(line, prismaTarget(line, world), world);
  return session.reading(session.changesFrom(last(line, "--file") ?? "-", changesInSql));
}

export const prisma: Table = {
  names: ["prisma"],
  agentOnly: true,
  options: { valued: "--schema --config --url --name -n --file --applied --rolled-back", complete: true, help: "-h" },
  target: prismaTarget,
  patterns: [
    ...patterns(
      [
        [
          { match: "migrate reset, db push --force-reset, db drop", destroys: RESETS },
          { match: "db push --accept-data-loss", destroys: DROPS },
        ],
        "prisma migrate reset --force",
      ],
      [["migrate dev|deploy|resolve, db push|seed"], "prisma migrate deploy"],
    ),
    { ...DB_WRITE, examples: ["prisma db execute --file fix.sql"] },
  ],
  readers: { "db execute": readExecuted },
  passes: ["prisma generate", "prisma migrate status", "prisma db pull"],
};

export const drizzleKit: Table = {
  names: ["drizzle-kit"],
  agentOnly: true,
  options: { valued: "--config --url --host --port --database --dialect --schema --password --authToken", help: "-h" },
  secrets: [{ options: "--authToken" }],
  target: target((line) => ({
    url:
      last(line, "--url") ?? (last(line, "--host") && `db://${last(line, "--host")}/${last(line, "--database") ?? ""}`),
    ...configs(line, "--config", "drizzle.config.ts drizzle.config.js drizzle.config.mjs"),
  })),
  patterns: patterns(
    [[{ match: "push|push:* --force", destroys: DROPS }], "drizzle-kit push --force"],
    [["push|push:*, migrate"], "drizzle-kit migrate"],
  ),
  // Its `drop` and `up` change only the migration files.
  passes: ["drizzle-kit generate", "drizzle-kit drop", "drizzle-kit up"],
};

export const knex: Table = {
  names: ["knex"],
  agentOnly: true,
  options: { valued: "--knexfile --knexpath --cwd --client --connection --env --specific", help: "-h" },
  directory: [{ option: "--cwd" }],
  target: target((line) => ({
    url: last(line, "--connection"),
    environments: values(line, "--env"),
    chosen: values(line, "--knexfile"),
  })),
  patterns: patterns(
    [[{ match: "migrate:rollback --all", destroys: RESETS }, "migrate:rollback|migrate:down"], "knex migrate:rollback"],
    [["migrate:latest|migrate:up|migrate:to|migrate:before|migrate:unlock|seed:run"], "knex migrate:latest"],
  ),
  passes: ["knex migrate:make add_vat", "knex migrate:list"],
};

export const sequelize: Table = {
  names: ["sequelize", "sequelize-cli"],
  agentOnly: true,
  options: { valued: "--url --env --config --options-path --to --name --seed", help: "-h" },
  target: target((line) => ({
    url: last(line, "--url"),
    environments: values(line, "--env"),
    chosen: values(line, "--config"),
  })),
  patterns: patterns(
    [
      [{ match: "db:drop|db:migrate:undo:all", destroys: RESETS }, "db:migrate:undo|db:seed:undo*"],
      "sequelize db:migrate:undo",
    ],
    [["db:migrate|db:migrate:schema:*|db:seed|db:seed:all|db:create"], "sequelize-cli db:migrate"],
  ),
  passes: ["sequelize db:migrate:status", "sequelize migration:generate --name vat"],
};

function isReadingQuery({ operands }: Line): boolean {
  return operands.length === 1 && operands.flatMap(changesInSql).length === 0;
}

export const typeorm: Table = {
  names: ["typeorm", "typeorm-ts-node-commonjs", "typeorm-ts-node-esm"],
  agentOnly: true,
  options: { valued: "-d --dataSource -t --transaction", help: "-h" },
  target: target((line) => configs(line, "-d --dataSource", "data-source.ts")),
  patterns: [
    ...patterns(
      [[{ match: "schema:drop", destroys: RESETS }, "migration:revert"], "typeorm schema:drop -d src/data-source.ts"],
      [["migration:run|schema:sync|cache:clear"], "typeorm migration:run -d src/data-source.ts"],
    ),
    {
      ...DB_WRITE,
      commands: [{ match: "query", except: isReadingQuery }],
      examples: ["typeorm query 'delete from t'"],
    },
  ],
  passes: ["typeorm migration:show", "typeorm query 'select 1'"],
};

export const nodePgMigrate: Table = {
  names: ["node-pg-migrate"],
  agentOnly: true,
  options: {
    valued: "-d --database-url-var --envPath -f --config-file --config-value -m --migrations-dir",
    help: "-h",
  },
  target: target((line) => ({
    variable: last(line, "-d --database-url-var"),
    envFiles: values(line, "--envPath"),
    chosen: values(line, "-f --config-file --config-value"),
  })),
  unless: "--dry-run",
  patterns: patterns([["down|redo"], "node-pg-migrate down"], [["up"], "node-pg-migrate up"]),
  passes: ["node-pg-migrate create vat", "node-pg-migrate up --dry-run"],
};

export const alembic: Table = {
  names: ["alembic"],
  agentOnly: true,
  options: { valued: "-c --config -n --name -x --tag", complete: true, help: "-h" },
  target: target((line) => ({
    url: values(line, "-x").flatMap((setting) => /^\w+=(\S+:\/\/.*)/s.exec(setting)?.[1] ?? [])[0],
    configs: [last(line, "-c --config") ?? line.env.ALEMBIC_CONFIG ?? "alembic.ini"],
    chosen: values(line, "-c --config -n --name -x"),
  })),
  // With --sql it prints the statements and runs none.
  unless: "--sql",
  patterns: patterns(
    [[{ match: "downgrade base", destroys: RESETS }, "downgrade"], "alembic downgrade -1"],
    [["upgrade|stamp|ensure_version"], "alembic upgrade head"],
  ),
  passes: ["alembic current", "alembic upgrade head --sql", "alembic revision --autogenerate -m vat"],
};

export const dbmate: Table = {
  names: ["dbmate"],
  agentOnly: true,
  options: { style: "go", valued: "-u -url -e -env -env-file -d -migrations-dir -s -schema-file -driver", help: "-h" },
  target: target((line) => ({
    url: last(line, "-u -url"),
    // Its --env names a variable, and not an environment.
    variable: last(line, "-e -env"),
    envFiles: values(line, "-env-file").reverse(),
  })),
  patterns: patterns(
    [[{ match: "drop", destroys: "drops a whole database" }, "rollback|down"], "dbmate rollback"],
    [["up|migrate|create|load"], "dbmate up"],
  ),
  passes: ["dbmate status", "dbmate new vat", "dbmate dump"],
};

export const django: Table = {
  names: ["manage.py", "django-admin"],
  agentOnly: true,
  options: { valued: "--settings --database --pythonpath -v --verbosity", complete: true, help: "-h" },
  target: target((line) => ({ chosen: values(line, "--settings --database") })),
  unless: "--plan --check",
  patterns: patterns(
    [[{ match: "flush|reset_db", destroys: RESETS }, "migrate * zero"], "manage.py flush --noinput"],
    [["migrate|loaddata"], "manage.py migrate"],
  ),
  passes: ["manage.py makemigrations", "manage.py migrate --plan", "manage.py runserver"],
};

/** Rake takes `NAME=value` among its tasks as a variable. */
function railsHints(line: Line): Hints {
  const assigned = (name: string): string[] =>
    line.words.flatMap((word) => (word.startsWith(`${name}=`) ? [word.slice(name.length + 1)] : []));
  return {
    url: assigned("DATABASE_URL")[0],
    environments: [...values(line, "-e --environment"), ...assigned("RAILS_ENV")],
  };
}

function hasOnlyReadingTasks({ words }: Line): boolean {
  const reads = /^db:(version|migrate:status|(schema|structure):(dump|cache)|abort_if|test:|system:|encryption:)/;
  return words.every((word) => !word.startsWith("db:") || reads.test(word));
}

export const rails: Table = {
  names: ["rails", "rake"],
  agentOnly: true,
  options: { valued: "-e --environment", help: "-h" },
  target: target(railsHints),
  patterns: patterns(
    [
      [
        {
          match:
            "db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant|db:schema:load*|db:setup*",
          anywhere: true,
          destroys: RESETS,
        },
        { match: "db:rollback*|db:migrate:down*|db:migrate:redo*", anywhere: true },
      ],
      "rails db:drop",
    ],
    [[{ match: "db:*", anywhere: true, except: hasOnlyReadingTasks }], "rails db:migrate RAILS_ENV=production"],
  ),
  passes: ["rails db:migrate:status", "rails server", "rake test"],
};

export const artisan: Table = {
  names: ["artisan"],
  agentOnly: true,
  options: { valued: "--env --database --path --step --class", complete: true, help: "-h" },
  target: target((line) => ({ environments: values(line, "--env"), chosen: values(line, "--database") })),
  unless: "--pretend",
  patterns: patterns(
    [
      [{ match: "migrate:fresh|migrate:refresh|migrate:reset|db:wipe", destroys: RESETS }, "migrate:rollback"],
      "artisan migrate:fresh",
    ],
    [["migrate|migrate:install|db:seed"], "artisan migrate --force"],
  ),
  passes: ["artisan migrate:status", "artisan migrate --pretend"],
};
