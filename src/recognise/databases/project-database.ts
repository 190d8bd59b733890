/** Finds the database that a project's own code would connect to, without running any of that code. */
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { ancestorsInRepository } from "../targets/local";
import { names } from "../tools/options";
import { readData, readPlainText, text } from "../tools/project";
import type { Call, Target, World } from "../vocabulary";
import { isDatabaseFile, parseUrl, targetOf, targetOfUrl } from "./connection";

export interface Hints {
  /** The URL that an option gives. */
  url?: string;
  /** The environments that options choose. */
  environments?: readonly string[];
  /** The config files and sections that options choose. Their names may give another environment away. */
  chosen?: readonly string[];
  /** The variable that an option names in place of the usual ones. */
  variable?: string;
  /** The files of variables that options name. */
  envFiles?: readonly string[];
  /** Config files that describe a single database, so that any address in them is the one in use. */
  configs?: readonly string[];
}

/** A tool that has a direct URL beside a pooled one migrates through the direct one, so each of these counts. */
const URL_VARIABLES = `DATABASE_URL DIRECT_URL DATABASE_URI DB_URL POSTGRES_URL POSTGRES_PRISMA_URL MYSQL_URL
  TURSO_DATABASE_URL TYPEORM_URL SQLALCHEMY_DATABASE_URI SQLALCHEMY_DATABASE_URL`;
const PARTS = {
  host: "DB_HOST DATABASE_HOST POSTGRES_HOST PGHOST MYSQL_HOST TYPEORM_HOST",
  port: "DB_PORT DATABASE_PORT POSTGRES_PORT PGPORT MYSQL_PORT TYPEORM_PORT",
  database: "DB_DATABASE DB_NAME DATABASE_NAME POSTGRES_DB PGDATABASE MYSQL_DATABASE TYPEORM_DATABASE",
};
const ENVIRONMENT_VARIABLES = "NODE_ENV RAILS_ENV RACK_ENV APP_ENV FLASK_ENV";
const OWN_ENVIRONMENT = /^(dev|development|test|testing|local|ci)$/i;
/** In the name of a config file or a settings module. */
const OTHER_ENVIRONMENT = /(?<![a-z])(prod|production|prd|live|stag(e|ing)|preprod|uat|qa|remote)(?![a-z])/i;
const REFERENCE = /\benv(?:iron)?(?:\.get)?(?:\.|[[(] ?["'])([A-Z]\w*)/g;
const WRITTEN_URL = /(?:url|connectionString) ?[:=] ?["']?((?!https?:)[a-z][\w+]*:\/\/[^\s"'`]+)/gi;
const COMMENT_LINE = /^[ \t]*(\/\/|[#;*]|\/\*).*/gm;

type LookUp = (name: string) => string | undefined;

function variablesIn(file: string, env: Call["env"], world: World): LookUp {
  const data = readData(file, parseEnv, world);
  const expand = (reference: string, name: string): string => env[name] ?? text(data, name) ?? reference;
  return (name) => text(data, name)?.replace(/\$\{(\w+)\}/g, expand);
}

function envFilesOf(env: Call["env"]): string[] {
  return (env.DOTENV_CONFIG_PATH ?? "").split(",").filter(Boolean);
}

function isDatabaseUrl(value: string | undefined): value is string {
  return !!value && (isDatabaseFile(value) || (!!parseUrl(value) && !/^https?:/.test(value)));
}

/** Where several addresses may be in use, the first that is not local speaks for all. */
function targetAmong(urls: readonly string[], cwd: string, world: World): Target | undefined {
  const targets = urls.map((url) => targetOfUrl(url, cwd, world));
  return targets.find(({ local }) => !local) ?? targets[0];
}

function targetByParts(lookUp: LookUp, cwd: string, world: World): Target | undefined {
  const [host, port, database] = Object.values(PARTS).map((list) => names(list).map(lookUp).find(Boolean));
  if (!host || lookUp("DB_CONNECTION") === "sqlite") return undefined;
  return targetOf({ host, port, database }, port === "3306" ? "mysql" : "postgres", cwd, world);
}

/** The database that the environment names, or else the project's `.env`. Undefined if neither names one. */
export function configuredDatabase(
  { cwd, env }: Pick<Call, "cwd" | "env">,
  world: World,
  { variable, envFiles = [], configs = [] }: Hints = {},
): Target | undefined {
  const settings = configs.flatMap((file) => readPlainText(resolve(cwd, file), world) ?? []);
  const config = settings.join("\n").replace(COMMENT_LINE, "");
  const matches = (pattern: RegExp): string[] => [...config.matchAll(pattern)].map(([, found = ""]) => found);

  const loaded = envFilesOf(env).map((file) => variablesIn(resolve(cwd, file), env, world));
  const named = [...envFiles, ...matches(/["']([\w./-]*\.env[\w.]*)["']/g)].map((file) => resolve(cwd, file));
  const usual = ancestorsInRepository(cwd, world).flatMap((place) =>
    [".env", "prisma/.env", ".env.local"].map((file) => join(place, file)),
  );
  const files = [...named, ...usual].map((file) => variablesIn(file, env, world));
  const sources: LookUp[] = [(name) => env[name], ...loaded, ...files];
  const lookUp: LookUp = (name) => sources.map((source) => source(name)).find(Boolean);

  const referenced = (variable ? [variable] : matches(REFERENCE)).map(lookUp).filter(isDatabaseUrl);
  if (referenced.length > 0) return targetAmong(referenced, cwd, world);
  // The first source that has a URL wins, so the environment overrides every file.
  const urls = sources.map((source) => names(URL_VARIABLES).flatMap((name) => source(name) || []));
  // Some programs that load a file for their command let it win over the environment, so its URLs always count.
  const found = [
    ...(urls.find((each) => each.length > 0) ?? []),
    ...urls.slice(1, 1 + loaded.length).flat(),
    ...matches(WRITTEN_URL),
  ];
  return targetAmong(found, cwd, world) ?? targetByParts(lookUp, cwd, world);
}

/** The target of a migration tool. A project that names no database anywhere has a local one. */
export function projectDatabase(call: Call, world: World, hints: Hints): Target {
  if (hints.url) return targetOfUrl(hints.url, call.cwd, world);
  const { env } = call;
  const environments = [
    ...(hints.environments ?? []),
    ...names(ENVIRONMENT_VARIABLES).flatMap((name) => env[name] || []),
  ];
  // A file that is not there yet may be written by an earlier step, so only its name says where it leads.
  const unread = envFilesOf(env).filter((file) => readPlainText(resolve(call.cwd, file), world) === undefined);
  const other =
    environments.find((name) => !OWN_ENVIRONMENT.test(name)) ??
    [...(hints.chosen ?? []), ...unread, env.DJANGO_SETTINGS_MODULE ?? ""].find((name) => OTHER_ENVIRONMENT.test(name));
  if (other) return { name: null, details: `chosen by ${other}` };
  return configuredDatabase(call, world, hints) ?? { name: "localhost", local: true };
}
