import { expect, test } from "bun:test";
import type { Syntax } from "../../src/recognise/tables/format";
import { type Dialect, readLine, readOptions } from "../../src/recognise/tables/line";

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

test.each<[string, Dialect, string, string]>([
  ["--F web --no-push -r publish", { valued: "-F", loose: true }, "F=web push=false r=true", "publish"],
  ["-I= git =", { valued: "-I", keepsEquals: true }, "I==", "git ="],
  ["+o vi -c ls -l", { valued: "-o", optionStart: /^[-+]/, endAt: 0 }, "o=vi c=true", "ls -l"],
  ["-f --stop -n", { end: "--stop" }, "f=true", "-n"],
  ["-ab false up", { unlisted: (_, next) => (next === "false" ? "valued" : undefined) }, "a=true b=false", "up"],
  ["-sdk macosx git push", { valued: "-sdk", endAt: 0 }, "sdk=macosx", "git push"],
])("%s is read by a tool's own dialect", (text, dialect, options, words) => {
  const line = readOptions(text.split(" "), dialect);
  expect([line.options.map((option) => option.join("=")).join(" "), line.words.join(" ")]).toEqual([options, words]);
});
