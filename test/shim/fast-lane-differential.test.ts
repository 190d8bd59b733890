/** The fast lane and the engine get the same commands, while the files that they depend on keep changing. */
import { expect, test } from "bun:test";
import { readlinkSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { usualCommands } from "../../src/recognise/tools/git/commands";
import { addProbe, HAS_LANE, tookLane, withProbe } from "../support/fast-lane";

const SEED = Number(process.env.PRELUDE_SEED ?? 1);
const ROUNDS = Number(process.env.PRELUDE_RUNS ?? 1500) / 25;

const watching = (...names: string[]) => names.map((name) => ({ id: name, tool: "git", command: [name] }));
const FOR_PEOPLE = [{ pattern: "db-*", action: "deny", agent: false }];
const WATCHING = JSON.stringify({
  default_action: "deny",
  watch: watching("status", "add", "log", "commit"),
  rules: FOR_PEOPLE,
});
const SILENT = '{"default_action":"deny","rules":[{"pattern":"db-*","action":"deny"}]}'.padEnd(WATCHING.length);
const inPlace = (file: string, text: string) =>
  `touch -r ${file} was; printf %s '${text}' 1<>${file}; touch -r was ${file}`;

/** Each runs in HOME, and is undone by the line beside it. */
const changesFor = (tool: string) => [
  [inPlace(".tollgate/config.json", WATCHING), inPlace(".tollgate/config.json", SILENT)],
  [
    `echo '${WATCHING}' >linked; mv .tollgate/config.json kept; ln -s ~/linked .tollgate/config.json`,
    "mv kept .tollgate/config.json",
  ],
  [`chmod -x first/bin/${tool}`, `chmod +x first/bin/${tool}`],
  [`mv first/bin/${tool} first/bin/gone`, `mv first/bin/gone first/bin/${tool}`],
  [`ln -s ~/second/bin/${tool} tools/${tool}`, `rm tools/${tool}`],
  [`ln -s ~/second/bin/${tool} work/${tool}`, `rm work/${tool}`],
  [`printf '#!/bin/sh\\necho wrapper' >tools/${tool}; chmod +x tools/${tool}`, `rm tools/${tool}`],
  [`mkdir tools/${tool}`, `rmdir tools/${tool}`],
  [
    `cp first/bin/${tool} kept; ${inPlace(`first/bin/${tool}`, "#!/bin/sh\necho wrapper; exit\n")}`,
    `cp kept first/bin/${tool}`,
  ],
  ["ln -sfn second/bin chosen", "ln -sfn first/bin chosen"],
  ["ln -sfn second/libexec/git-core exec", "ln -sfn first/libexec/git-core exec"],
  ["touch first/libexec/git-core/git-new", "rm first/libexec/git-core/git-new"],
  ["rm -rf .tollgate/git", ":"],
];

const option = fc.constantFrom(
  ..."-C .|-C push|-c a.b=push|--no-pager|-p|--git-dir=x|--git-dir status|--no-optional-locks|--new".split("|"),
);
const command = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom("status", "add", "log", "commit") },
  { weight: 3, arbitrary: fc.constantFrom(...usualCommands()) },
  { weight: 2, arbitrary: fc.constant("st") },
  fc.constantFrom("push", "sta", "--version", "maintenance start", "add --help", "subtree push -P x a b"),
);
const words = fc
  .tuple(
    fc.array(option, { maxLength: 2 }),
    command,
    fc.array(fc.constantFrom("push", "", "é\n", "-f"), { maxLength: 2 }),
  )
  .map(([options, name, rest]) => [...[...options, name].join(" ").split(" "), ...rest]);

