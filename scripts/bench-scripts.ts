/** What reading the scripts of a large workspace delays a build by. The pnpm here ends at once. */
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup";
import { Sandbox } from "../test/support/sandbox";
import { BUILDS, withWorkspace } from "../test/support/workspace";
import { measure, report, type Variant } from "./measure";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 20);

async function variant(size: number, runs: string, build: (index: number) => string): Promise<Variant> {
  const box = withWorkspace(new Sandbox(), size, build);
  symlinkSync("/usr/bin/true", join(box.tools, "pnpm"));
  await box.install();
  const command = [join(box.bin, "pnpm"), "run", "build"];
  return { name: `${size} packages, each runs ${runs}`, command, env: box.env, cwd: box.work };
}

const variants: Variant[] = [];
for (const [runs, build] of Object.entries(BUILDS)) {
  for (const size of [200, 2000]) variants.push(await variant(size, runs, build));
}
report("pnpm run build", measure(variants, ROUNDS), 0);
await cleanUp();
