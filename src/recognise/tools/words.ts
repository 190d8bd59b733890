/**
 * Splits an alias into words: blanks separate, both kinds of quote group, and a backslash outside single quotes keeps
 * the next character. Nothing is expanded. Undefined if a quote is left open or the text ends in a backslash.
 */
export function splitWords(text: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === quote) {
      quote = undefined;
    } else if (character === "\\" && quote !== "'") {
      if (++index === text.length) return undefined;
      word = (word ?? "") + text.charAt(index);
    } else if (quote) {
      word += character;
    } else if (character === "'" || character === '"') {
      quote = character;
      word ??= "";
    } else if (" \t\r\n".includes(character)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      word = (word ?? "") + character;
    }
  }
  if (quote) return undefined;
  return word === undefined ? words : [...words, word];
}

/** The text before and after the first separator. */
export function cut(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** The name that `typed` is, or else the only one that it abbreviates. */
export function complete(typed: string, names: readonly string[]): string | undefined {
  if (names.includes(typed)) return typed;
  const matches = names.filter((name) => name.startsWith(typed));
  return matches.length === 1 ? matches[0] : undefined;
}
