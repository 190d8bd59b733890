import type { Call, Script } from "../../vocabulary";
import { splitWords } from "../words";
import { correctionOf, correctsTypos } from "./autocorrect";
import { isBuiltIn, isDeprecated, isPushing } from "./commands";
import { type Config, installedCommands, readConfig } from "./config";
import { configParameters } from "./hooked";
import { type Context, type Invocation, lastOption, parseInvocation, workingDirectory } from "./invocation";

interface Expansion {
  /** Where the aliases lead. */
  invocation: Invocation;
  /** The aliases on the way. */
  names: readonly string[];
  /** The text of the shell alias at the end, if it is one. */
  shell?: string;
  /** The first word is one that git may take for a typo. */
  corrected: boolean;
}

/**
 * Follows corrections and aliases until git would run something or give up. Without `installed`, only the commands
 * that every git has are taken to exist. Undefined if a look-up fails.
 */
export function expand(context: Context, start: Config, installed?: readonly string[]): Expansion | undefined {
  const exists = (name: string) =>
    isBuiltIn(name) || isPushing(name) || (installed?.includes(name) && !isDeprecated(name));
  let { invocation } = context;
  let config: Config | undefined = start;

  const corrected =
    !exists(invocation.command) && aliasText(invocation.command, start) === undefined && correctsTypos(start);
  if (corrected) {
    if (!installed) {
      const commands = installedCommands(context);
      return commands && expand(context, start, commands);
    }
    const command = correctionOf(context, installed);
    if (command === undefined) return undefined;
    invocation = { ...invocation, command };
  }

  const names: string[] = [];
  while (!exists(invocation.command) && !names.includes(invocation.command)) {
    const text = aliasText(invocation.command, config);
    if (text === undefined) break;
    names.push(invocation.command);
    if (text.startsWith("!")) return { invocation, names, corrected, shell: text.slice(1) };
    const inner = parseInvocation(splitWords(text) ?? []);
    if (!inner) break;
    invocation = {
      options: [...invocation.options, ...inner.options],
      command: inner.command,
      args: [...inner.args, ...invocation.args],
    };
    if (inner.options.some((option) => /^(alias|include)/i.test(option.value ?? ""))) {
      config = readConfig({ ...context, invocation });
      if (!config) return undefined;
    }
  }
  return { invocation, names, corrected };
}

/** `alias.<name>`, or in newer git `alias.<name>.command`. */
function aliasText(name: string, config: Config): string | undefined {
  const plain = [`alias.${name}`.toLowerCase(), `alias..${name}`.toLowerCase()];
  return config.findLast(([key]) => key === `alias.${name}.command` || plain.includes(key.toLowerCase()))?.[1];
}

/** A shell alias as git starts it: its global options travel in the environment. */
export function shellScript(text: string, invocation: Invocation, call: Call): Script {
  const settings = configParameters(invocation, call);
  const carried = Object.entries({
    GIT_CONFIG_PARAMETERS: [call.env.GIT_CONFIG_PARAMETERS, ...settings].filter(Boolean).join(" "),
    GIT_DIR: lastOption(invocation, "--git-dir"),
    GIT_WORK_TREE: lastOption(invocation, "--work-tree"),
  });
  return {
    line: invocation.args.length > 0 ? `${text} "$@"` : text,
    args: invocation.args,
    cwd: workingDirectory(invocation, call),
    env: { ...call.env, ...Object.fromEntries(carried.filter(([, setting]) => setting)) },
  };
}
