/** Decides whether a Redis command changes anything. A command that is not listed here does. */
import { among } from "../tools/options";
import { splitWords } from "../tools/words";
import type { Change } from "./statement";

const READS = `get mget strlen getrange substr lcs getbit bitcount bitpos exists type ttl pttl expiretime pexpiretime keys
  scan randomkey dump dbsize hget hmget hgetall hkeys hvals hlen hexists hscan hstrlen hrandfield httl hpttl lrange lindex
  llen lpos smembers sismember smismember scard srandmember sscan sinter sintercard sunion sdiff zrange zrangebyscore
  zrangebylex zrevrange zrevrangebyscore zrevrangebylex zscore zmscore zrank zrevrank zcard zcount zlexcount zscan
  zrandmember zinter zintercard zunion zdiff xrange xrevrange xlen xread xinfo xpending pfcount geopos geodist geohash
  geosearch sort_ro eval_ro evalsha_ro fcall_ro bitfield_ro georadius_ro georadiusbymember_ro object info ping echo time
  lastsave role monitor subscribe psubscribe ssubscribe pubsub command select auth hello quit exit help multi exec discard
  watch unwatch readonly json.get json.mget json.type json.objkeys json.objlen json.arrlen json.strlen ft.search
  ft.aggregate ft.info ft.explain ft._list ts.get ts.mget ts.range ts.revrange ts.mrange ts.info bf.exists bf.info`;

/** The commands of which only some subcommands read. */
const READING_SUBCOMMANDS = new Map([
  ["acl", "cat getuser list users whoami"],
  ["client", "getname id info list"],
  ["cluster", "countkeysinslot getkeysinslot info keyslot links myid nodes replicas shards slaves slots"],
  ["config", "get"],
  ["function", "list stats"],
  ["latency", "doctor graph histogram history latest"],
  ["memory", "doctor malloc-stats stats usage"],
  ["module", "list"],
  ["script", "exists"],
  ["sentinel", "get-master-addr-by-name master masters replicas sentinels slaves"],
  ["slowlog", "get len"],
]);

const DELETES = `del unlink getdel hdel hgetdel lrem ltrim srem zrem zremrangebyscore zremrangebyrank zremrangebylex xdel
  xtrim json.del json.forget json.clear ft.dropindex ts.del`;

export function changesInCommand(words: readonly string[]): Change[] {
  const [command = "", ...rest] = words.map((word) => word.toLowerCase());
  const text = words.join(" ");
  const isRead =
    among(command, READS) ||
    (among(rest[0], READING_SUBCOMMANDS.get(command) ?? "help") && READING_SUBCOMMANDS.has(command)) ||
    (command === "sort" && !rest.includes("store"));
  if (isRead) return [];
  if (among(command, "flushall flushdb")) return [{ text, deletes: true, destroys: "deletes every key" }];
  return [{ text, deletes: among(command, DELETES) }];
}

/** One command on each line, as redis-cli reads them from standard input. */
export function changesInLines(text: string): Change[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim());
  return lines.flatMap((line) => changesInCommand(splitWords(line) ?? [line]));
}
