import type { Call, Script } from "../../vocabulary";
import { splitWords } from "../words";
import { correct } from "./autocorrect";
import { isBuiltIn, isDeprecated, isPushing, usualCommands } from "./commands";
import { type Config, readConfig } from "./config";
import { configParameters } from "./hooked";
import { type Context, type Invocation, lastOption, parseInvocation, workingDirectory } from "./invocation";

interface Expansion {
  /** Where the aliases lead. */
  invocation: Invocation;
  /** The aliases on the way. */
  names: readonly string[];
  /** The text of the shell alias at the end, if it is one. */
  shell?: string;
  /** The first step was git's correction of a typo. */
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

  const known = exists(invocation.command) || aliasText(invocation.command, start) !== undefined;
  const candidates = [...(installed ?? usualCommands()), ...start.flatMap(([key]) => aliasName(key) ?? [])];
  const correction = known ? undefined : correct(invocation.command, candidates, start);
  if (correction) invocation = { ...invocation, command: correction };

  const names: string[] = [];
  const corrected = correction !== undefined;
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
function aliasName(key: string): string | undefined {
  return /^alias\.\.?(.+?)(\.command)?$/.exec(key)?.[1];
}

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
