/** What reading a shell line gives. */
import type { Call, Env } from "../vocabulary";

/** One program that a line may start, with its wrappers taken off. */
export interface ShellCommand {
  /** A bare name or a path. */
  program: string;
  args: readonly string[];
  /** Where the shell is, or where it last was if `cwdUnknown` is set. */
  cwd: string;
  cwdUnknown?: boolean;
  env: Env;
  /** The command was picked out of text that is not valid shell, or that is `tooLarge` to read. */
  guessed?: boolean;
  tooLarge?: boolean;
}

/** This invisible character stands before the source text of whatever only a run could tell, and travels with the value. */
const MARK = "\u2063";

export function unknown(source: string): string {
  return MARK + source;
}

export function isUnknown(text: string): boolean {
  return text.includes(MARK);
}

export function isWhollyUnknown(word: string): boolean {
  return word.startsWith(MARK);
}

export function asWritten(text: string): string {
  return text.replaceAll(MARK, "");
}

/** The call as it stands, and without the words that may turn out to be nothing: `git $OPTIONS push`. */
export function withoutUnknownWords(call: Call): Call[] {
  const args = call.args.filter((arg) => !isWhollyUnknown(arg));
  return args.length === call.args.length ? [call] : [call, { ...call, args }];
}

/** An entry of PATH that stands for what the start-up files of this login shell make of the entries after it. */
export function loginPath(shell: string): string {
  return unknown(`login ${shell}`);
}

/** Notes the files of variables that a command is started with, in the variable by which dotenv itself is told of them. */
export function withEnvFiles(env: Env, files: readonly string[]): Env {
  return files.length > 0 ? { ...env, DOTENV_CONFIG_PATH: files.join(",") } : env;
}

/** Gives `env` with `front` first on its PATH. By default that is a directory which only a run could name. */
export function withPathFront(env: Env, front: string = unknown("")): Env {
  return { ...env, PATH: `${front}:${env.PATH ?? ""}` };
}
