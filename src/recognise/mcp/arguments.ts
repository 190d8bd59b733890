/** What the arguments of an MCP call say that it does. The hook loads this for every MCP call, so it needs no library. */
import { isSecretName, wordsOf } from "../../secrets/names";
import { among } from "../tools/options";
import type { McpCall } from "./call";
import { type Access, accessOfName } from "./tool-names";

type Input = McpCall["input"];

/** One text in the arguments, however deep it lies. */
export interface Text {
  /** The keys that lead to it, without the positions in lists. */
  keys: readonly string[];
  text: string;
}

export function textsIn(input: Input): Text[] {
  const texts: Text[] = [];
  const values: { keys: readonly string[]; value: unknown }[] = [{ keys: [], value: input }];
  // This works through a list, and keeps only the last keys, since arguments may be nested deeper than the stack is.
  for (const { keys, value } of values) {
    if (typeof value === "string") texts.push({ keys, text: value });
    else if (value && typeof value === "object") {
      for (const [key, inner] of Object.entries(value))
        values.push({ keys: Array.isArray(value) ? keys : [...keys.slice(-3), key], value: inner });
    }
  }
  return texts;
}

function hasWord(name: string | undefined, list: string): boolean {
  return wordsOf(name ?? "").some((word) => among(word, list));
}

const STARTS_LIKE_SQL =
  /^[\s(]*(--|\/\*|(select|with|show|explain|begin|set|do|call|copy|insert|update|delete|merge|replace|create|alter|drop|truncate|grant|revoke|vacuum|refresh|reindex)\b)/i;

/** A `query` is more often a search in words, so it counts only for a tool that runs queries. */
export function sqlIn(tool: string, input: Input): string[] {
  const searches = hasWord(tool, "search docs documentation");
  const isForSql = !searches && hasWord(tool, "sql migration ddl dml");
  const runsQueries = !searches && hasWord(tool, "query queries execute exec run");
  const isSql = ({ keys, text }: Text): boolean => {
    const key = keys.at(-1);
    if (hasWord(key, "sql ddl") && !hasWord(key, "id name")) return true;
    if (isForSql && among(key, "query queries statement statements")) return true;
    const mayBeSql = among(key, "query queries statement statements operations text command script input q");
    return mayBeSql && (isForSql || runsQueries) && STARTS_LIKE_SQL.test(text);
  };
  return textsIn(input).flatMap((each) => (isSql(each) ? [each.text] : []));
}

/** Some tools do several jobs, and an argument such as `action` or `method` says which. */
function accessOfAction(input: Input): Access | undefined {
  const graphql = typeof input.query === "string" ? input.query : "";
  if (/(^|[\n}])[ \t]{0,100}mutation\b[^{]{0,2000}\{/.test(graphql)) return "write";
  if (/^\s*(query\b[^{]{0,2000})?\{/.test(graphql) && !("method" in input)) return "read";
  const actions = Object.entries(input).flatMap(([key, value]) =>
    typeof value === "string" &&
    /^[\w.:-]+$/.test(value) &&
    (hasWord(key, "action operation op method verb") || key === "command")
      ? (accessOfName(value) ?? [])
      : [],
  );
  return (["delete", "write", "read"] as const).find((access) => actions.includes(access));
}

/** What a call does, apart from any SQL in it. */
export function accessOfCall(tool: string, input: Input): Access | undefined {
  const byName = accessOfName(tool);
  if (byName === "read" || byName === "delete") return byName;
  const byAction = accessOfAction(input);
  if (byName === "write") return byAction === "delete" ? byAction : byName;
  // A query in another language than SQL, such as PromQL or a report's, only reads.
  return byAction ?? (byName === "depends" && hasWord(tool, "query") ? "read" : byName);
}

/** A quick look, which errs towards yes. */
export function mayWrite(tool: string, input: Input): boolean {
  return (accessOfCall(tool, input) ?? "read") !== "read" || sqlIn(tool, input).length > 0;
}

/** Whether a credential belongs under these keys: as the call's own login, or as the secret or variable that it sets. */
export function isPlaceForSecret(tool: string, keys: readonly string[]): boolean {
  const settings = "secret secrets env envs environ variable variables var vars credential credentials password";
  const holdsSettings = (key: string): boolean => isSecretName(key) || hasWord(key, `${settings} headers`);
  const key = keys.at(-1) ?? "";
  if (keys.length > 1 && among(key, "name key")) return false;
  return (
    [key, key.replace(/s$/, "")].some(isSecretName) ||
    keys.slice(0, -1).some(holdsSettings) ||
    (hasWord(tool, settings) && hasWord(key, "value values data text"))
  );
}
