/** Real git is the judge of generated histories. HISTORIES and HISTORY_SEED choose how many, and which. */
import { afterAll, expect, test } from "bun:test";
import type { Sandbox } from "../support/sandbox";
import { CONFIGS, histories, SNAPSHOT, scriptOf } from "./histories";
import { arrange, COLLEAGUE, onBranch, whenPushStarts } from "./team";

const COUNT = Number(process.env.HISTORIES ?? 30);
const SEED = Number(process.env.HISTORY_SEED ?? 12);
/** So many histories share one installation. */
const BATCH = 10;

const RESET = `cd; rm -rf work remote.git once.sh .tollgate/{undo,requests,audit.log}; cp -R start/* .`;
/** Afterwards only refs keep a commit, here and on the remote. */
const COLLECT_GARBAGE = `rm -f ~/once.sh; for each in ~/work ~/remote.git; do
  git -C $each -c gc.reflogExpireUnreachable=now -c gc.writeCommitGraph=false gc -q --prune=now
done`;

function stateIn(snapshot: string) {
  // The colleague's work is a line that names them, a line that they indented, or a tag of theirs.
  const theirs = new RegExp(`^\\+(theirs\\d+|\\t.*)$|^ref refs/tags/.* ${COLLEAGUE}$`, "gm");
  return { refs: snapshot.match(/^ref .*/gm), theirs: new Set(snapshot.match(theirs)) };
}

const seen = { ordinary: 0, unasked: 0, asked: 0, "asked and lost work": 0, "stopped by a later push": 0, undone: 0 };
afterAll(() => void (process.env.HISTORIES && console.log(seen)));

/** Gives what went wrong, if anything did. */
async function faultIn(box: Sandbox, { steps, meanwhile, line, config, isOrdinary }) {
  const now = async () => stateIn((await box.sh(SNAPSHOT, { cwd: box.root, env: { PATH: "/usr/bin:/bin" } })).out);
  const before = () => stateIn(box.read("before"));
  const push = () => box.run(line.split(" "));
  box.config(CONFIGS[config]);
  await arrange(box, `${RESET}\n${scriptOf(steps)}`);
  if (meanwhile) whenPushStarts(box, scriptOf([meanwhile], steps.length));

  let pushed = await push();
  let after = await now();
  const wasAsked = pushed.code === 75;
  seen[wasAsked ? "asked" : "unasked"]++;
  seen.ordinary += Number(isOrdinary);
  if (!before().theirs.isSubsetOf(after.theirs)) return "the colleague's work was lost unasked";
  if (isOrdinary && pushed.code !== 0) return `ordinary work did not go out: ${pushed.err}`;

  box.config({ default_action: "allow" });
  if (wasAsked) [pushed, after] = [await push(), await now()];
  if (!before().theirs.isSubsetOf(after.theirs)) seen["asked and lost work"]++;
  if (pushed.err.includes("the push was stopped")) {
    seen["stopped by a later push"]++;
    if (!meanwhile) return `the push was stopped for no reason: ${pushed.err}`;
  }
  if (Bun.deepEquals(after.refs, before().refs)) return undefined;

  await arrange(box, COLLECT_GARBAGE);
  const undone = await box.tollgate("undo");
  if (undone.code !== 0 || !Bun.deepEquals((await now()).refs, before().refs)) return `undo failed: ${undone.err}`;
  seen.undone++;
  return undefined;
}

const all = histories(COUNT, SEED);
for (let first = 0; first < COUNT; first += BATCH) {
  test(`histories from number ${first} lose no work unasked, and are undone exactly`, async () => {
    const box = await onBranch(
      {},
      "git -C ~/remote.git config uploadpack.allowFilter true; mkdir ~/start; cp -R ~/work ~/remote.git ~/start",
    );
    box.write("snapshot.sh", SNAPSHOT);
    const faults = [];
    for (const history of all.slice(first, first + BATCH)) {
      const fault = await faultIn(box, history);
      if (fault) faults.push(`${fault}\n${JSON.stringify(history)}`);
    }
    expect(faults).toEqual([]);
  }, 300_000);
}

test("the histories reach every outcome", () => {
  expect(Object.entries(seen).filter(([, count]) => count === 0)).toEqual([]);
});
