/** Tells reads from writes by the verbs that most tools share, so that a command which is added next year asks. */
import { among, names } from "../tools/options";
import type { Line, Reads, Token } from "./format";
import { anyIsOn, certainlyIs, isSpelled } from "./match";

export type Access = "read" | "write" | "delete";

/** These read whatever follows them, also as the first part of a word such as `describe-instances`. */
const READ_VERBS = "list ls get show describe view inspect search find lookup help cat";
/** These read too, but they also name groups of commands, so `logs delete` is a deletion. */
const READ_NOUNS = `status logs log info version versions history events diff tail top watch wait whoami stats explain
  validate lint completion completions docs`;
/** The names of MCP tools use these too. */
export const DELETE_VERBS = `delete del destroy remove rm rmdir drop purge prune terminate wipe erase truncate reset
  flush clear uninstall deregister unregister teardown`;
/** Any unknown verb writes too. These are listed so that an operand after them is not taken for the verb. */
const WRITE_VERBS = `add create new put post set unset update edit patch modify write apply deploy redeploy publish push
  upload import install upgrade sync copy cp move mv rename run exec execute invoke call send trigger start stop restart
  reboot kill cancel pause resume suspend scale resize enable disable attach detach grant revoke rotate restore rollback
  promote migrate merge approve close submit replace ssh`;
/** No tool gives these a value, so the word after one of them is not in doubt. */
export const USUAL_SWITCHES = "--verbose --debug --quiet --yes --force --all --no-color --dry-run";

function isListed(word: string, list = ""): boolean {
  return list !== "" && names(list).some((spelling) => isSpelled(word, spelling));
}

/** What a single word says, if anything. */
function accessOf(word: string, reads: Reads): Access | "read, or a group" | undefined {
  if (isListed(word, reads.nouns)) return undefined;
  if (isListed(word, reads.deleteVerbs)) return "delete";
  if (isListed(word, reads.writeVerbs)) return "write";
  if (isListed(word, reads.verbs)) return "read";
  const parts = word.split(/[-_]|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());
  // `get-or-create` and `find-and-replace` do more than read.
  if (among(parts[0], READ_VERBS)) return among(parts[1], "and or") ? "write" : "read";
  if (among(word, READ_NOUNS)) return "read, or a group";
  if (parts.some((part) => among(part, `${DELETE_VERBS} rb`))) return "delete";
  return among(parts[0], WRITE_VERBS) || among(parts.at(-1), WRITE_VERBS) ? "write" : undefined;
}

/** The position of the last word before the command's options. An operand such as a path is no verb. */
function lastWordOfCommand({ tokens }: Line): number {
  const fromCommand = tokens.slice(tokens.findIndex(({ kind }) => kind === "word"));
  const end = fromCommand.findIndex(({ kind, text }) => kind !== "word" || !/^[a-z][\w-]*$/.test(text));
  return Math.max(end < 0 ? fromCommand.length : end, 1) - 1;
}

/** The words in which to look for the verb. The first word may hold a whole command, as in `pg:backups:delete`. */
function candidates(line: Line, { verbAt, verbFrom = 0 }: Reads): Pick<Token, "text" | "doubtful">[] {
  const words = line.tokens.filter(({ kind, late }) => kind === "word" && !late);
  const start = verbAt === "last" ? lastWordOfCommand(line) : (verbAt ?? verbFrom);
  // A word in doubt before the verb's position leaves that position open.
  const isPlaced = !words.slice(0, start + 1).some(({ doubtful }) => doubtful);
  const placed = words.slice(start, verbAt === undefined ? undefined : start + 1);
  const first = words.find(({ doubtful }) => !doubtful);
  return (isPlaced ? placed : words).flatMap((word) =>
    word === first && /^[\w-]+(:[\w-]+)+$/.test(word.text) ? word.text.split(":").map((text) => ({ text })) : word,
  );
}

export function accessOfLine(line: Line, reads: Reads = {}): Access {
  if (reads.commands && certainlyIs(line, reads.commands)) return "read";
  if (line.words.length === 0 && anyIsOn(line, "--version -version -V")) return "read";
  const words = candidates(line, reads);
  const hasCertainWord = words.some(({ doubtful }) => !doubtful);
  let mayRead = false;
  let hasUnknownVerb = false;
  for (const { text, doubtful } of words) {
    const access = accessOf(text, reads);
    if (access === "write" || access === "delete") return access;
    // In `sql instances failover search-db`, the last word is a name.
    if (reads.groups && access === undefined && !doubtful)
      hasUnknownVerb ||= !isListed(text, `${reads.groups} ${reads.nouns ?? ""}`);
    // In `--output list`, the word is no verb.
    if (access === undefined || (doubtful && hasCertainWord)) continue;
    mayRead = true;
    if (access === "read" && !doubtful) break;
  }
  return mayRead && !hasUnknownVerb ? "read" : "write";
}
