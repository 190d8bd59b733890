/** How long a question takes to appear in a repository of 100,000 commits and 10,000 refs, and under thousands of rules. */
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup";
import { installed, REAL_GIT, type Sandbox } from "../test/support/sandbox";
import { measure, report } from "./measure";

const [COMMITS, REFS, ROUNDS] = [100_000, 10_000, 5];

function commit(ref: string, author: string, number: number, from = ""): string {
  const text = `Change ${number}`;
  const body = `data ${text.length}\n${text}\n`;
  const who = `${author} <${author}@example.invalid> ${1_600_000_000 + number} +0000`;
  return `commit ${ref}\nmark :${number}\ncommitter ${who}\n${body}${from}M 644 inline d${number % 20}/f${number % 400}\n${body}`;
}

function run(box: Sandbox, directory: string, stream: string[]): void {
  const input = Buffer.from(stream.join(""));
  const result = Bun.spawnSync([REAL_GIT, "-C", directory, "fast-import", "--quiet", "--force"], { stdin: input });
  if (!result.success) throw new Error(result.stderr.toString());
  box.git("-C", directory, "pack-refs", "--all");
}

/** With nobody to ask, the shim ends with 75 as soon as the question is in the queue. */
function asked(box: Sandbox, name: string, args: string[]) {
  const command = ["/bin/sh", "-c", '"$@"; [ $? = 75 ]', "sh", join(box.bin, "git"), ...args];
  return { name, command, env: box.env, cwd: box.work };
}

const box = await installed();
const numbers = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);
run(box, box.remote, [
  ...numbers(COMMITS).map((number) => commit("refs/heads/main", "colleague", number)),
  ...numbers(REFS).map((number) => `reset refs/${number % 2 ? "heads" : "tags"}/r${number}\nfrom :${number * 9}\n`),
  ...numbers(3).map((n) => commit("refs/heads/vat", "colleague", COMMITS + n, n > 1 ? "" : `from :${COMMITS - 500}\n`)),
]);
await box.sh(`cd; rm -rf work; git clone -q remote.git work; cd work; git checkout -qb vat; git tag fresh`);
box.commit("Fix the VAT table");
run(box, box.remote, [commit("refs/heads/vat", "colleague", 2 * COMMITS, "from refs/heads/vat^0\n")]);

const dryRun = [REAL_GIT, "push", "-qnf", "origin", "vat"];
const direct = { name: "git's own dry run", command: dryRun, env: box.env, cwd: box.work };
const lines = [
  "origin vat:main",
  "--force-with-lease origin vat",
  "--force origin vat",
  "origin :vat",
  "--tags",
  "--mirror",
];
report(
  "git push",
  measure([direct, ...lines.map((line) => asked(box, line, ["push", ...line.split(" ")]))], ROUNDS),
  0,
);

const crowded = [];
for (const [rules, refs] of [
  [500, 1000],
  [5000, 1000],
  [500, 10_000],
] as const) {
  const each = await installed();
  const actions = ["allow", "prompt", "deny"];
  each.config({
    rules: numbers(rules).map((n) => ({ pattern: "git-push", branch: `*-team${n}/*`, action: actions[n % 3] })),
  });
  crowded.push(asked(each, `${rules} × ${refs}`, ["push", "origin", ...numbers(refs).map((n) => `main:work/${n}`)]));
}
report("rules × refspecs", measure(crowded, ROUNDS), 0);
await cleanUp();
