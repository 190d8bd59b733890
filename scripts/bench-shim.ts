/** What the shim adds to a command, beside the direct call and the least that a shim in C, Go or Bun adds. */
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { hasPrelude } from "../src/os/prelude";
import { cleanUp } from "../test/support/cleanup";
import { BINARY, installed, REAL_GIT } from "../test/support/sandbox";
import { compile } from "./compile";
import { measure, report } from "./measure";
import { withoutPrelude } from "./prelude";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 500);

const box = await installed();
const place = { env: box.env, cwd: box.work };
await box.sh("git config alias.st status; echo a >file; touch -t 202001010000 file; git add file");
const programs: Record<string, string> = { direct: REAL_GIT };

/** Copied as the installed binary was, since how a file got into the page cache changes what counts as resident. */
function add(name: string, built: string): void {
  programs[name] = join(box.root, name);
  copyFileSync(built, programs[name]);
}

if (Bun.which("cc")) {
  await $`cc -O2 -Wall -Wextra -Werror ${process.platform === "linux" ? ["-static"] : []} -o dist/shim-c scripts/bench-shims/shim.c`;
  add("C shim", "dist/shim-c");
} else console.log("No C shim: cc is not on PATH.");
if (Bun.which("go")) {
  await $`CGO_ENABLED=0 go build -o dist/shim-go scripts/bench-shims/shim.go`;
  add("Go shim", "dist/shim-go");
} else console.log("No Go shim: go is not on PATH.");

programs.tollgate = join(box.bin, "git");
if (hasPrelude(BINARY)) {
  const [plain, home] = [join(box.root, "tollgate"), join(box.root, "plain")];
  writeFileSync(plain, withoutPrelude(readFileSync(BINARY)), { mode: 0o755 });
  await box.run([plain, "install"], { env: { TOLLGATE_HOME: home } });
  programs["tollgate without the prelude"] = join(home, "bin/git");
}

const oneLine = `(process as any).execve("${REAL_GIT}", ["git", ...process.argv.slice(2)], process.env);`;
await Bun.write("dist/floor.ts", oneLine);
await compile("dist/floor.ts", "dist/floor");
add("Bun floor", "dist/floor");

for (const args of [["--version"], ["status"], ["add", "file"], ["st"]]) {
  const variants = Object.entries(programs).map(([name, program]) => ({ name, command: [program, ...args], ...place }));
  report(`git ${args.join(" ")}`, measure(variants, ROUNDS), 0);
}
await cleanUp();
