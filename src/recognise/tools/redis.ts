/** Checked against redis-cli 8. Valkey's client takes the same options. */
import { resolve } from "node:path";
import { firstOf, parseUrl, targetOf } from "../databases/connection";
import { changesInCommand, changesInLines } from "../databases/redis-commands";
import { DB_DELETE, DB_WRITE, startSession } from "../databases/session";
import { unknown } from "../shell/command";
import type { Line, Table } from "../tables/format";
import type { Reading, World } from "../vocabulary";
import { among, last } from "./options";

/** With one of these it measures or downloads, and takes no command. */
const READING_MODES = `--scan --stat --bigkeys --memkeys --keystats --hotkeys --latency --latency-history --latency-dist
  --intrinsic-latency --rdb --functions-rdb --replica --slave`;

function readRedis(line: Line, world: World): Reading {
  if (last(line, READING_MODES) !== undefined) return {};
  const socket = last(line, "-s");
  const cluster = last(line, "--cluster");
  const node = cluster === undefined ? undefined : parseUrl(`redis://${line.words[0] ?? ""}`);
  const url = last(line, "-u");
  // An address that cannot be read, such as `$(…)`, must not be taken for this machine.
  const named = url === undefined ? undefined : (parseUrl(url) ?? { database: unknown("") });
  const connection = firstOf({ host: socket && resolve(line.cwd, socket) }, node, named, {
    host: last(line, "-h"),
    port: last(line, "-p"),
    database: last(line, "-n"),
  });
  const database = connection.database === "0" ? undefined : connection.database;
  const session = startSession(line, targetOf({ ...connection, database }, "redis", line.cwd, world), world);

  if (cluster === "call") return session.reading(changesInCommand(line.words.slice(1)));
  if (cluster !== undefined)
    return session.reading(among(cluster, "check info help backup") ? [] : [{ text: `--cluster ${cluster}` }]);
  const doubt = (text: string, why: string) => session.reading([{ text, doubt: why }]);
  if (last(line, "--eval")) return doubt(`--eval ${last(line, "--eval")}`, "a Lua script may run any command");
  if (last(line, "--lru-test")) return doubt("--lru-test", "it fills the server with test keys");
  if (line.words.length > 0 && !last(line, "--pipe")) return session.reading(changesInCommand(line.words));
  return session.reading(session.changesFrom("-", changesInLines));
}

export const redis: Table = {
  names: ["redis-cli", "valkey-cli"],
  agentOnly: true,
  options: {
    valued: `-h -p -t -s -a -u -r -i -n -d -D -X --user --pass --name --sni --cacert --cacertdir --cert --key --tls-ciphers
      --tls-ciphersuites --eval --cluster --pattern --quoted-pattern --count --cursor --top --rdb --functions-rdb
      --lru-test --pipe-timeout --memkeys-samples --keystats-samples --intrinsic-latency --show-pushes`,
    complete: true,
    endAt: 0,
    help: "-v --version",
  },
  secrets: [{ options: "-a --pass" }, { after: "auth|AUTH, config|CONFIG set|SET *, acl|ACL setuser|SETUSER *" }],
  read: readRedis,
  patterns: [
    { ...DB_DELETE, examples: ["redis-cli -h cache.acme.test FLUSHALL"] },
    { ...DB_WRITE, examples: ["redis-cli -u redis://cache.acme.test SET banner on"] },
  ],
  passes: ["redis-cli -h cache.acme.test GET session:7", "redis-cli -h cache.acme.test --scan --pattern 'a*'"],
};
