/** What the shim adds to a command, beside the direct call and the least that a shim in C, Go or Bun adds. */
import { copyFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { cleanUp } from "../test/support/cleanup";
import { PAYLOADS } from "../test/support/hook";
import { REAL_GIT, Sandbox, SYSTEM_PATH } from "../test/support/sandbox";
import { compile } from "./compile";
import { measure, report, type Variant } from "./measure";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 500);
const COMMANDS = ["git --version", "git status", "git add file", "git st", "curl --version", "ssh -V"];
const TOOLS = ["git", "curl", "ssh"];
const WITHOUT_LANE = "tollgate without the fast lane";

const box = new Sandbox().withRepository();
await box.sh("git config alias.st status; echo a >file; touch -t 202001010000 file; git add file");
symlinkSync(Bun.which("true") as string, join(box.tools, "aws"));

/** For each variant, the directory that comes first on PATH. */
const directories = new Map<string, string>();

/** Copied as an installed binary is, since how a file got into the page cache changes what counts as resident. */
function addShim(name: string, built: string, tools: readonly string[]): void {
  const directory = join(box.root, name);
  mkdirSync(directory);
  copyFileSync(built, join(directory, "shim"));
  for (const tool of tools) symlinkSync("shim", join(directory, tool));
  directories.set(name, directory);
}

async function addTollgate(name: string, binary: string): Promise<void> {
  const home = join(box.root, `home-${directories.size}`);
  const { code, err } = await box.run([binary, "install", "--preset", "recommended"], { env: { TOLLGATE_HOME: home } });
  if (code !== 0) throw new Error(err);
  directories.set(name, join(home, "bin"));
}

if (Bun.which("cc")) {
  await $`cc -O2 -Wall -Wextra -Werror ${process.platform === "linux" ? ["-static"] : []} -o dist/shim-c scripts/bench-shims/shim.c`;
  addShim("C shim", "dist/shim-c", TOOLS);
} else console.log("No C shim: cc is not on PATH.");
if (Bun.which("go")) {
  await $`CGO_ENABLED=0 go build -o dist/shim-go scripts/bench-shims/shim.go`;
  addShim("Go shim", "dist/shim-go", TOOLS);
} else console.log("No Go shim: go is not on PATH.");

const FORMS = [
  ...(process.platform === "linux" ? [["tollgate with the prelude", "prelude"] as const] : []),
  ["tollgate with the launcher", "launcher"] as const,
  [WITHOUT_LANE, undefined] as const,
];
for (const [name, lane] of FORMS) {
  const binary = join(box.root, `tollgate-${lane ?? "plain"}`);
  await compile("src/main.ts", binary, { lane, isLaneRequired: true });
  await addTollgate(name, binary);
}

const oneLine = `(process as any).execve("${REAL_GIT}", ["git", ...process.argv.slice(2)], process.env);`;
await Bun.write("dist/floor.ts", oneLine);
await compile("dist/floor.ts", "dist/floor");
addShim("Bun floor", "dist/floor", ["git"]);

/** Undefined if `directory` does not have the program. */
function variant(name: string, directory: string, line: string, variables = {}): Variant | undefined {
  const [tool = "", ...args] = line.split(" ");
  const program = Bun.which(tool, { PATH: directory });
  if (!program && name.startsWith("tollgate")) console.log(`\nNot measured: ${name} has no shim for ${tool}.`);
  const env = { ...box.env, PATH: `${directory}:${box.tools}:${SYSTEM_PATH}`, ...variables };
  return program ? { name, command: [program, ...args], env, cwd: box.work } : undefined;
}

for (const line of COMMANDS) {
  const direct = variant("direct", SYSTEM_PATH, line);
  if (!direct) {
    console.log(`\nNo ${line}: the program is not installed.`);
    continue;
  }
  const shims = [...directories].flatMap(([name, directory]) => variant(name, directory, line) ?? []);
  report(line, measure([direct, ...shims], ROUNDS), 0);
}

const INSIDE_AGENT = { CLAUDE_CODE_SESSION_ID: "bench" };
const input = JSON.stringify(PAYLOADS.claude("cd src && grep -rn TODO . | head -20", box.work));
const onEngine = FORMS.flatMap(([name]) => {
  const directory = directories.get(name) as string;
  const hook = variant(`${name}: the hook on an unwatched line`, directory, "tollgate hook claude", INSIDE_AGENT);
  return [variant(`${name}: aws s3 ls`, directory, "aws s3 ls", INSIDE_AGENT), hook && { ...hook, input }];
});
const base = variant("git --version on the engine", directories.get(WITHOUT_LANE) as string, "git --version");
report(
  "inside an agent",
  measure(
    [base, ...onEngine].flatMap((each) => each ?? []),
    ROUNDS,
  ),
  0,
);
await cleanUp();
