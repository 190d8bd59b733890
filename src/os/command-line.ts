/** Reading the process table's command lines, in which the arguments are joined by spaces and may be escaped. */
import { isPresent } from "./quick-files";

const MAX_SPACES_IN_PATH = 8;

/** What `ps` may show as `?`, `\012` or `M-C`, or leave out. */
const ESCAPED = /[^ -[\]-~]+/;

/** Whether `command` has these words after its first; with `atEnd`, as its last. */
export function hasWords(command: string, words: readonly string[], atEnd: boolean): boolean {
  const line = `${command.trimEnd()} `;
  const pieces = ` ${words.join(" ").replace(/(?<! ) +$/, "")} `.split(ESCAPED);
  const last = (atEnd && pieces.pop()) || "";
  let position = 0;
  for (const piece of pieces) {
    const found = line.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return line.endsWith(last);
}

/** Splits off the path that `words` begin with, which may have spaces in it. */
export function splitPath(words: readonly string[]): [path: string, rest: string[]] {
  const near = /^\.{0,2}\//.test(words[0] ?? "") ? words.slice(0, MAX_SPACES_IN_PATH + 1) : [];
  const next = near.findIndex((word, index) => index > 0 && word.startsWith("/"));
  const paths = near.slice(0, next < 0 ? undefined : next).map((_, index) => near.slice(0, index + 1).join(" "));
  const onDisk = paths.findIndex((path) => isPresent(path) && !isPresent(`${path}/.`));
  // A path that is relative, escaped or gone reaches as far as the slashes go before an option.
  const guessed = paths.findLastIndex((path, index) => near[index]?.includes("/") && !/ -\S/.test(path));
  const length = Math.max(onDisk < 0 ? guessed : onDisk, 0) + 1;
  return [words.slice(0, length).join(" "), words.slice(length)];
}
