import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SOURCE = join(import.meta.dir, "../../src");
const LAYERS =
  "main.ts cli run install agents shim gate remote ask settings audit policy recognise secrets state known-agents os".split(
    " ",
  );
const PLATFORM = /process\.(platform|arch)|\bIS_(WINDOWS|MAC)\b|\blacking\(|"(win32|darwin)"|\/os\/windows\//;

type Tree = Record<string, string>;

const source: Tree = Object.fromEntries(
  [...new Bun.Glob("**/*.ts").scanSync(SOURCE)].map((file) => [file, readFileSync(join(SOURCE, file), "utf8")]),
);

/** Of every kind: static, type-only, for effect, dynamic and `require`. */
function importsOf(tree: Tree, file: string) {
  const paths = [...tree[file].matchAll(/\b(?:from|import|require)[\s(]+"(\.[^"]+)"/g)];
  return [...new Set(paths.map(([, path]) => `${join(dirname(file), path)}.ts`))].filter((path) => path in tree);
}

function importsWhere(tree: Tree, isWrong: (from: string, to: string) => boolean) {
  return Object.keys(tree).flatMap((from) =>
    importsOf(tree, from).flatMap((to) => (isWrong(from, to) ? [`${from} > ${to}`] : [])),
  );
}

const layerOf = (file: string) => LAYERS.indexOf(file.split("/")[0]);
const upward = (tree: Tree) => importsWhere(tree, (from, to) => layerOf(to) < layerOf(from));
const unlisted = (tree: Tree) => Object.keys(tree).filter((file) => layerOf(file) < 0);

const askingForPlatform = (tree: Tree) =>
  Object.keys(tree).filter((file) => !file.startsWith("os/") && PLATFORM.test(tree[file]));

const amongCommands = (tree: Tree) =>
  importsWhere(tree, (from, to) => to.startsWith("cli/commands/") && from !== "cli/all-commands.ts");

function circles(tree: Tree) {
  const found: string[] = [];
  const done = new Set<string>();
  function visit(file: string, trail: string[]) {
    if (trail.includes(file)) found.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    else if (!done.has(file)) for (const next of importsOf(tree, file)) visit(next, [...trail, file]);
    done.add(file);
  }
  for (const file of Object.keys(tree)) visit(file, []);
  return found;
}

const CLI = { "cli/b.ts": "" };

test.each<[string, (tree: Tree) => string[], Tree[]]>([
  ["every folder is in the list of layers", unlisted, [{ "other/a.ts": "" }]],
  [
    "imports point only down the list of layers",
    upward,
    [
      { ...CLI, "os/a.ts": 'import { b } from "../cli/b";' },
      { ...CLI, "os/a.ts": 'import type { B } from "../cli/b";' },
      { ...CLI, "os/a.ts": 'import "../cli/b";' },
      { ...CLI, "os/a.ts": 'await import(\n  "../cli/b"\n);' },
      { ...CLI, "os/a.ts": 'require("../cli/b");' },
    ],
  ],
  [
    "only the os layer asks which platform this is",
    askingForPlatform,
    [
      { "cli/a.ts": "process.platform" },
      { "cli/a.ts": 'import { IS_WINDOWS } from "../os/libc";' },
      { "cli/a.ts": 'require("../os/windows/names");' },
    ],
  ],
  [
    "only the list of commands imports a command",
    amongCommands,
    [{ "cli/commands/a.ts": 'import { b } from "./b";', "cli/commands/b.ts": "" }],
  ],
  [
    "no file imports itself through others",
    circles,
    [{ "os/a.ts": 'require("./b");', "os/b.ts": 'import "./c";', "os/c.ts": 'import type { A } from "./a";' }],
  ],
])("%s", (_, faults, wrongTrees) => {
  for (const tree of wrongTrees) expect(faults(tree)).toHaveLength(1);
  expect(faults(source)).toEqual([]);
});

/** The libraries and `node:` modules that loading a file loads too. */
function librariesOf(file: string): string[] {
  const imports = new Bun.Transpiler({ loader: "ts" }).scanImports(source[file]);
  return imports
    .filter(({ kind, path }) => kind === "import-statement" && path !== "bun:ffi")
    .flatMap(({ path }) => (path.startsWith(".") ? librariesOf(`${join(dirname(file), path)}.ts`) : path));
}

test("the agents' descriptors load no library, since the pass-through reads their markers", () => {
  expect(librariesOf("agents/payload.ts")).toContain("valibot");
  expect(librariesOf("known-agents/all-agents.ts")).toEqual([]);
});
