import type { Sandbox } from "./sandbox";

/** A workspace of `size` packages, p0 and up. The root builds them all. */
export function withWorkspace(box: Sandbox, size: number, build: (index: number) => string) {
  const manifest = (name: string, build: string, more = {}) =>
    JSON.stringify({ name, version: "1.0.0", scripts: { build, clean: "rm -rf dist" }, ...more });
  box.write("work/package.json", manifest("root", "pnpm -r run build", { workspaces: ["packages/*"] }));
  for (let index = 0; index < size; index++) {
    box.write(`work/packages/p${index}/package.json`, manifest(`p${index}`, build(index)));
  }
  return box;
}

export const BUILDS: Record<string, (index: number) => string> = {
  "a compiler": () => "rm -rf dist && NODE_ENV=production tsc -p .",
  "its dependencies first": (index) => `pnpm --filter p${index}^... run build && echo built`,
  "one shared script": () => "npm run clean -w p0 && tsc",
  "the one before it": (index) => (index > 0 ? `pnpm --filter p${index - 1} build && tsc` : "tsc"),
};
