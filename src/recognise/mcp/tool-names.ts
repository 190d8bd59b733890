/** What the name of an MCP tool says that it does. The hook loads this for every MCP call, so it needs no library. */

import { wordsOf } from "../../secrets/names";
import { DELETE_VERBS } from "../tables/verbs";
import { among } from "../tools/options";

/** `depends` is a name such as `execute_sql` or `manage_issue`, which leaves it to the arguments. */
export type Access = "read" | "depends" | "write" | "delete";

const READS = `get list ls read show describe view inspect search find lookup fetch retrieve count check preview explain
  validate verify analyze analyse compare download browse`;
/** These are reads too, unless a verb that certainly writes stands before them, as in `update_status`. */
const READ_NOUNS = "status log logs history info details docs documentation help report stats";
const DELETES = `${DELETE_VERBS} trash flushall flushdb hdel srem zrem lrem xdel`;
const WRITES = `create add new put set unset save write update upsert insert append edit patch modify replace rename move
  copy duplicate apply send reply publish unpublish submit cancel void finalize pay approve reject close reopen assign
  unassign enable disable activate deactivate pause resume suspend start stop restart reboot kill scale resize install
  upgrade grant revoke rotate restore promote provision attach detach unlink unarchive rebase redeploy rerun retry
  complete mark dismiss acknowledge respond invite hset lpush rpush lpop rpop sadd zadd xadd`;
/** These name things as well as acts, so a word that reads may follow them, as in `merge_request_list`. */
const WRITES_OR_NOUNS = `post comment deploy merge push commit upload import sync transition trigger refund charge transfer
  purchase buy schedule share forward archive migrate rollback rollout fork link`;
const GENERAL = "execute exec run call invoke manage perform";

function accessOfWord(word: string): Access | undefined {
  if (among(word, READS)) return "read";
  if (among(word, DELETES)) return "delete";
  if (among(word, WRITES) || among(word, WRITES_OR_NOUNS)) return "write";
  return among(word, GENERAL) ? "depends" : undefined;
}

function accessOfWords(words: readonly string[]): Access | undefined {
  const at = words.findIndex(accessOfWord);
  const [verb = "", rest] = [words[at], words.slice(at + 1)];
  const access = accessOfWord(verb);
  // `resolve-library-id` only looks something up.
  if (access === undefined)
    return /\bresolve (\w+ )?(issue|incident|alert|thread|comment)/.test(words.join(" ")) ? "write" : undefined;
  if (access === "delete") return access;
  if (access === "read") {
    // `find_and_replace` and `get_or_create_user` do more than read.
    const joined = rest.findIndex((word) => among(word, "and or then"));
    const second = joined < 0 ? undefined : accessOfWord(rest[joined + 1] ?? "");
    return second === "write" || second === "delete" ? second : "read";
  }
  const next = accessOfWords(rest);
  if (among(verb, WRITES)) return next === "delete" ? next : access;
  // `post` may be HTTP's method, as in `post-database-query`, while `post_status` writes what the noun names.
  const endsInRead = among(rest.at(-1), verb === "post" ? "query" : READ_NOUNS);
  if (next === "depends") return access;
  return next ?? (endsInRead ? "read" : access);
}

/** Undefined if the name has no verb that is known. Only the start of a name that no agent would allow is looked at. */
export function accessOfName(name: string): Access | undefined {
  return accessOfWords(wordsOf(name.slice(0, 200)));
}

/** What a tool of this name destroys, if it is one of the things that cannot be made again. */
export function destroyedBy(name: string): string | undefined {
  const words = wordsOf(name);
  const has = (list: string): string | undefined => words.find((word) => among(word, list));
  if (accessOfName(name) !== "delete") return undefined;
  if (has("flushall flushdb")) return "deletes every key";
  if (has("reset")) return has("database db branch") && "resets a database";
  const whole = has("drop truncate") ? has("database db schema table collection") : undefined;
  const thing =
    whole ??
    words
      .slice(-2)
      .find(
        (word, at, last) =>
          among(word, "database namespace volume") && (at === last.length - 1 || among(last[1], "delete destroy")),
      );
  return thing && `deletes a whole ${thing === "db" ? "database" : thing}`;
}
