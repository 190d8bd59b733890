/**
 * Reads options for the code that takes a line one word at a time, because each word decides how the rest is read: the
 * package managers, tool managers, wrappers and git. A table's line is read whole by tables/line.ts, which also keeps
 * track of the words that an unknown option leaves in doubt.
 */
import { among, type Parsed } from "./options";
import { cut } from "./words";

interface ScanRules {
  /** Whether an option with nothing attached takes the next argument. */
  takesNext(name: string, next: string | undefined, isLong: boolean): boolean;
  /** Whether the rest of a cluster is this letter's value. By default, if it would take the next argument. */
  takesRest?(letter: string): boolean;
  /** What joins any letter to a value and is no part of it, as in `-w=web`. */
  joiner?: RegExp;
  /** How an option starts, if not only with a dash and one more character. */
  start?: RegExp;
  /** A word that ends the options as `--` does. */
  end?: string;
}

type Typed = [name: string, value: string | undefined, isLong: boolean];

/** Splits arguments into up to `limit` words and the options around them, as they were typed. */
export function scanOptions(args: readonly string[], rules: ScanRules, limit = Infinity): Parsed<Typed> {
  const { takesNext, takesRest = (letter) => takesNext(letter, undefined, false), joiner, start = /^-./s } = rules;
  const options: Typed[] = [];
  const words: string[] = [];
  let index = 0;
  let ended = false;

  function add(name: string, attached: string | undefined, isLong: boolean): void {
    const value = attached ?? (takesNext(name, args[index], isLong) ? (args[index++] ?? "") : undefined);
    options.push([name, value, isLong]);
  }

  while (index < args.length && words.length < limit) {
    const arg = args[index++] as string;
    if (ended || !start.test(arg)) words.push(arg);
    else if (arg === "--" || arg === rules.end) ended = true;
    else if (arg.startsWith("--")) add(...cut(arg.slice(2), "="), true);
    else {
      let at = 1;
      for (; at < arg.length - 1 && !joiner?.test(arg.slice(at + 1)) && !takesRest(arg.charAt(at)); at++) {
        options.push([arg.charAt(at), undefined, false]);
      }
      add(arg.charAt(at), at < arg.length - 1 ? arg.slice(at + 1).replace(joiner ?? "", "") : undefined, false);
    }
  }
  return { options, words, rest: args.slice(index) };
}

/**
 * Reads options as pnpm, Yarn, Bun and cargo do. `valued` lists the options that take the next argument, or, with a
 * `?` after the name, take it unless it is an option. Every other option is a switch, unless `takes` says so.
 */
export function readOptions(
  args: readonly string[],
  valued: string,
  limit?: number,
  takes?: (name: string, next: string) => boolean,
): Parsed {
  const takesRest = (name: string): boolean => among(name, valued) || among(`${name}?`, valued);
  const takesNext = (name: string, next = "-"): boolean =>
    among(name, valued) || (!next.startsWith("-") && (takesRest(name) || takes?.(name, next) === true));
  const line = scanOptions(args, { takesNext, takesRest, joiner: /^=/ }, limit);
  const options: Parsed["options"] = line.options.map(([name, value]) =>
    value === undefined && name.startsWith("no-") ? [name.slice(3), "false"] : [name, value ?? "true"],
  );
  return { ...line, options };
}

/**
 * Reads up to the command. An option that neither list knows may take a value, so if that would uncover one of
 * `commands` further on, both readings are given.
 */
export function readCommand(args: readonly string[], valued: string, switches: string, commands: string): Parsed[] {
  const plain = readOptions(args, valued, 1);
  const greedy = readOptions(args, valued, 1, (name, next) => !among(name, switches) && !among(next, commands));
  return greedy.rest.length < plain.rest.length && among(greedy.words[0], commands) ? [plain, greedy] : [plain];
}

/** Gives `inner` together with the options that came before it. */
export function after(outer: Pick<Parsed, "options">, inner: Parsed): Parsed {
  return { ...inner, options: [...outer.options, ...inner.options] };
}
