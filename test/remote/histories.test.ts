/** Real git is the judge of generated histories. HISTORIES and HISTORY_SEED choose how many, and which. */
import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import fc from "fast-check";
import type { Sandbox } from "../support/sandbox";
import { approved, collectGarbage, onBranch, remoteRefs } from "./team";

const COUNT = Number(process.env.HISTORIES ?? 24);
const SEED = Number(process.env.HISTORY_SEED ?? 12);

/** Each commit adds a file of its own, whose name tells who wrote it. `N` is the step's number. */
const OWN_WORK = {
  commit: "change mineN",
  push: "git push -q || :",
  amend: "git commit -q --amend -m 'Reworded N'",
  extend: "echo N >mineN; git add .; git commit -q --amend --no-edit",
  squash: "git reset -q --soft $(git merge-base @ origin/main); git commit -q --allow-empty -m 'Squashed N'",
  rebase: "git fetch -q origin main; git rebase -q origin/main",
  mainMoves: "colleague main main",
};
const TEAMWORK = {
  theyPush: "colleague vat vat",
  theyBranch: "colleague vat side",
  theyDeleteIt: "git -C ~/remote.git update-ref -d refs/heads/side",
  theyMerge: "git -C ~/remote.git push -q . vat:main || :",
  fetch: "git fetch -q",
  pull: "git pull -q --rebase",
  merge: "git pull -q --no-rebase --no-edit",
  drop: "git reset -q --hard $(git merge-base @ origin/main)",
};
const STEPS = { ...OWN_WORK, ...TEAMWORK };

const COLLEAGUE = `colleague() {
  printf 'commit refs/heads/%s\\ncommitter A Colleague <colleague@example.invalid> now\\ndata 1\\n.\\nfrom refs/heads/%s^0\\nM 644 inline theirs%s\\ndata 0\\n' "$2" "$1" "$N" |
    git -C ~/remote.git fast-import --quiet --force --date-format=now
}`;

const LEASE = "git push --force-with-lease";
const PUSHES = [LEASE, "git push --force", "git push origin +vat", "git push origin :vat", "git push --mirror"];
const LEAVE = {
  rule: { rules: [{ pattern: "git-push-force", branch: "*", lease: true, action: "allow" }] },
  preset: { preset: "recommended" },
  grant: {},
};

const stepsOf = (...names: string[]) => fc.array(fc.constantFrom(...names), { minLength: 2, maxLength: 7 });
const leaves = fc.constantFrom(...(Object.keys(LEAVE) as (keyof typeof LEAVE)[]));
const ordinary = fc.record({ steps: stepsOf(...Object.keys(OWN_WORK)), line: fc.constant(LEASE), leave: leaves });
const anySteps = stepsOf(...Object.keys(STEPS), "theyPush", "theyPush", "fetch", "fetch");
const shared = fc.oneof(
  fc.record({ steps: anySteps, line: fc.constant(LEASE), leave: leaves }),
  fc.record({ steps: anySteps, line: fc.constantFrom(...PUSHES), leave: fc.constant("grant") }),
);
const histories = fc.sample(fc.oneof(ordinary, shared, shared, shared), { seed: SEED, numRuns: COUNT });

/** The colleague's patches that some branch of the remote has. */
function theirPatches(box: Sandbox) {
  return new Set(box.git("-C", box.remote, "log", "--branches", "--format=", "--name-only").match(/^theirs\d+$/gm));
}

function grantAll(box: Sandbox) {
  const name = new Bun.CryptoHasher("sha256").update("name:one").digest("hex").slice(0, 24);
  const grants = ["git-push", "git-push-force", "git-push-delete"];
  const state = { version: 1, session: { id: "name:one" }, pids: "", changed: Date.now(), paused: false, grants };
  box.write(join(box.home, "sessions", `${name}.json`), JSON.stringify(state));
}

const seen = { ordinary: 0, unasked: 0, asked: 0, "asked and lost a patch": 0, undone: 0 };
afterAll(() => void (process.env.HISTORIES && console.log(seen)));

test.each(histories.map((each) => [`${each.steps.join(", ")}; ${each.line} under a ${each.leave}`, each]))(
  "%s",
  async (_, { steps, line, leave }) => {
    const script = steps.map(
      (name, index) => `N=${index}; ${STEPS[name].replaceAll(/(?<=mine|echo |ed )N/g, String(index))}`,
    );
    const box = await onBranch(
      LEAVE[leave],
      `${COLLEAGUE}\n${script.map((step) => `(${step}) || git rebase --abort || :`).join("\n")}`,
    );
    if (leave === "grant") grantAll(box);
    const [before, patches] = [remoteRefs(box), theirPatches(box)];

    const wasAsked = (await box.sh(line)).code === 75;
    expect([...patches.difference(theirPatches(box))]).toEqual([]);
    seen[wasAsked ? "asked" : "unasked"]++;
    if (line === LEASE && steps.every((name) => name in OWN_WORK)) {
      seen.ordinary++;
      expect(wasAsked).toBe(false);
    }

    if (wasAsked) await approved(box, line);
    if (patches.difference(theirPatches(box)).size > 0) seen["asked and lost a patch"]++;
    if (remoteRefs(box) === before) return;
    box.config({ default_action: "allow" });
    collectGarbage(box);
    expect(await box.tollgate("undo")).toMatchObject({ code: 0 });
    expect(remoteRefs(box)).toBe(before);
    seen.undone++;
  },
);

test("the histories reach every outcome", () => {
  expect(Object.entries(seen).filter(([, count]) => count === 0)).toEqual([]);
});
