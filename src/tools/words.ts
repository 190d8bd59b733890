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
