/** Cost is counted here, in files read and scripts visited. `scripts/bench scripts` times it. */
import { expect, test } from "bun:test";
import { operationsOf } from "../../src/recognise/operations";
import { realWorld } from "../../src/recognise/real-world";
import { newSearch } from "../../src/recognise/search";
import { newBudget } from "../../src/recognise/shell/budget";
import { commandsIn } from "../../src/recognise/shell/line";
import { REAL_GIT, Sandbox } from "../support/sandbox";
import { BUILDS, withWorkspace } from "../support/workspace";

function read(box: Sandbox, line: string, steps?: number) {
  const machine = realWorld(() => REAL_GIT);
  const cost = { files: 0, git: 0 };
  const world = {
    ...machine,
    readFile: (path) => ++cost.files && machine.readFile(path),
    git: (...args) => ++cost.git && machine.git(...args),
  };
  const budget = { ...newBudget(line.length), until: Infinity, ...(steps && { steps }) };
  const search = newSearch(world, () => [], budget);
  const commands = commandsIn({ line, args: [], cwd: box.work, env: box.env }, budget);
  const patterns = new Set(
    commands.flatMap((each) => operationsOf(each, search).operations.map(({ pattern }) => pattern)),
  );
  return { ...cost, scripts: search.nodes.size, patterns: [...patterns], commands };
}

const SIZE = 100;

test.each(Object.entries(BUILDS))("a workspace where each package runs %s is read once, to its end", (_, build) => {
  const box = withWorkspace(new Sandbox(), SIZE, build);
  const { files, scripts, patterns } = read(box, "pnpm run build");
  expect(patterns).toEqual([]);
  expect(scripts).toBeLessThan(SIZE + 10);
  expect(files).toBeLessThan(3 * SIZE);
  withWorkspace(box, 1, () => "vercel --prod");
  box.write("work/package.json", box.read("work/package.json").replace("-r", `-F p${SIZE - 1} -F p0`));
  expect(read(box, "pnpm run build").patterns).toEqual(["vercel-deploy-prod"]);
});

test("a chain of scripts may be longer than the stack is deep", () => {
  const box = new Sandbox();
  const scripts = Array.from({ length: 5000 }, (_, at) => [`s${at}`, at ? `yarn s${at - 1}` : "vercel --prod"]);
  box.write("work/package.json", JSON.stringify({ scripts: Object.fromEntries(scripts) }));
  expect(read(box, "yarn s4999").patterns).toEqual(["vercel-deploy-prod"]);
});

test.each([
  ["tsc", []],
  ["git status; echo", []],
  ["vercel --prod; echo", ["vercel-deploy-prod"]],
  ["npm run clean; vercel", ["unknown"]],
])("past the budget, %p among scripts that multiply comes to %p", (last, patterns) => {
  const box = withWorkspace(new Sandbox(), 30, (at) => (at < 29 ? `pnpm -r run build --from-${at}` : last));
  const found = read(box, "pnpm run build", 500);
  expect(found.patterns).toEqual(patterns);
  expect(found.scripts).toBeLessThan(1000);
});

test("a loop of pushes asks git nothing twice", () => {
  const box = new Sandbox().withRepository();
  const loop = (count: number) => read(box, `for i in ${"x ".repeat(count)}; do git push origin main; done`);
  expect(loop(500)).toMatchObject({ git: loop(1).git, patterns: ["git-push"] });
});

const repeated = (count: number, text: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => text(at)).join("\n");
const DOUBLE = (count: number) => `s=x; ${'s="$s$s"; '.repeat(count)}`;

test.each([
  ["a value that doubles", `s=x; for i in ${"x ".repeat(40)}; do s="$s$s"; done`],
  ["an array that doubles", `a=(x); ${'a+=("${a[@]}"); '.repeat(40)}:`],
  ["arguments that double", `set -- x; ${'set -- "$@" "$@"; '.repeat(40)}:`],
  ["functions that double", `f0() { echo x; }\n${repeated(40, (at) => `f${at + 1}() { f${at}; f${at}; }`)}\nf40`],
  ["a format that is filled again and again", `${DOUBLE(20)} printf "$s%s" ${"x ".repeat(5000)}`],
  ["a placeholder that is", `${DOUBLE(20)} echo $s | xargs -I% echo ${"%".repeat(5000)}`],
  ["five megabytes", ": ".repeat(2_500_000)],
  ["substitutions that nest", `${"cat <(".repeat(20_000)}:${")".repeat(20_000)}`],
  ["substitutions that never close", '"$( '.repeat(20_000)],
  ["assignments", repeated(5000, (at) => `v${at}=x`)],
  ["exports", repeated(5000, (at) => `export v${at}=x; ls`)],
  ["nested loops", `${"for i in 1 2 3 4 5 6 7 8 9; do ".repeat(9)} :; ${"done; ".repeat(9)}:`],
])("the budget ends a line of %s, and what looks watched is still found", (_, line) => {
  const box = new Sandbox();
  const { commands, patterns } = read(box, `v=/opt/vercel\n${line}\n$v --prod`);
  expect(commands.at(-1).tooLarge).toBe(true);
  expect(patterns).toEqual(["vercel-deploy-prod"]);
});

test("substitutions side by side cost no more than one", () => {
  const { commands } = read(new Sandbox(), `cat <<'END'\n${"x=$(a $(b))\n".repeat(100_000)}END\n/opt/vercel --prod`);
  expect(commands.map(({ program, guessed }) => [program, guessed])).toEqual([["/opt/vercel", undefined]]);
});

test("plain text is read to its end, even megabytes of it", () => {
  const { commands } = read(
    new Sandbox(),
    repeated(120_000, () => "echo /usr/bin/git push"),
  );
  expect(commands).toEqual([]);
});
