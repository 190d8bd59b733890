/** Looks options up in a line that has been read, and words in the lists that tables keep as strings. */

export interface Parsed {
  /** In order and without dashes. A switch has the value `true`, or `false` after `--no-`. */
  options: [name: string, value: string][];
  words: string[];
  /** The arguments that have not been read as options. */
  rest: readonly string[];
}

const lists = new Map<string, Set<string>>();

/** Splits a list that is kept as one string, so that it costs nothing until its tool is read. */
export function names(list: string): string[] {
  return list.trim().split(/\s+/);
}

export function among(word: string | undefined, list: string): boolean {
  return word !== undefined && lists.getOrInsertComputed(list, () => new Set(names(list))).has(word);
}

/** Gives every value of one option. `option` lists its names, with or without their dashes. */
export function values({ options }: Pick<Parsed, "options">, option: string): string[] {
  const bare = option.replace(/(?<!\S)--?/g, "");
  return options.filter(([name]) => among(name, bare)).map(([, value]) => value);
}

export function last(parsed: Pick<Parsed, "options">, option: string): string | undefined {
  return values(parsed, option).at(-1);
}

export function isOn(parsed: Pick<Parsed, "options">, option: string): boolean {
  return last(parsed, option) === "true";
}
