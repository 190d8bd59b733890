/** Checked against MySQL 9. MariaDB's client takes the same options. */
import { join, resolve } from "node:path";
import { parse as parseIni } from "ini";
import { expandTilde } from "../../os/paths";
import { type Connection, firstOf, targetOf } from "../databases/connection";
import { DB_DELETE, DB_WRITE, startSession } from "../databases/session";
import { type Client, changesIn } from "../databases/sql-script";
import type { Line, Table } from "../tables/format";
import type { Reading, Target, World } from "../vocabulary";
import { isOn, last, values } from "./options";
import { field, readData, text } from "./project";

/** What the option files say, with the one that wins first. */
function configured(line: Line, world: World): Connection[] {
  if (isOn(line, "--no-defaults")) return [];
  const only = last(line, "--defaults-file");
  const usual = [
    join(line.env.HOME ?? "/", ".my.cnf"),
    last(line, "--defaults-extra-file"),
    "/etc/mysql/my.cnf",
    "/etc/my.cnf",
  ];
  const suffix = last(line, "--defaults-group-suffix") ?? line.env.MYSQL_GROUP_SUFFIX ?? "";
  return (only ? [only] : usual).flatMap((file) => {
    const data = file && readData(resolve(line.cwd, expandTilde(file, line.env.HOME ?? "")), parseIni, world);
    return [`mysql${suffix}`, `client${suffix}`, "mysql", "client"].map((name) => {
      const group = field(data, name);
      return { host: text(group, "host"), port: text(group, "port"), database: text(group, "database") };
    });
  });
}

function target(line: Line, world: World): Target {
  const { env, cwd } = line;
  const host = last(line, "--dns-srv-name") ?? last(line, "-h --host");
  // A login path is kept in an encrypted file.
  if (!host && last(line, "--login-path")) return { name: null };
  const given = { host, port: last(line, "-P --port"), database: line.words[0] ?? last(line, "-D --database") };
  const connection = firstOf(given, ...configured(line, world), { host: env.MYSQL_HOST, port: env.MYSQL_TCP_PORT });
  const socket = (connection.host ?? "localhost") === "localhost" ? last(line, "-S --socket") : undefined;
  return targetOf({ ...connection, host: socket ? resolve(cwd, socket) : connection.host }, "mysql", cwd, world);
}

function readMysql(line: Line, world: World): Reading {
  const session = startSession(line, target(line, world), world);
  const { readFile, connect } = session;
  const client: Client = { dialect: "mysql", cwd: line.cwd, variables: new Map(), readFile, connect };
  const delimiter = last(line, "--delimiter");
  const read = (script: string) => changesIn(delimiter ? script.replaceAll(delimiter, ";") : script, client);
  const executed = values(line, "-e --execute");
  return session.reading([
    ...values(line, "--init-command --init-command-add").flatMap(read),
    // The client joins several of these into one text.
    ...(executed.length > 0 ? read(executed.join(" ")) : session.changesFrom("-", read)),
  ]);
}

export const mysql: Table = {
  names: ["mysql", "mariadb"],
  agentOnly: true,
  options: {
    valued: `-h --host -P --port -D --database -e --execute -u --user -S --socket --protocol --login-path --defaults-file
      --defaults-extra-file --defaults-group-suffix --dns-srv-name --init-command --init-command-add --delimiter
      --default-character-set --default-auth --connect-timeout --bind-address --max-allowed-packet --prompt --tee
      --plugin-dir --ssl-mode --ssl-ca --ssl-capath --ssl-cert --ssl-key --ssl-cipher --tls-version --select-limit`,
    attached: "-p --password -# --pager",
    switches: "--html",
    complete: true,
    abbreviations: true,
    help: "-? -I -V --version --print-defaults",
  },
  secrets: [{ options: "-p --password --password1 --password2 --password3" }],
  read: readMysql,
  patterns: [
    { ...DB_DELETE, examples: ["mysql -h db.acme.test shop -e 'drop table leads'"] },
    { ...DB_WRITE, examples: ["mysql -h db.acme.test shop -e 'update leads set done = 1 where id = 7'"] },
  ],
  passes: ["mysql -h db.acme.test -p shop -e 'show tables'"],
};
