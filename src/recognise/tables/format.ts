/**
 * The format in which every tool is described. "Add a tool" in docs/architecture.md walks through it.
 *
 * A list of options is one string, as in `"-n --namespace"`. So is a list of commands, with commas between them:
 *
 *     "deploy, secrets set|unset, db reset --linked|--remote, ec2 describe-*, config $"
 *
 * A command is the first words of a call, and the options that must be there as well. `a|b` stands for either, `*` for
 * any text within a word, and a final `$` says that no further word follows.
 */
import type { Call, Harm, Operation, Pattern, Reading, Target, World } from "../vocabulary";

/** A call with its options read. `last`, `values` and `isOn` in tools/options.ts look an option up in it. */
export interface Line extends Call {
  /** In order and without dashes. A switch has the value `true`. */
  options: [name: string, value: string][];
  /** What is neither an option nor known to be the value of one, including `rest`. */
  words: string[];
  /** The words after the command that has matched. Before any has, they are all the words. */
  operands: string[];
  /** What follows `--` or the end of the options, as it was typed. */
  rest: readonly string[];
  tokens: readonly Token[];
}

/** An option, the value of one, or a word. */
export interface Token {
  kind: "option" | "value" | "word";
  /** An option's name with its dashes, or else the whole argument. */
  text: string;
  /** Which argument it stands in. */
  index: number;
  /** An option's value, where it is certain to have one. */
  value?: string;
  /** Where in its argument a value starts, as in `--token=value`. */
  offset?: number;
  /** It follows an option that the table does not know, so it may be that option's value. */
  doubtful?: boolean;
  /** A letter of `-abc`, where the table does not know whether that is three options or one. */
  guessed?: boolean;
  /** It belongs to `rest`. */
  late?: boolean;
}

/** Code that a table points to. It should be a named function. */
export type Code<Result> = (line: Line, world: World) => Result;

/** How a tool reads its options. An option that is not listed may or may not take a value, and both are tried. */
export interface Syntax {
  /**
   * `getopt`, the default, reads `-abc` as three letters and `-ofile` as a letter with its value. `go` reads `-name` and
   * `--name` as the same option, which the table spells with one dash. `argparse` is like `getopt`, but never takes an
   * argument that starts with a dash for the value of an unlisted option.
   */
  style?: "getopt" | "go" | "argparse";
  /** Options that take a value, attached or as the next argument. */
  valued?: string;
  /** Further options that take a value, by the commands in which they do: `{ "pr create|edit": "-t --title" }`. */
  valuedIn?: Readonly<Record<string, string>>;
  /** Options that take the next argument unless that is an option. */
  optional?: string;
  /** Options whose value can only be attached, as in mysql's `-pSECRET`. */
  attached?: string;
  /** Options that take every argument up to the next option. */
  lists?: string;
  /** Options that take no value. */
  switches?: string;
  /** Every option that takes a value is listed, so any other is a switch. */
  complete?: boolean;
  /** The start of a long option stands for it, unless another listed option starts the same way. */
  abbreviations?: boolean;
  /** The options end at this word, counting from 0. For `ssh host ls -l` it is 1. */
  endAt?: number;
  /** Options that only print help, beyond `--help` and an `-h` right after the command. */
  help?: string;
}

/** What must be hidden beyond what src/secrets finds in any command, such as `--token VALUE` and `NAME=value`. */
export interface Secrets {
  /** Options whose value is a secret. */
  options?: string;
  /** Options whose value is `NAME=secret` or `NAME:secret`. The name stays visible. */
  settings?: string;
  /** Commands whose further words are secrets, as in `"env:set *"`. */
  after?: string;
  /** Commands whose further words are `NAME=secret`. */
  settingsAfter?: string;
  /** Words among those that are known to be harmless. */
  except?: string;
  /** The commands for which all this holds. By default it holds for every command. */
  only?: string;
}

/** One place where a tool looks for a setting. */
export type Source =
  | { option: string }
  | { variable: string }
  /** The word at this position, counting from 0. */
  | { word: number }
  /**
   * A JSON, TOML or YAML file, by its ending. A relative name is looked for in the directory and those above it, and
   * `~/` is the home. `key` is a path with dots.
   */
  | { file: string; key: string }
  /** The tool's default, which makes the target implicit. */
  | { default: string }
  | Code<string | undefined>;

