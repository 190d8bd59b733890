import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { definitions } from "../../scripts/prelude";
import { entryOf, type Line, line, TABLE_BYTES, TEXT_BYTES } from "../../src/os/prelude-table";
import { isHarmlessBuiltIn, isInert, usualCommands } from "../../src/recognise/tools/git/commands";
import { parseInvocation } from "../../src/recognise/tools/git/invocation";
import { compiled, HAS_CC } from "../support/fast-lane";
import { Sandbox } from "../support/sandbox";

const SAMPLES = { seed: Number(process.env.PRELUDE_SEED ?? 1), numRuns: Number(process.env.PRELUDE_RUNS ?? 1500) };
const SANITIZED = [...definitions(), "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
const PROGRAMS = {
  prelude: compiled("sanitized-prelude.c", SANITIZED),
  launcher: compiled("sanitized-prelude.c", [...SANITIZED, "-DAS_LAUNCHER"]),
};
const gitEntry = (lines: Line[]) => entryOf("git", lines);

type Bytes = string | Uint8Array;
const ANSWER = [line.setting("GIT_EXEC_PATH=/gated"), line.program("/real/git")];
const USUAL = {
  argv: ["git", "status"] as Bytes[],
  env: ["PATH=/nowhere"] as Bytes[],
  binary: "/home/bin/tollgate" as Bytes,
  table: gitEntry(ANSWER) as Bytes,
};

/** What the program does in each case. */
function lookUpWith(program: string, cases: Partial<typeof USUAL>[]) {
  const number = (value: number) => new Uint8Array(new Uint32Array([value]).buffer);
  const text = (value: Bytes) => [number(Buffer.byteLength(value)), Buffer.from(value)];
  const texts = (values: Bytes[]) => [number(values.length), ...values.flatMap(text)];
  const input = cases
    .map((each) => ({ ...USUAL, ...each }))
    .flatMap(({ argv, env, binary, table }) => [...texts(argv), ...texts(env), ...text(binary), ...text(table)]);
  const { stdout, stderr } = Bun.spawnSync([program], {
    stdin: Buffer.concat(input),
    env: { ASAN_OPTIONS: "detect_leaks=0" },
  });
  expect(stderr.toString()).toBe("");
  const results = stdout.toString().split("\0").slice(0, -1);
  expect(results).toHaveLength(cases.length);
  return results;
}

describe.skipIf(!HAS_CC).each(Object.keys(PROGRAMS))("the %s under AddressSanitizer (needs Linux and cc)", (form) => {
  const lookUp = (cases: Partial<typeof USUAL>[]) => lookUpWith(PROGRAMS[form](), cases);

  test("it passes only words that the grammar reads as no push, with the exec path that they need", () => {
    const word = fc.oneof(
      fc.constantFrom(...usualCommands()),
      fc.constantFrom(
        ..."-C -c -p -P --git-dir --git-dir=push --work-tree= --namespace --no-pager --version".split(" "),
      ),
      fc.constantFrom("push", "status", "add", "", "-", "--", "=", "-Cx", "--exec-path=x", "--shallow-file", "--help"),
      fc.string({ unit: "binary" }).map((text) => text.replaceAll("\0", "")),
      fc.constantFrom("statu", "statuss", "status=", "STATUS", "status ", "s".repeat(5000), "st", "ST", "s", "st="),
    );
    const lines = fc.sample(fc.array(word, { maxLength: 5 }), SAMPLES);
    const table = gitEntry([line.alias("st"), ...ANSWER]);
    const results = lookUp(lines.map((words) => ({ table, argv: ["git", ...words] })));
    const wrong = lines.filter((words, index) => {
      const command = parseInvocation(words)?.command;
      if (results[index] === "engine") return false;
      if (command === undefined || isInert(command)) return results[index] !== "/real/git";
      return !(isHarmlessBuiltIn(command) || command === "st") || results[index] !== "/real/git GIT_EXEC_PATH=/gated";
    });
    expect(wrong).toEqual([]);
    expect(new Set(results).size).toBe(3);
  });

  test("an alias counts only in the entry that lists it", () => {
    const stale = gitEntry([line.alias("old"), line.variable("HOME"), ...ANSWER]);
    const table = stale + gitEntry(ANSWER) + gitEntry([line.alias("st"), ...ANSWER]);
    const results = lookUp(["st", "old", ""].map((word) => ({ table, argv: ["git", word] })));
    expect(results).toEqual(["/real/git GIT_EXEC_PATH=/gated", "engine", "engine"]);
  });

  test("another tool passes with any words, unless an ancestor has a file", () => {
    const box = new Sandbox();
    box.write("others/4194304", "");
    box.write(`parent/${process.pid}`, "");
    box.write(`grandparent/${process.ppid}`, "");
    const tableFor = (directory: string) =>
      entryOf("ssh", [line.noAncestorIn(`${box.root}/${directory}`), line.note(), line.program("/real/ssh")]);
    const cases = ["missing", "others", "parent", "grandparent", "a".repeat(5000)].map((directory) => ({
      table: tableFor(directory),
      argv: ["/bin/ssh", "push", "--help"],
    }));
    expect(lookUp(cases)).toEqual(["/real/ssh", "/real/ssh", "engine", "engine", "engine"]);
  });

  test("an entry answers only for the tool that it was written for", () => {
    const names = [
      "",
      "/",
      "gi",
      "gitk",
      "git/",
      "GIT",
      "git-push",
      "gh",
      "tollgate",
      "/git/sh",
      "/".repeat(9000),
      "g".repeat(255),
      "g".repeat(9000),
    ];
    const results = lookUp([{ argv: [] }, ...names.map((name) => ({ argv: [name, "status"] }))]);
    expect(new Set(results)).toEqual(new Set(["engine"]));
  });

  test("odd variables and paths at every limit", () => {
    const table = gitEntry([{ letter: "V", subject: "UNSET" }, line.nextOnPath(undefined), ...ANSWER]);
    const paths = (sizes: number[]) => sizes.map((size) => ({ table, env: [`PATH=/${"a".repeat(size - 1)}`] }));
    const passing = [
      ...paths([1, 4091, 4095, 4096]),
      { table, env: ["", "=", "PATH", "PATHS=x", "UNSET", Buffer.from([255, 61, 254]), `PATH=${":".repeat(9000)}`] },
      { env: ["PATH=", ...Array(50_000).fill("A=b")], argv: ["git", ...Array(50_000).fill("-p"), "log"] },
      ...[1, 4095, ...(form === "prelude" ? [4096, 9000] : [])].flatMap((size) =>
        ["/", "a"].map((letter) => ({ binary: letter.repeat(size) })),
      ),
    ];
    expect(new Set(lookUp(passing))).toEqual(new Set(["/real/git"]));
    const doubtful = [
      ...paths([4097, TEXT_BYTES, 100_000]),
      ...[[], ["PATH=/a", "PATH=/a"], ["PATH=/a", "UNSET="]].map((env) => ({ table, env })),
      { binary: "" },
    ];
    expect(new Set(lookUp(doubtful))).toEqual(new Set(["engine"]));
  });

  test("a table with any byte changed, lost or cut off gives no answer", () => {
    const config = new Sandbox().write("config", "{}");
    const table = Buffer.from(
      gitEntry([line.untouched(config), line.content(config), line.file("/nowhere"), ...ANSWER]),
    );
    const damaged = [...table.subarray(0, -1).keys()].flatMap((at) => [
      table.subarray(0, at),
      Buffer.concat([table.subarray(0, at), table.subarray(at + 1)]),
      ...[0, 255, table[at] ^ 1]
        .filter((byte) => byte !== table[at])
        .map((byte) => Uint8Array.from(table).fill(byte, at, at + 1)),
    ]);
    const [whole, ...others] = lookUp([table, ...damaged].map((each) => ({ table: each })));
    expect([whole, new Set(others)]).toEqual(["/real/git", new Set(["engine"])]);
  });

  test("a hostile table, even with true digests, does not hide the entry behind it", () => {
    const box = new Sandbox();
    const subject = fc.oneof(
      fc.constantFrom("", "PATH", "/", "/dev/zero", "/dev/null", box.write("large", "x".repeat(3 * TEXT_BYTES))),
      fc.nat(5000).map((size) => "/".repeat(size)),
    );
    const lines = fc.array(fc.record({ letter: fc.constantFrom(..."VPSCTERAN?"), subject }), { maxLength: 3 });
    const junk = fc.oneof(lines.map(gitEntry), fc.uint8Array({ maxLength: 200 }));
    const tables = fc
      .sample(junk, SAMPLES)
      .map((each) => Buffer.concat([Buffer.from(each), Buffer.from(`\0${USUAL.table}`)]));
    expect(new Set(lookUp(tables.map((table) => ({ table }))))).toEqual(new Set(["/real/git"]));
    const full = [0, 1, 255].map((byte) => ({ table: Buffer.alloc(2 * TABLE_BYTES, byte) }));
    expect(new Set(lookUp(full))).toEqual(new Set(["engine"]));
  });
});
