/** With `help.autocorrect`, git runs the command that it takes a typo for. Only git itself knows which one that is. */
import { type Config, isEnabled, placeOf, value } from "./config";
import type { Context } from "./invocation";

/** `prompt` counts too, because git's question does not say what would be pushed. */
export function correctsTypos(config: Config): boolean {
  return isEnabled(config, "help.autocorrect") && !/^(never|show)$/.test(value(config, "help.autocorrect") ?? "");
}

/**
 * The command that git would run in place of the typed one, which must be no alias. That is the typed one itself if git
 * would not correct it, and undefined if it cannot be told. `installed` are the commands that git has.
 */
export function correctionOf(context: Context, installed: readonly string[]): string | undefined {
  const typed = context.invocation.command;
  // git must not be given a word that it could run: one in another case, on a disk that ignores case, or a path.
  const existing = installed.includes(typed)
    ? typed
    : installed.find((name) => name.toLowerCase() === typed.toLowerCase());
  if (existing !== undefined || typed.includes("/")) return existing;

  const { options, cwd, env } = placeOf(context);
  const answer = context.world.git([...options, "-c", "help.autocorrect=0", typed], { cwd, env, wantsErrors: true });
  if (!answer) return undefined;
  // git lists its best guesses, each behind a tab, and would run one only if it is alone.
  const guesses = answer.stderr?.match(/(?<=^\t).+/gm) ?? [];
  return guesses.length === 1 ? guesses[0] : typed;
}