/** Each list is in the tool's own order of precedence. */
interface TargetSources {
  name: readonly Source[];
  /** Where the tool can be pointed at another server. The target is local if that server is. */
  address?: readonly Source[];
  /** What the question shows beside the name, by its label: `{ region: [{ option: "--region" }] }`. */
  details?: Readonly<Record<string, readonly Source[]>>;
}

export interface Sent {
  /** Options whose value is a text. */
  texts?: string;
  /** Options whose value names a file. */
  files?: string;
  /** The operands name files, from this one on. It counts from 0. */
  filesFrom?: number;
  /** Without any file it reads standard input, as it does for the file `-`. */
  readsInput?: boolean;
}

export interface Command {
  /** A list of commands, or the words of a single one. The empty string fits every call. */
  match: string | readonly string[];
  /** Options that make it harmless, such as `--dry-run`. */
  unless?: string | readonly string[];
  /** Says that this call is harmless after all. */
  except?: Code<boolean>;
  /** The words may follow other operands, as in `make clean release`. */
  anywhere?: boolean;
  /** What it destroys, as in `deletes a namespace and everything in it`. That makes it ask whatever was remembered. */
  destroys?: string;
  /** The same, where it depends on more than the command. */
  harms?: Code<readonly Harm[]>;
  /** What it posts for others to read. A credential in there is harm. */
  sends?: Sent;
  /** Patterns that it runs on its own behalf, which its approval therefore covers. */
  includes?: readonly string[];
  /** Further fields of the operation, such as its `subject`, or another `target` than the table's. */
  details?: Code<Partial<Operation>>;
}

export interface TablePattern extends Pattern {
  /** The commands that get this pattern. A string is short for `{ match: string }`. */
  commands?: readonly (string | Command)[];
  /** The tools of GitHub's MCP servers that do the same. */
  mcp?: string;
  /** It covers every command that is neither a read nor listed under any pattern. */
  writes?: boolean;
  /** It covers those of such commands whose verb is a usual one for deleting. */
  deletes?: boolean;
}

/** For a table with a `writes` pattern: what is a read, beyond the usual verbs in verbs.ts. */
export interface Reads {
  /** Commands that change nothing outside this machine, as in `"login, config set, apps $"`. */
  commands?: string;
  /** Further verbs that read. `*` stands for any text. */
  verbs?: string;
  /** Further verbs that delete. */
  deleteVerbs?: string;
  /** Further verbs that write, and those that only look like a read, such as `get-or-create`. */
  writeVerbs?: string;
  /** Groups of commands whose name looks like a verb, as in gcloud's `compute os-config patch-jobs list`. */
  nouns?: string;
  /** All the other groups, where they are known. Any other word before a read verb is then taken for a new verb. */
  groups?: string;
  /**
   * The position of the verb, counting from 0, or `last` for the last word before the command's options. By default it
   * is the first word that is a known verb.
   */
  verbAt?: number | "last";
  /** The words before this position are never the verb, as `run` is not in `gcloud run services list`. */
  verbFrom?: number;
}

/** What a call comes to once its aliases are expanded, such as the `calls` or `scripts` that they stand for. */
export interface Resolved extends Reading {
  /** The arguments as the table spells them. Without these, the table's commands are not looked at. */
  args?: readonly string[];
}

export interface Table {
  /** The names of the program. */
  names: readonly string[];
  /** It gets a shim, and its patterns are on, only once the preset or a rule names one of them. */
  optional?: boolean;
  /** As `optional`, and it is asked about only inside an agent. Every new tool says so. */
  agentOnly?: boolean;
  /** A shim would be in its way, so it is seen only by the hook and in package scripts. */
  withoutShim?: boolean;
  /** For a tool with aliases or abbreviated commands. */
  resolve?: Code<Resolved>;
  options?: Syntax;
  secrets?: readonly Secrets[];
  /** Where the directory that it acts on comes from, if that is not the working directory. */
  directory?: readonly Source[];
  target?: TargetSources | Code<Target>;
  /** Says in words what a listed command does, for the first line of the question. */
  action?(command: Line): string | undefined;
  /** Options that make any of its commands harmless. */
  unless?: string;
  /** The most severe comes first. A call gets one operation for each pattern that it fits. */
  patterns: readonly TablePattern[];
  reads?: Reads;
  /** Commands that need code to be read, as in `{ api: readApi }`. Their operations come before the others. */
  readers?: Readonly<Record<string, Code<Reading>>>;
  /** The same for every call, where the whole tool needs code. */
  read?: Code<Reading>;
  /** Command lines that must get no pattern. A test checks them. */
  passes?: readonly string[];
}
