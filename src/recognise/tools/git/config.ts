import type { GitContext } from "../../vocabulary";
import { cut } from "../words";
import { type Context, workingDirectory } from "./invocation";

/** Keys and values in the order that git reads them. Section and name are in lower case, a subsection as written. */
export type Config = readonly (readonly [key: string, value: string])[];

const FATAL = 128;
const USAGE = 129;

export function placeOf({ invocation, call }: Context): GitContext {
  // GIT_CONFIG redirects `git config` and no other command, and a look-up has no place in the user's trace.
  const env = Object.fromEntries(Object.entries(call.env).filter(([name]) => !/^GIT_(CONFIG$|TRACE)/.test(name)));
  return { cwd: call.cwd, env, options: invocation.options.flatMap(({ words }) => words) };
}

/** Runs the real git with the command's own global options. */
export function askGit(context: Context, args: readonly string[]) {
  const place = placeOf(context);
  return context.world.git([...place.options, ...args], place);
}

/** The lines that git prints, or undefined if it fails. */
export function gitLines(context: Context, args: readonly string[]): string[] | undefined {
  const answer = askGit(context, args);
  return answer?.status === 0 ? answer.stdout.split("\n").filter(Boolean) : undefined;
}

/** Undefined if it cannot be known. */
export function readConfig(context: Context): Config | undefined {
  const answer = askGit(context, ["config", "--list", "-z"]);
  if (answer?.status === 0) {
    const entries = answer.stdout.split("\0").map((entry) => cut(entry, "\n"));
    return entries.map(([key, value = "true"]) => [key, value]);
  }
  // With a mistyped global option or `-C` directory, the command itself ends before it reads any config.
  const { invocation, call, world } = context;
  if (invocation.options.length === 0) return undefined;
  const nowhere = answer?.status === FATAL && world.list(workingDirectory(invocation, call)).length === 0;
  return nowhere || answer?.status === USAGE ? [] : undefined;
}

/** git's own commands and every `git-foo` on PATH. */
export function installedCommands(context: Context): string[] | undefined {
  return gitLines(context, ["--list-cmds=builtins,main,others"]);
}

export function values(config: Config, key: string): string[] {
  return config.filter(([name]) => name === key).map(([, value]) => value);
}

export function value(config: Config, key: string): string | undefined {
  return values(config, key).at(-1);
}

export function isEnabled(config: Config, key: string): boolean {
  return !/^(false|no|off|0*)$/i.test(value(config, key) ?? "");
}
