/** What the shim adds to a command, beside the direct call and the least that any Bun binary adds. */
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup";
import { installed, REAL_GIT } from "../test/support/sandbox";
import { compile } from "./compile";
import { measure, report } from "./measure";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 500);

const box = await installed();
const place = { env: box.env, cwd: box.work };
const floor = join(box.root, "floor");
const oneLine = `(process as any).execve("${REAL_GIT}", ["git", ...process.argv.slice(2)], process.env);`;
await Bun.write("dist/floor.ts", oneLine);
await compile("dist/floor.ts", "dist/floor");
// Copied as the installed binary was, since how a file got into the page cache changes what counts as resident.
await Bun.write(floor, Bun.file("dist/floor"));
await box.sh(`chmod +x ${floor}; git config alias.st status`);

const programs = { direct: REAL_GIT, "Bun floor": floor, tollgate: join(box.bin, "git") };
for (const args of [["--version"], ["status"], ["st"], ["checkout", "-q", "main"]]) {
  const variants = Object.entries(programs).map(([name, program]) => ({ name, command: [program, ...args], ...place }));
  report(`git ${args.join(" ")}`, measure(variants, ROUNDS), 1);
}
await cleanUp();
