/** Decides whether a script for mongosh changes anything. It is a read only if all that it calls is known to be one. */
import { among } from "../tools/options";
import type { Change } from "./statement";

const READS = `find findOne aggregate count countDocuments estimatedDocumentCount distinct explain stats dataSize storageSize
  totalSize totalIndexSize latencyStats isCapped getIndexes getIndexKeys getIndices getSearchIndexes getShardDistribution
  getCollection getCollectionNames getCollectionInfos getSiblingDB getDB getDBs getDBNames getMongo getName getUser
  getUsers getRole getRoles getProfilingStatus getReplicationInfo getLogComponents printCollectionStats
  printReplicationInfo printSecondaryReplicationInfo printShardingStatus serverStatus serverBuildInfo hostInfo version
  hello isMaster currentOp listCommands status conf config watch help use show auth limit skip sort project projection
  hint collation batchSize maxTimeMS readPref setReadPref allowDiskUse pretty toArray hasNext next tryNext itcount size
  close print printjson printjsononeline tojson quit exit sleep log error table stringify parse`;

const JAVASCRIPT = `if for while switch catch function return typeof await of in forEach map filter reduce some every flat
  flatMap slice concat join push pop includes indexOf keys values entries has get set toString toISOString toFixed
  toLowerCase toUpperCase toHexString getTime getTimestamp getDate setDate setHours now padStart padEnd repeat split trim
  substring startsWith endsWith match test replace round floor ceil min max abs isArray parseInt parseFloat Date ISODate
  ObjectId UUID BinData Timestamp RegExp Number NumberInt NumberLong NumberDecimal Long Decimal128 String Boolean Set Map`;

const READING_COMMANDS = `ping hello isMaster buildInfo serverStatus dbStats collStats connectionStatus hostInfo currentOp
  top listDatabases listCollections listIndexes usersInfo rolesInfo getParameter getLog replSetGetStatus find count
  distinct`;

const STRING = /"(?:[^"\\\n]|\\.){0,5000}"|'(?:[^'\\\n]|\\.){0,5000}'/g;
/** Names that are looked for in strings too, since `db.orders["drop"]` is a method as well. */
const DESTROYS = /\b(?:drop|dropDatabase)\b["'\]]*\s*[(:]/;
const EMPTY_FILTER = /\.(deleteMany|remove|updateMany)\s*\(\s*(?:\{\s*\}\s*)?[,)]/;
const DELETES = /\.(?:delete\w*|remove\w*|drop\w*|findOneAndDelete)\b/;
const WRITES =
  /\$(?:out|merge)\b|\.(?:(?:insert|update|replace|delete)(?:One|Many)|insert|update|remove|drop|bulkWrite)\s*[(),;]/;

/** The first thing that the script calls and that is not known to be harmless. */
function unknownCall(script: string): string | undefined {
  const commands = /\b(?:run|admin)Command\s*\(\s*\{?\s*["']?(\w*)/g;
  const code = script
    .replace(commands, (call, name) => (among(name, READING_COMMANDS) ? call.replace(/^\w+/, "find") : call))
    .replace(STRING, '""');
  const own = new Set([...code.matchAll(/\bfunction\s+(\w+)/g)].map(([, name]) => name));
  // A call of something that has no name, such as `db[name]()`, could be any method.
  const calls = [...code.matchAll(/((?<![\w$])[\w$]+|[\])])\s{0,100}(?:\?\.)?\(/g)].map(([, name = ""]) => name);
  return calls.find((name) => !among(name, READS) && !among(name, JAVASCRIPT) && !own.has(name));
}

export function changesInMongoScript(script: string): Change[] {
  const text = script.trim();
  if (DESTROYS.test(script)) return [{ text, deletes: true, destroys: "removes it, with all that it holds" }];
  const method = EMPTY_FILTER.exec(script)?.[1];
  const deletes = DELETES.test(script);
  if (method)
    return [
      {
        text,
        deletes,
        destroys: `has no filter, so it ${method === "updateMany" ? "updates" : "deletes"} every document`,
      },
    ];
  if (WRITES.test(script)) return [{ text, deletes }];
  const name = unknownCall(script);
  if (name === undefined) return [];
  return [
    {
      text,
      deletes,
      doubt: `it calls ${/^[\])]$/.test(name) ? "a method that has no name" : `${name}()`}, which may write`,
    },
  ];
}
