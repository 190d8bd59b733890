import { parseArgs } from "citty";
import { version } from "../../package.json";
import { errorText, Fault } from "../os/errors";
import { exitNow } from "../os/exec";
import { suggestion } from "../policy/suggest";
import { outdatedShims } from "../state/installation";
import { COMMANDS, loadCommand } from "./all-commands";
import { type CliCommand, UsageError } from "./command";
import { printHelp, printOverview } from "./help";
import { out } from "./output";

const HELP = ["--help", "-h"];
/** Commands that check, renew or remove the shims themselves, or whose output no person reads. */
const WITHOUT_SHIM_WARNING = ["install", "uninstall", "run", "hook", "completions", "doctor", "status", "setup"];

/**
 * Separates a command's own words, which citty then parses, from the rest. citty has no strict mode: it accepts an
 * unknown flag (so a mistyped `--dry-run` would do the real thing), a spare operand and a missing value, reads
 * `--yes=no` as yes, and takes flags out of the command line that follows `run` or `exec`.
 */
function separateWords(name: string, { args = {}, rest }: CliCommand, words: readonly string[]): [string[], string[]] {
  const flags = Object.keys(args).filter((key) => args[key]?.type !== "positional");
  const seeHelp = `Run \`tollgate ${name} --help\` to see how it is used.`;
  let operands = Object.keys(args).length - flags.length;
  const own: string[] = [];
  const others: string[] = [];
  for (const queue = [...words]; queue.length > 0; ) {
    const word = queue.shift() ?? "";
    // As in git, a number may follow a short option without a space: `-n5`.
    const [flag = "", ...value] = word.replace(/^(-[a-z])(\d+)$/, "$1=$2").split("=");
    const key = flags.find((each) => flag === `--${each}` || flag === `-${(args[each] as { alias?: string }).alias}`);
    if (HELP.includes(word)) return [HELP, []];
    if (word === "--" && rest) others.push(...queue.splice(0));
    else if (key && args[key]?.type === "boolean") {
      if (word !== flag && rest?.after !== key) throw new UsageError(`${flag} takes no value`, seeHelp);
      own.push(flag);
      others.push(...value);
    } else if (key) {
      const given = value.length > 0 ? value.join("=") : queue.shift();
      if (given === undefined) throw new UsageError(`${flag} needs a value`, seeHelp);
      own.push(`--${key}=${given}`);
    } else if (word.startsWith("-")) {
      const known = flags.map((each) => `--${each}`);
      throw new UsageError(`${name} has no option ${flag}${suggestion(flag, known)}`, seeHelp);
    } else if (operands-- > 0) own.push(word);
    else if (rest) others.push(word, ...(rest.required ? queue.splice(0) : []));
    else throw new UsageError(`${name} does not take "${word}"`, seeHelp);
  }
  const [operand, { required = false } = {}] = Object.entries(args).find(([key]) => !flags.includes(key)) ?? [];
  if (required && operands > 0) throw new UsageError(`${name} needs an argument: <${operand}>`, seeHelp);
  if (rest?.required && others.length === 0) {
    throw new UsageError(`${name} needs a command to work on`, `Usage: tollgate ${name} ${rest.usage}`);
  }
  return [own, others];
}

async function dispatch([name = "--help", ...words]: readonly string[]): Promise<unknown> {
  if (name === "--version" || name === "-v") return out.log(version);
  if (name === "complete") return (await import("./complete")).printOffers(words);
  if (name === "help" && words[0]) return dispatch([words[0], "--help"]);
  if (name === "help" || HELP.includes(name)) return printOverview();
  const command = await loadCommand(name);
  if (!command) {
    const unknown = `unknown ${name.startsWith("-") ? "option" : "command"} ${name}`;
    throw new UsageError(
      unknown + suggestion(name, Object.keys(COMMANDS)),
      "Run `tollgate --help` to see the commands.",
    );
  }
  const [own, rest] = separateWords(name, command, words);
  if (own === HELP) return printHelp(name, command);
  const outdated = command.hidden || WITHOUT_SHIM_WARNING.includes(name) ? undefined : outdatedShims();
  if (outdated) out.warn(outdated);
  return command.run(parseArgs(own, command.args ?? {}), rest);
}

export async function cli(words: readonly string[]): Promise<never> {
  try {
    const code = await dispatch(words);
    return exitNow(typeof code === "number" ? code : 0);
  } catch (error) {
    if (error instanceof Fault) out.error(...error.lines);
    else out.error(errorText(error));
    return exitNow(error instanceof UsageError ? 2 : 1);
  }
}
