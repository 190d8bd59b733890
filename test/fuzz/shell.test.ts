import { expect, test } from "bun:test";
import fc from "fast-check";
import { shellWord } from "../../src/os/text";
import { operationsOf } from "../../src/recognise/operations";
import { realWorld } from "../../src/recognise/real-world";
import { newSearch } from "../../src/recognise/search";
import { commandsIn } from "../../src/recognise/shell/line";
import { callsOf } from "../../src/recognise/shell/program-lookup";
import { EXAMPLES, fuzz, oddText, orFault, sometimesRepeated } from "../support/fuzz";
import { Project } from "../support/project";

const SYNTAX = String.raw`; ;; & && | || ( ) (( )) { } {a,b} {1..99} [[ ]] $( $(( $x $@ $1 $' $" < << <<< <( > >& ' " \ # ! * ~ =
  x=$x$x x+=( if then else fi for in do done while case esac function f f() EOF eval source cd export unset set shift
  alias trap exec command env -S -i sudo xargs find -exec timeout time nohup sh bash -c echo printf cat`;
const token = fc.oneof(
  { arbitrary: fc.constantFrom(...SYNTAX.split(/\s+/), "`", "${", "${x:-", "\n"), weight: 6 },
  fc.constantFrom(...EXAMPLES).map((words) => words.join(" ")),
  oddText,
);
const piece = fc.tuple(token, fc.constantFrom(" ", " ", "")).map((parts) => parts.join(""));
const rubbish = fc.array(sometimesRepeated(piece), { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));

/** Each gives a line that runs the line which it gets. */
const NESTS: ((line: string) => string)[] = [
  (line) => `( ${line} )`,
  (line) => `{ ${line}; } 2>&1 | cat`,
  (line) => `true && ${line}`,
  (line) => `if true; then ${line}; fi`,
  (line) => `for each in 1; do ${line}; done`,
  (line) => `case a in a) ${line};; esac`,
  (line) => `echo "$( ${line} )"`,
  (line) => `cat <( ${line} )`,
  (line) => `f${line.length}() { ${line}; }; f${line.length}`,
  (line) => `eval ${shellWord(line)}`,
  (line) => `bash -c ${shellWord(line)}`,
  (line) => `env A=1 timeout 9 sh -ec ${shellWord(line)}`,
  (line) => `echo ${shellWord(line)} | sh`,
];

function callsIn(line: string) {
  const calls = () => commandsIn({ line, args: [], cwd: "/", env: { PATH: "/none" } }).flatMap(callsOf);
  return orFault(calls)?.map(({ tool, args }) => [tool, ...args].join(" "));
}

/** Each gives a line that a shell gets past, whatever text it holds. */
const ASIDES: ((text: string) => string)[] = [
  () => "",
  (text) => `# ${text.replaceAll("\n", " ")}`,
  (text) => `echo ${shellWord(text)}`,
  (text) => `cat <<'THE END'\n${text}\nTHE END`,
  (text) => `bash -c ${shellWord(text)}`,
  (text) => `( eval ${shellWord(text)} )`,
];

fuzz("any shell line is read down to its operations", 100, () => {
  const box = new Project();
  const world = realWorld(() => undefined);
  const check = (line: string) => {
    const commands = orFault(() => commandsIn({ line, args: [], cwd: box.work, env: box.env })) ?? [];
    const search = newSearch(world, () => []);
    for (const command of commands) {
      expect(command.program).toBeString();
      orFault(() => operationsOf(command, search));
    }
  };
  return [rubbish, check];
});

// A shell runs each line before it reads the next.
fuzz("a command is found however deep it lies in a shell line, and whatever stands around it", 150, () => {
  const nests = fc.array(fc.nat(NESTS.length - 1), { maxLength: 4 });
  const before = fc.tuple(fc.nat(ASIDES.length - 1), rubbish).map(([aside, text]) => ASIDES[aside](text));
  const check = ([words, chosen, first, last]: [string[], number[], string, string]) => {
    const line = chosen.reduce((inner, nest) => NESTS[nest](inner), words.map(shellWord).join(" "));
    const found = callsIn([first, line, last].join("\n"));
    const command = words.slice(words.findIndex((word) => !/^\w+=/.test(word))).join(" ");
    if (found)
      expect(
        found.some((call) => call.startsWith(command)),
        line,
      ).toBe(true);
  };
  return [fc.tuple(fc.constantFrom(...EXAMPLES), nests, before, rubbish), check];
});

test("a directory of 60,000 levels is read like any other", () => {
  const box = new Project();
  const args = ["--cwd", "/-".repeat(60_000), "publish"];
  const search = newSearch(
    realWorld(() => undefined),
    () => [],
  );
  const operations = operationsOf({ program: "yarn", args, cwd: box.work, env: box.env }, search);
  expect(JSON.stringify(operations)).toContain("publish");
});
