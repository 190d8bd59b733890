/** Matches a call against entries for tools whose options tollgate does not know. A call that may match counts as one that does. */
import type { Call, Operation } from "../vocabulary";

export interface WatchEntry {
  id: string;
  tool: string;
  /** A glob over MCP tools. Such an entry fits no command. */
  mcp?: string;
  /**
   * The subcommand's words, in order. One that starts with `-` is a flag that must be present, anywhere. `rm|delete`
   * stands for either.
   */
  command: readonly string[];
  /** Flags or words that make the command harmless. */
  unless?: readonly string[];
  includes?: readonly string[];
  /** The words may follow other operands, as in `make clean release`. The default for well-known task runners. */
  anywhere?: boolean;
  /** Flags known to take no value. Right after any other flag, an `unless` flag may be its value and does not count. */
  switches?: readonly string[];
  /** For a pack whose command is harmless with some operands. */
  except?: { summary: string; fits(args: readonly string[]): boolean };
  /** For a pack whose id people may have chosen for an entry of their own, which then keeps its meaning. */
  yields?: boolean;
}

/** Entries in short: spaces separate the tools, and commas the commands. */
export type PackRow = [
  id: string,
  tools: string,
  commands: string,
  more?: Pick<WatchEntry, "unless" | "switches" | "except" | "yields">,
];

const TASK_RUNNERS = "make gmake bmake just task rake mage ninja ant mvn gradle sbt invoke fab grunt gulp turbo";
/** A Mac's disk ignores case, so `git LFS` finds git-lfs. */
const COMMANDS_ARE_FILES = ["git", "cargo", "kubectl", "docker"];
const SWITCHED_OFF = /^(|false|f|0|no|n|none|off)$/i;

export function matchWatchlist(call: Call, entries: readonly WatchEntry[]): Operation[] {
  const matches = entries.filter((entry) => entry.tool === call.tool && !entry.mcp && fits(call.args, entry));
  return [...Map.groupBy(matches, (entry) => entry.id)].map(([pattern, all]) => {
    const own = all.filter((entry) => !entry.yields);
    const group = own.length > 0 ? own : all;
    const onlyByPreset = own.length === 0 && entries.some((entry) => entry.id === pattern && !entry.yields);
    // Entries that share an id are alternatives, so an approval covers only what all the matching ones include.
    const includes = group[0]?.includes?.filter((id) => group.every((entry) => entry.includes?.includes(id)));
    return { pattern, directory: call.cwd, ...(includes && { includes }), ...(onlyByPreset && { onlyByPreset }) };
  });
}

function fits(args: readonly string[], entry: WatchEntry): boolean {
  const words = entry.command.filter((word) => !word.startsWith("-"));
  const flags = entry.command.filter((word) => word.startsWith("-"));
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return (
    hasWords(args, words, entry) &&
    flags.every((flag) => spellings(flag).some((each) => hasFlag(args, each))) &&
    !entry.except?.fits(args) &&
    !entry.unless?.some((flag) => isOn(own, flag, entry)) &&
    !asksForHelp(own, words, entry)
  );
}

function spellings(word: string): string[] {
  return [word, ...word.split("|")];
}

/** Follows every reading at once: a word after an option may be its value or the next word of the command. */
function hasWords(args: readonly string[], words: readonly string[], entry: WatchEntry): boolean {
  const anywhere = entry.anywhere ?? TASK_RUNNERS.split(" ").includes(entry.tool);
  const isFile = COMMANDS_ARE_FILES.includes(entry.tool);
  const choices = words.map(spellings);
  let matched = new Set([0]);
  for (const [index, arg] of args.entries()) {
    const skippable = anywhere || /^[-+]/.test(arg) || mayTakeValue(args[index - 1], entry);
    const next = new Set(skippable ? matched : []);
    for (const count of matched) {
      if (count === words.length) return true;
      if (
        choices[count]?.some(
          (word) => word === arg || (count === 0 && isFile && word.toLowerCase() === arg.toLowerCase()),
        )
      )
        next.add(count + 1);
    }
    matched = next;
  }
  return matched.has(words.length);
}

/** `--context=prod` and `-j4` have theirs already. */
function mayTakeValue(arg: string | undefined, entry: WatchEntry): boolean {
  return arg !== undefined && /^(?!-[a-z]\d+$)--?[^-=][^=]*$/i.test(arg) && !entry.switches?.includes(arg);
}

/** `--prod` is also found with any value; `--env=prod` also as two words; `-f` also in a cluster. */
function hasFlag(args: readonly string[], flag: string): boolean {
  return args.some(
    (arg, index) =>
      arg === flag ||
      arg.startsWith(`${flag}=`) ||
      `${arg}=${args[index + 1]}` === flag ||
      (flag.length === 2 && /^-[a-z]+$/i.test(arg) && arg.includes(flag.charAt(1))),
  );
}

/** The flag's last mention decides, and `--dry-run=none` or `--no-dry-run` takes it back. */
function isOn(args: readonly string[], flag: string, entry: WatchEntry): boolean {
  const [name = flag] = flag.split("=");
  const negated = name.replace(/^--/, "--no-");
  const index = args.findLastIndex((arg) => arg === name || arg === negated || arg.startsWith(`${name}=`));
  const last = args[index];
  if (last === undefined || !last.startsWith(name) || mayTakeValue(args[index - 1], entry)) return false;
  const value = last === name ? args[index + 1] : last.slice(name.length + 1);
  return flag === name ? value === undefined || !SWITCHED_OFF.test(value) : flag === `${name}=${value}`;
}

/** Many tools use `-h` for a host or for readable sizes, so it counts only right after the bare command. */
function asksForHelp(args: readonly string[], words: readonly string[], entry: WatchEntry): boolean {
  if (args.length === words.length + 1 && args.at(-1) === "-h") return true;
  if (args.length === 1 && args[0] === "help" && words.length === 0) return true;
  return ["--help", "-help"].some((flag) => isOn(args, flag, entry));
}
