/** Where the syntax does not say which word is a program, the names of the tools that tollgate knows must. */
import { programName } from "../../os/paths";
import { shortText } from "../../os/quick-files";
import { watchFiles } from "../../state/home";
import { hasTable, tableFor } from "../tools/all-tools";
import { interpretedTool, interpreters } from "../tools/interpreters";
import { among } from "../tools/options";
import type { Shell } from "./builtins";
import { isUnknown, type ShellCommand } from "./command";
import { locate } from "./program-lookup";
import { isWrapper, type Started } from "./wrappers";

const MAX_WORDS = 30;
const MAX_VALUE = 200;
const MAX_STARTS = 8;
const CONFIG_BYTES = 1_000_000;

/** To these a command among their arguments is text, a file's name, or something to run on another machine. */
const STARTS_NOTHING = `: [ ack ag apropos apt apt-get awk basename brew chmod chown cmp cp curl diff dirname docker du
  egrep false fgrep file grep head help info jq kubectl less ln logger ls man mkdir more mosh mv pgrep pip pkill podman
  readlink realpath rg rm rmdir say sed ssh stat strings tail tar tee test tldr tollgate touch true wc whatis whereis zip`;

let listed: Set<string> | undefined;

/** Errs towards yes: any quoted word of a watchlist counts. */
export function isTool(name: string): boolean {
  // The name of an MCP tool has a table, but is no program.
  if (name.startsWith("mcp__")) return false;
  if (hasTable(name) || /^(git-|tollgate)/.test(name)) return true;
  listed ??= new Set(watchFiles().flatMap((file) => shortText(file, CONFIG_BYTES)?.split('"') ?? []));
  return name !== "" && listed.has(name);
}

/** The commands that a program which no table lists may start: `gtimeout 60 /usr/bin/git push`. */
export function maybeStarted(command: ShellCommand): Started[] {
  const { args } = command;
  const name = programName(command.program);
  // A table with code of its own says itself what its tool starts.
  const table = tableFor(name);
  const isOtherScript = table === interpreters && !interpretedTool({ ...command, tool: name });
  if ((table?.read && !isOtherScript) || table?.resolve || among(name, STARTS_NOTHING)) return [];

  function isStart(word: string, index: number): boolean {
    const isSetApart = args[index - 1] === "--";
    if (word.startsWith("-") || (index === args.length - 1 && !isSetApart)) return false;
    const tool = programName(word);
    if (!isTool(tool) && !isWrapper(tool)) return false;
    if (word.includes("/")) return isUnknown(word) || !!command.cwdUnknown || !!locate({ ...command, program: word });
    // A release tool needs no subcommand, so a mere mention of it would count as a release.
    return isSetApart || tableFor(tool)?.patterns.length !== 0;
  }

  const started: Started[] = [];
  for (const [index, word] of args.entries()) {
    if (started.length === MAX_STARTS) break;
    if (/^(PATH|TOLLGATE\w*)=/.test(word)) started.push({ words: ["env", ...args.slice(index)] });
    else if (isStart(word, index)) started.push({ words: args.slice(index) });
  }
  return started;
}

/** For text that is not valid shell or is past the budget: every mention of a tool, with the words after it. */
export function guess(text: string, { cwd, cwdUnknown, variables: env, args }: Shell): ShellCommand[] {
  const values = new Map([["@", args.join(" ")], ...args.slice(0, 9).map((arg, at) => [`${at + 1}`, arg] as const)]);
  const found = new Map<string, ShellCommand>();
  for (const piece of text.split(/[;&|()`\n]/)) {
    const filled = piece.replace(/\$\{?(\w+|@)\}?/g, (source, name: string) => {
      const value = values.get(name) ?? (Object.hasOwn(env, name) ? env[name] : undefined);
      return value?.slice(0, MAX_VALUE) ?? source;
    });
    const plain = filled.replace(/["'\\]/g, "");
    const [, name, value = ""] = /^\s*(?:export )?(\w+)=(.*)/.exec(plain) ?? [];
    if (name) values.set(name, value);
    const words = plain.match(/\S+/g) ?? [];
    for (const [index, program] of words.entries()) {
      if (!isTool(programName(program))) continue;
      const rest = words.slice(index + 1, index + MAX_WORDS);
      found.set(`${program} ${rest.join(" ")}`, { program, args: rest, cwd, cwdUnknown, env, guessed: true });
    }
  }
  return [...found.values()];
}
