import { expect, test } from "bun:test";
import { splitWords } from "../../../src/recognise/tools/words";

test.each([
  ["", []],
  [" push \t-f\r\n", ["push", "-f"]],
  [`pu"sh" 'a b' ""`, ["push", "a b", ""]],
  [String.raw`a\ b "c\"d" 'e\f' "it's"`, ["a b", 'c"d', "e\\f", "it's"]],
  ["$1 * #", ["$1", "*", "#"]],
])("%j is split into %j", (text, words) => {
  expect(splitWords(text)).toEqual(words);
});

test.each(["push 'a", 'push "a', "push \\"])("%j is unfinished and has no words", (text) => {
  expect(splitWords(text)).toBeUndefined();
});
