import { cut } from "./words";

/** The option syntax that pnpm, Yarn, Bun, cargo and vercel share. */

export interface Parsed {
  /** In order and without dashes. A switch has the value `true`, or `false` after `--no-`. */
  options: [name: string, value: string][];
  words: string[];
  /** What follows the last word that was asked for, unread. */
  rest: readonly string[];
}

/** Splits a list that is kept as one string, so that it costs nothing until its tool is read. */
export function names(list: string): string[] {
  return list.trim().split(/\s+/);
}

export function among(word: string | undefined, list: string): boolean {
  return word !== undefined && names(list).includes(word);
}

/**
 * Reads up to `limit` words and the options around them. `valued` lists the options that take the next argument, or,
 * with a `?` after the name, take it unless it is an option. Every other option is a switch, unless `takes` says so.
 */
export function readOptions(
  args: readonly string[],
  valued: string,
  limit = Infinity,
  takes?: (name: string, next: string) => boolean,
): Parsed {
  const known = new Set(names(valued));
  const options: Parsed["options"] = [];
  const words: string[] = [];
  let index = 0;
  let ended = false;

  function add(name: string, attached: string | undefined): void {
    const next = args[index];
    const optional = next !== undefined && !next.startsWith("-") && (known.has(`${name}?`) || takes?.(name, next));
    if (attached !== undefined) options.push([name, attached]);
    else if (known.has(name) || optional) options.push([name, args[index++] ?? ""]);
    else options.push(name.startsWith("no-") ? [name.slice(3), "false"] : [name, "true"]);
  }

  while (index < args.length && words.length < limit) {
    const arg = args[index++] as string;
    if (ended || arg === "-" || !arg.startsWith("-")) {
      words.push(arg);
    } else if (arg === "--") {
      ended = true;
    } else if (arg.startsWith("--")) {
      add(...cut(arg.slice(2), "="));
    } else {
      let at = 1;
      const isSwitch = (letter: string): boolean => !known.has(letter) && !known.has(`${letter}?`);
      for (; at < arg.length - 1 && arg[at + 1] !== "=" && isSwitch(arg.charAt(at)); at++) {
        options.push([arg.charAt(at), "true"]);
      }
      add(arg.charAt(at), at < arg.length - 1 ? arg.slice(at + 1).replace(/^=/, "") : undefined);
    }
  }
  return { options, words, rest: args.slice(index) };
}

/**
 * Reads up to the command. An option that neither list knows may take a value, so if that would uncover one of
 * `commands` further on, both readings are given.
 */
export function readCommand(args: readonly string[], valued: string, switches: string, commands: string): Parsed[] {
  const known = new Set(names(commands));
  const plain = readOptions(args, valued, 1);
  const greedy = readOptions(args, valued, 1, (name, next) => !among(name, switches) && !known.has(next));
  return greedy.rest.length < plain.rest.length && known.has(greedy.words[0] ?? "") ? [plain, greedy] : [plain];
}

/** Every value of one option, whose spellings `option` lists. */
export function values({ options }: Pick<Parsed, "options">, option: string): string[] {
  const spellings = names(option);
  return options.filter(([name]) => spellings.includes(name)).map(([, value]) => value);
}

export function last(parsed: Pick<Parsed, "options">, option: string): string | undefined {
  return values(parsed, option).at(-1);
}

export function isOn(parsed: Pick<Parsed, "options">, option: string): boolean {
  return last(parsed, option) === "true";
}

/** `inner`, with the options that came before it. */
export function after(outer: Pick<Parsed, "options">, inner: Parsed): Parsed {
  return { ...inner, options: [...outer.options, ...inner.options] };
}
