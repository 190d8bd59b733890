import { expect, test } from "bun:test";
import type { Syntax } from "../../src/recognise/tables/format";
import { readLine } from "../../src/recognise/tables/line";

const CURL = { valued: "-X --request -d --data --data-raw", complete: true, abbreviations: true };

test.each<[string, Syntax, string, string]>([
  ["-sSXPUT url --data=a -d b", CURL, "s=true S=true X=PUT data=a d=b", "url"],
  ["--req PUT --data -x url", CURL, "request=PUT data=-x", "url"],
  ["-p 22 host -t ls -p 1", { valued: "-p", complete: true, endAt: 1 }, "p=22 t=true", "host ls -p 1"],
  ["-pword -p shop", { attached: "-p" }, "p=word p=true", "shop"],
  ["--var a:1 b:2 --yes up", { lists: "--var", switches: "--yes" }, "var=a:1 var=b:2 yes=true", "up"],
  ["apply --var a=1 -lock=false", { style: "go", valued: "-var" }, "var=a=1 lock=false", "apply"],
  ["-n=web run -- -n 1", { valued: "-n" }, "n=web", "run -n 1"],
  // The `n` at the end of an unknown option is not `-n`, and so does not take the command for its value.
  ["-ojson delete", { valued: "-n" }, "ojson=true", "delete"],
])("%s is read by its syntax", (text, syntax, options, words) => {
  const line = readLine({ tool: "x", args: text.split(" "), cwd: "/", env: {} }, syntax);
  expect([line.options.map((option) => option.join("=")).join(" "), line.words.join(" ")]).toEqual([options, words]);
});
