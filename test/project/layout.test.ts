import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SOURCE = join(import.meta.dir, "../../src");
const LAYERS = "main.ts cli run install agents shim gate ask settings audit policy recognise state os".split(" ");
const files = [...new Bun.Glob("**/*.ts").scanSync(SOURCE)];
const text = (file: string) => readFileSync(join(SOURCE, file), "utf8");
const layerOf = (file: string) => LAYERS.indexOf(file.split("/")[0]);

test("imports point only down the list of layers", () => {
  const imports = files.flatMap((file) =>
    [...text(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => [file, join(dirname(file), path)]),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(([from, to]) => !to.endsWith("package.json") && layerOf(to) < layerOf(from))).toEqual([]);
});

test("only the os layer asks which platform this is", () => {
  expect(files.filter((file) => !file.startsWith("os/") && /process\.(platform|arch)/.test(text(file)))).toEqual([]);
});
