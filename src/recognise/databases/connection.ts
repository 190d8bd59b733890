/** Where a database is, from its URL or from a client's options. */
import { isWhollyUnknown } from "../shell/command";
import { localityOf } from "../targets/local";
import type { Target, World } from "../vocabulary";

export interface Connection {
  /** A host, the full path of a socket or of its directory, or several with commas. Absent for the usual socket. */
  host?: string;
  port?: string;
  database?: string;
  user?: string;
}

const PORTS = { postgres: 5432, mysql: 3306, mongodb: 27017, redis: 6379, sqlserver: 1433 } as const;
export type Server = keyof typeof PORTS;

const SCHEMES: Readonly<Record<Server, RegExp>> = {
  postgres: /postg|^pg|cockroach|redshift/,
  mysql: /mysql|maria|trilogy/,
  mongodb: /mongo/,
  redis: /redis|valkey/,
  sqlserver: /sqlserver|mssql/,
};

/**
 * The URL class cannot read these: they may list several hosts, have none, or hold a password that nobody escaped. The
 * user's part therefore reaches to the last `@` before the options.
 */
const DATABASE_URL =
  /^(?:jdbc:)?([a-z][\w+.-]*):\/\/(?:(.*)@(?=[^@=&]*(?:[?;]|$)))?([^/?;]*)(?:\/([^?;]*))?(?:[?;](.*))?$/is;

function decoded(text: string | undefined): string | undefined {
  return (text && new URLSearchParams(`_=${text.replace(/[+&]/g, encodeURIComponent)}`).get("_")) || undefined;
}

export function isDatabaseFile(url: string): boolean {
  return /^((jdbc:)?(sqlite|duckdb|file|pglite)[\w+]*:|:memory:|\.{0,2}\/)|^[^:]+\.(db|sqlite3?)$/i.test(url);
}

/** Undefined if the text is no URL. `options` are those of its query. */
export function parseUrl(url: string): (Connection & { server?: Server; options: URLSearchParams }) | undefined {
  const [, scheme, login, hosts = "", path, query = ""] = DATABASE_URL.exec(url.trim()) ?? [];
  if (!scheme) return undefined;
  const options = new URLSearchParams(query.replaceAll(";", "&"));
  const option = (...names: string[]): string | undefined =>
    names.map((name) => options.get(name)).find(Boolean) ?? undefined;
  const places = hosts.split(",").map((each) => /^(.*?)(?::(\d+))?$/s.exec(each) ?? []);
  return {
    server: (Object.keys(SCHEMES) as Server[]).find((server) => SCHEMES[server].test(scheme.toLowerCase())),
    host:
      option("hostaddr", "host", "socket", "socketPath", "unix_socket") ??
      decoded(places.map(([, host]) => host).join(",")),
    port: option("port") ?? places[0]?.[2],
    database: option("dbname", "database", "databaseName") ?? decoded(path),
    user: option("user") ?? decoded(login?.split(":")[0]),
    options,
  };
}

/** Takes each part from the first connection that has it. */
export function firstOf(...connections: readonly (Connection | undefined)[]): Connection {
  const pick = (part: keyof Connection): string | undefined => connections.map((each) => each?.[part]).find(Boolean);
  return { host: pick("host"), port: pick("port"), database: pick("database"), user: pick("user") };
}

/** `db.acme.test/shop`. With several hosts it is local only if each of them is. */
export function targetOf(
  { host, port, database }: Connection,
  server: Server | undefined,
  cwd: string,
  world: World,
): Target {
  // A word that only a run can tell may be a whole URL, as in `psql "$(heroku config:get DATABASE_URL)"`.
  if (isWhollyUnknown(database ?? "")) return { name: null };
  const defaultPort = PORTS[server ?? "postgres"];
  const number = Number.parseInt(port ?? "", 10) || defaultPort;
  const hosts = (host ?? "").split(",").map((each) => (each.startsWith("/") ? each : each.toLowerCase()));
  const localities = hosts.map((each) => {
    // PostgreSQL is given the directory of its socket.
    const isDirectory = server === "postgres" && each.startsWith("/");
    const address = isDirectory ? `${each}/.s.PGSQL.${number}` : each || "localhost";
    return localityOf({ host: address, port: number, defaultPort }, cwd, world);
  });
  const name = [hosts.map((each) => each || "localhost").join(","), database].filter(Boolean).join("/");
  const remote = localities.find(({ local }) => !local);
  // Another port is another server, so the question shows it and an approval is tied to it.
  const details = number === defaultPort ? {} : { details: `port ${number}` };
  return { name, ...(remote ? { ...details, ...remote } : { local: true }) };
}

/** The target that a project's `DATABASE_URL` stands for. */
export function targetOfUrl(url: string, cwd: string, world: World): Target {
  if (isDatabaseFile(url)) return { name: url.replace(/\?.*/s, ""), local: true };
  const parsed = parseUrl(url);
  // What is left of a variable that could not be expanded names no place.
  return parsed && !parsed.host?.includes("$") ? targetOf(parsed, parsed.server, cwd, world) : { name: null };
}
