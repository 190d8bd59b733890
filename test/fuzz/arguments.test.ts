import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { commandText } from "../../src/ask/question";
import { Fault } from "../../src/os/errors";
import { knownPatterns } from "../../src/policy/patterns";
import { applyRules } from "../../src/policy/rules";
import { maskArguments } from "../../src/recognise/mask";
import { findOperations } from "../../src/recognise/operations";
import { realWorld } from "../../src/recognise/real-world";
import { recordsOf } from "../../src/recognise/record";
import { splitWords } from "../../src/recognise/tools/words";
import type { World } from "../../src/recognise/vocabulary";
import { damaged, EXAMPLES, fuzz, oddText, orFault, sometimesRepeated, spliced } from "../support/fuzz";
import { Project } from "../support/project";
import { REAL_GIT } from "../support/sandbox";

const PATTERNS = knownPatterns([]).map(({ id }) => id);
const RULES = [{ pattern: "*", action: "deny", remote: "*/acme/*", branch: "release/*", trusted: true }];
const linesOf = (name: string) =>
  readFileSync(`${import.meta.dir}/../cases/${name}`, "utf8")
    .trim()
    .split("\n");
const CASES = ["git.jsonl", "tools.jsonl"].flatMap(linesOf).map((line) => JSON.parse(line));
const COMMANDS: string[][] = [
  ...EXAMPLES,
  ...CASES.map(({ tool, args }) => [tool, ...args]),
  ...linesOf("everyday.txt").map(splitWords),
];

/** A known command with words of the same tool's other commands, and odd ones, thrown in. */
function commandsLike(known: string[][]) {
  const byTool = [...Map.groupBy(known, ([tool]) => tool)].map(([tool, commands]) => {
    const word = fc.constantFrom("ship", ...commands.flatMap(([, ...args]) => args));
    const odd = sometimesRepeated(oddText);
    const joined = fc
      .tuple(word, fc.constantFrom("", "=", ":", "/"), fc.oneof(word, odd))
      .map((parts) => parts.join(""));
    const inserts = fc.array(fc.oneof(word, word, odd, joined), { maxLength: 3 });
    const lines = fc.constantFrom(...commands).chain(([, ...args]) => spliced(args, inserts));
    return { arbitrary: lines.map((args) => [tool, ...args]), weight: commands.length };
  });
  return fc.oneof(...byTool);
}

function shop() {
  const box = new Project().withRepository();
  const world = realWorld(() => REAL_GIT);
  const read = ([tool, ...args]: string[], changed?: Partial<World>) => {
    const call = { tool, args, cwd: box.work, env: { ...box.env, GIT_ALLOW_PROTOCOL: "file" } };
    const operations = orFault(() => findOperations(call, { ...world, ...changed }, () => []).operations);
    for (const operation of operations ?? []) {
      orFault(() => [recordsOf([operation]), operation.describe?.(world, false)]);
      orFault(() =>
        applyRules(operation, { directories: [box.work], insideAgent: true, rules: RULES, defaultAction: "prompt" }),
      );
    }
    return operations?.map(({ pattern }) => pattern);
  };
  return { box, world, read };
}

// Reading a push starts the real git several times.
for (const [tools, runs] of [["git", 100] as const, ["the other tools", 1000] as const]) {
  fuzz(`any arguments of ${tools} are read, judged, masked and shown`, runs, () => {
    const { read } = shop();
    const check = ([tool, ...args]: string[]) => {
      for (const pattern of read([tool, ...args]) ?? []) expect(PATTERNS).toContain(pattern);
      expect(commandText({ binary: tool, args: maskArguments(tool, args) })).not.toMatch(/\p{Cc}/u);
    };
    return [commandsLike(COMMANDS.filter(([tool]) => (tool === "git") === (tools === "git"))), check];
  });
}

/** Either the gate refuses, or all that was found is found again. A push may also be taken for a worse one. */
function expectNoMilder(before: string[] | undefined, after: string[] | undefined) {
  const asBad = (pattern: string) => (other: string) => other.startsWith(pattern) || other === "git-push-force";
  const lost = after && before?.filter((pattern) => !after.some(asBad(pattern)));
  expect(lost ?? []).toEqual([]);
}

fuzz("a look-up that fails makes no command milder", 60, () => {
  const { box, world, read } = shop();
  box.git("config", "alias.up", "push --force");
  box.git("config", "remote.mirror.url", box.remote);
  box.git("config", "remote.mirror.push", "+refs/heads/*:refs/heads/*");
  const pushes = [["git", "up"], ["git", "push", "mirror"], ...EXAMPLES.filter(([tool]) => tool === "git")];
  const commands = fc.oneof(fc.constantFrom(...pushes), fc.constantFrom(...EXAMPLES));
  const check = ([command, failing]: [string[], number[]]) => {
    let count = 0;
    const fails = () => failing.includes(count++);
    const broken: Partial<World> = {
      git: (...question) => (fails() ? undefined : world.git(...question)),
      readFile(path) {
        if (fails()) throw new Fault(`${path} cannot be read`);
        return world.readFile(path);
      },
    };
    expectNoMilder(read(command), read(command, broken));
  };
  return [fc.tuple(commands, fc.array(fc.nat(5), { minLength: 1 })), check];
});

fuzz("a damaged package.json hides no publish", 300, () => {
  const { box, read } = shop();
  const manifest = box.read("work/package.json");
  const publishes = EXAMPLES.filter((words) => /^(npm|pnpm|yarn|bun) .*publish$/.test(words.join(" ")));
  const check = ([command, content]: [string[], Buffer]) => {
    box.write("work/package.json", manifest);
    const before = read(command);
    expect(before).not.toBeEmpty();
    box.write("work/package.json", content);
    expectNoMilder(before, read(command));
    read([command[0], "run", "ship"]);
  };
  return [fc.tuple(fc.constantFrom(...publishes), damaged(manifest)), check];
});