/** `~` is HOME, and `@` the gated exec path. */
const directories = (...names: string[]) => fc.shuffledSubarray(names, { maxLength: 2 });
const round = fc.record({
  before: directories("~/tools", "~/second/bin", "~/nowhere", "", "@"),
  shim: fc.constantFrom(["~/.tollgate/bin"], ["~/.tollgate/bin"], ["~/.tollgate/bin/", "~/.tollgate/bin"], []),
  after: directories("~/tools", "~/chosen", ".", "../second/bin", "~/first/bin"),
  variables: fc.oneof(
    fc.constant({}),
    fc.constantFrom(
      ...["@", "~/exec", ""].map((GIT_EXEC_PATH) => ({ GIT_EXEC_PATH })),
      ...["~/other", "../other"].map((TOLLGATE_HOME) => ({ TOLLGATE_HOME })),
      { TOLLGATE: "off" },
      ...["", "1"].map((GEMINI_CLI) => ({ GEMINI_CLI })),
      { HOME: "~/work" },
    ),
  ),
  calledIn: fc.constantFrom("", "/some/where/"),
  lines: fc.array(words, { minLength: 3, maxLength: 3 }),
});

/** git stands for itself, and psql for the tools that are asked about only inside an agent. */
test.skipIf(!HAS_LANE).each(["git", "psql"])(
  "whatever the fast lane starts as %s, the engine would have started just so (needs Linux, and a build that has it)",
  async (tool) => {
    const { box } = await withProbe();
    const [table, changes] = [join(box.bin, ".fast-lane", tool), changesFor(tool)];
    addProbe(join(box.root, "second"));
    await box.sh("cd; for place in first second; do cp $place/bin/git $place/bin/psql; done");
    symlinkSync(readlinkSync(join(box.bin, "git")), join(box.bin, "psql"));
    box.write(".tollgate/config.json", SILENT);
    box.write("other/config.json", WATCHING);
    symlinkSync("first/bin", join(box.root, "chosen"));
    symlinkSync("first/libexec/git-core", join(box.root, "exec"));
    const gated = (await box.sh("git commit")).out.match(/GIT_EXEC_PATH=(.*)/)[1];
    const change = (line: string) =>
      expect(
        Bun.spawnSync(["/bin/sh", "-ec", line], { cwd: box.root, env: { HOME: box.root } }).stderr.toString(),
      ).toBe("");

    let onLane = 0;
    for (const [index, each] of fc.sample(round, { seed: SEED, numRuns: ROUNDS }).entries()) {
      const PATH = [...each.before, ...each.shim, ...each.after, "~/first/bin", "~/second/bin"].join(":");
      const expand = (text: string) => text.replaceAll("~", box.root).replaceAll("@", gated);
      const given = Object.entries({ HOME: "~", PATH, ...each.variables });
      const env = Object.fromEntries(given.map(([name, value]) => [name, expand(value)]));
      const run = (args: string[], variables = env) => {
        const { exitCode, stdout } = Bun.spawnSync([join(box.bin, tool), ...args], {
          argv0: each.calledIn + tool,
          cwd: box.work,
          env: variables,
          detached: true,
          timeout: 20_000,
        });
        return { code: exitCode, out: stdout.toString() };
      };
      const seen = ({ code, out }) => [code, out.replace(/^(timer|open files|ignored|blocked):.*\n/gm, "")];
      const [made, undone] = changes[index % changes.length];
      // Answers for near misses lie in the table too: no variables, and only the start of this PATH.
      for (const path of [PATH, each.before.join(":")]) run(["status"], { HOME: box.root, PATH: expand(path) });
      run(["st"]);
      for (const [step, gitArgs] of each.lines.entries()) {
        const args = tool === "git" ? gitArgs : ["-h", "db.acme.test", "-c", "truncate orders"];
        if (step > 0) change(step === 1 ? made : undone);
        const result = run(args);
        if (!tookLane(result)) continue;
        onLane++;
        renameSync(table, `${table}.kept`);
        const engine = run(args);
        expect(tookLane(engine)).toBe(false);
        expect({ env, args, made, step, seen: seen(result) }).toEqual({ env, args, made, step, seen: seen(engine) });
        renameSync(`${table}.kept`, table);
      }
    }
    expect(onLane).toBeGreaterThan(ROUNDS / 2);
  },
  ROUNDS * 2000,
);
