/**
 * Measures false alarms: takes each of the last 300 commits of some repositories as a push of its own, and prints every
 * harm that the search for secrets finds. Usage: bun scripts/replay-pushes.ts <repository>…
 */
import { resolve } from "node:path";
import { realWorld } from "../src/recognise/real-world";
import type { Push } from "../src/recognise/vocabulary";
import { linesOf } from "../src/remote/git";
import { withOutgoingHarms } from "../src/remote/secrets";

const COMMITS = Number(process.env.COMMITS ?? 300);
const world = realWorld(() => Bun.which("git") ?? undefined);
const total = { pushes: 0, asking: 0 };

for (const directory of process.argv.slice(2).map((path) => resolve(path))) {
  const git = { options: [], cwd: directory, env: process.env };
  const history = linesOf(world.git(["rev-list", "--parents", `--max-count=${COMMITS}`, "HEAD"], git)?.stdout);
  if (history.length === 0) throw new Error(`${directory} is not a git repository with commits`);
  let asking = 0;
  for (const [commit = "", old = null] of history.map((line) => line.split(" "))) {
    const updates = [{ commit, old, destination: "refs/heads/replayed", force: false }];
    const push: Push = { pattern: "git-push", directory, git, updates, lease: false, needsRemote: false };
    const { harms = [] } = withOutgoingHarms(push, world);
    for (const { text } of harms) console.log(`  ${commit.slice(0, 7)} ${text}`);
    if (harms.length > 0) asking++;
  }
  console.log(`${directory}: ${asking} of ${history.length} pushes ask`);
  total.pushes += history.length;
  total.asking += asking;
}
console.log(`${total.asking} of ${total.pushes} pushes ask (${((100 * total.asking) / total.pushes).toFixed(2)}%)`);
