/** Each of these once took time by the square of its length, which at this length is past any test's limit. */
import { expect, test } from "bun:test";
import { decode } from "../../src/ask/panel/keys";
import { hasWords } from "../../src/os/command-line";
import { remoteIdentity } from "../../src/policy/remote";

const LENGTH = 500_000;

test("a key's sequence with endless digits is one key that types nothing", () => {
  const bytes = `\x1b[${"2".repeat(LENGTH)}~`;
  expect(decode(bytes)).toEqual({ inputs: [{ kind: "key", bytes, text: "" }], rest: "" });
});

test("a remote's address full of @ is a path, unless it has a host", () => {
  const signs = "@".repeat(LENGTH);
  expect(remoteIdentity(signs)).toBe(signs);
  expect(remoteIdentity(`${signs}h:acme/shop.git`)).toBe("h/acme/shop");
  expect(remoteIdentity("C:/shop")).toBe("C:/shop");
});

test("an argument full of spaces is found in a command line", () => {
  const word = `${" ".repeat(LENGTH)}x`;
  expect(hasWords(`git commit ${word}`, ["commit", word], true)).toBe(true);
});
