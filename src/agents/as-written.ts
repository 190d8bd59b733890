/** The hook expands variables to understand a line. Their values may be secret, so it shows and logs their names. */
import { asWritten, isWhollyUnknown, unknown } from "../recognise/shell/command";
import type { Env } from "../recognise/vocabulary";

const BETWEEN_WORDS = "\0";
/** A shorter value counts only between punctuation, since `1` or `in` may be part of a word by chance. */
const DISTINCTIVE_LENGTH = 6;

export function variablesMentionedIn(line: string): Set<string> {
  return new Set(line.matchAll(/\$\{?([A-Za-z_]\w*)/g).map(([, name = ""]) => name));
}

export function isVariableName(word: string): boolean {
  return isWhollyUnknown(word) && /^\$\w+$/.test(asWritten(word));
}

function replaceValue(text: string, value: string, name: string): string {
  return text.replaceAll(value, (_, offset: number) => {
    const [before, after] = [text.charAt(offset - 1), text.charAt(offset + value.length)];
    if (value.length < DISTINCTIVE_LENGTH && /[A-Za-z\d]/.test(before + after)) return value;
    return unknown(/\w/.test(after) ? `\${${name}}` : `$${name}`);
  });
}

/** Gives `words` with `$NAME` in the place of the value of each of these variables. */
export function withVariableNames(
  words: readonly string[],
  names: ReadonlySet<string>,
  environments: readonly Env[],
): string[] {
  const longestFirst = environments
    .flatMap((env) => Object.entries(env))
    .flatMap(([name, value]) => (names.has(name) && value?.trim() ? [{ name, value: value.trim() }] : []))
    .sort((a, b) => b.value.length - a.value.length);
  let text = words.join(BETWEEN_WORDS);
  for (const { name, value } of longestFirst) {
    // The shell may have split the value into several words.
    for (const form of new Set([value, value.replace(/\s+/g, BETWEEN_WORDS)])) text = replaceValue(text, form, name);
  }
  return words.length > 0 ? text.split(BETWEEN_WORDS) : [];
}
