/** Generates histories of a shared branch, each of which ends in a push. */
import fc from "fast-check";
import { PRESET, UNLESS_HARMFUL } from "./team";

/** `$N` is the step's number. */
const OWN_WORK = {
  commit: "change mine$N",
  push: "git push -q",
  amend: 'git commit -q --amend -m "Reworded $N"',
  extend: "echo $N >mine$N; git add .; git commit -q --amend --no-edit",
  squash: 'git reset -q --soft $(git merge-base @ origin/main); git commit -q --allow-empty -m "Squashed $N"',
  rebase: "git fetch -q origin main; git rebase -q origin/main",
  mainMoves: "theyCommit main main",
};
const THEIR_PUSHES = {
  theyPush: "theyCommit vat vat",
  theyBranch: "theyCommit vat side",
  theyAmend: 'theyAmend "theirs$N" "theirs$N"',
  theyIndent:
    'file=$(remote diff-tree -r --name-only vat~ vat | head -n 1); theyAmend "${file:-rates}" "$(printf "\\t%${N}s")$(remote show "vat:${file:-rates}")"',
  theyTag: 'colleague remote tag -f -a -m "Release $N" v1 vat',
};
const TEAMWORK = {
  ...THEIR_PUSHES,
  theyDeleteIt: "remote update-ref -d refs/heads/side",
  theyMerge: "remote push -q . vat:main",
  fetch: "git fetch -q",
  pull: "git pull -q --rebase",
  merge: "git pull -q --no-rebase --no-edit",
  adopt: "git fetch -q; git reset -q --hard origin/vat",
  drop: "git reset -q --hard @~",
  dropAll: "git reset -q --hard $(git merge-base @ origin/main)",
  tag: 'git tag -f -a -m "Mine $N" v1',
};
const CLONES = {
  cloneShallow: "reclone --depth 1",
  cloneShallowBranches: "reclone --depth 2 --no-single-branch",
  cloneSingleBranch: "reclone --single-branch",
  cloneBlobless: "reclone --filter=blob:none",
};
const STEPS = { ...OWN_WORK, ...TEAMWORK, ...CLONES };

/** The colleague works straight in the remote, which is quicker than in a clone. Each of their changes adds a line of its own. */
const FUNCTIONS = `
remote() { git -C ~/remote.git "$@"; }
import() { remote fast-import --quiet --force --date-format=now; }
BY='committer A Colleague <colleague@example.invalid> now\\ndata 1\\n.'
theyCommit() { printf "commit refs/heads/$2\\n$BY\\nfrom refs/heads/$1^0\\nM 644 inline theirs$N\\ndata <<.\\ntheirs$N\\n.\\n" | import; }
theyAmend() {
  printf "commit refs/heads/vat\\nauthor test <test@example.invalid> now\\n$BY\\nfrom %s\\nM 040000 %s \\"\\"\\nM 644 inline %s\\ndata <<.\\n%s\\n.\\n" \\
    $(remote rev-parse vat~ 'vat^{tree}') "$1" "$2" | import
}
reclone() { cd; rm -rf work; git clone -q --template= -b vat "$@" "file://$HOME/remote.git" work; }
snapshot() { sh ~/snapshot.sh >~/before; }`;

/** Prints the remote's refs, and then the patches that its branches hold. */
export const SNAPSHOT = `cd ~/remote.git
git for-each-ref --format='ref %(refname) %(objectname) %(taggername)'
git log --branches --format= --patch --unified=0`;

/** Runs the steps, of which any may fail, and then notes the state of the remote in ~/before. */
export function scriptOf(steps: readonly string[], firstNumber = 0) {
  const lines = steps.map(
    (name, index) =>
      `N=${firstNumber + index}; (cd ~/work; set -e; ${STEPS[name]}) >/dev/null; [ $? = 0 ] || git -C ~/work rebase --abort || git -C ~/work merge --abort`,
  );
  return `set +e\n${FUNCTIONS}\n${lines.join("\n")}\nsnapshot`;
}

const LEASE = "git push --force-with-lease";
const FORCE = "git push --force";
const PUSHES = [
  LEASE,
  FORCE,
  "git push",
  "git push origin vat:side",
  "git push origin +vat",
  "git push origin :vat",
  "git push origin :vat vat:renamed",
  "git push --force origin vat vat:side",
  "git push --force --tags",
  "git push origin :refs/tags/v1",
  "git push --prune origin +refs/heads/*",
  "git push --mirror",
];
export const CONFIGS = {
  "lease rule": { rules: [{ pattern: "git-push-force", branch: "*", lease: true, action: "allow" }] },
  preset: PRESET,
  "safe rule": UNLESS_HARMFUL,
};

const oneOf = (...names: string[]) => fc.constantFrom(...names);
const stepsOf = (minLength: number, maxLength: number, ...names: string[]) =>
  fc.array(oneOf(...names), { minLength, maxLength });
const COMMON = [...Object.keys({ ...OWN_WORK, ...TEAMWORK }), "theyPush", "theyPush", "fetch", "amend"];
const inFullClone = stepsOf(2, 7, ...COMMON);
const inOtherClone = fc
  .tuple(
    stepsOf(1, 4, ...COMMON, "push", "theyPush"),
    oneOf(...Object.keys(CLONES)),
    stepsOf(1, 3, ...COMMON, "amend", "extend"),
  )
  .map((parts) => parts.flat());
const shared = {
  steps: fc.oneof(inFullClone, inOtherClone),
  /** What the colleague does between tollgate's check and git's connection. */
  meanwhile: fc.option(oneOf(...Object.keys(THEIR_PUSHES), "theyPush"), { freq: 2 }),
  isOrdinary: fc.constant(false),
};
const ordinary = {
  steps: stepsOf(2, 7, ...Object.keys(OWN_WORK)),
  meanwhile: fc.constant(null),
  isOrdinary: fc.constant(true),
};

export function histories(count: number, seed: number) {
  const kinds = fc.oneof(
    fc.record({ ...ordinary, line: oneOf(LEASE, FORCE), config: oneOf("preset", "safe rule") }),
    fc.record({ ...shared, line: oneOf(LEASE), config: oneOf(...Object.keys(CONFIGS)) }),
    {
      weight: 4,
      arbitrary: fc.record({
        ...shared,
        line: oneOf(...PUSHES, FORCE),
        config: oneOf("preset", "safe rule", "safe rule"),
      }),
    },
  );
  return fc.sample(kinds, { seed, numRuns: count, unbiased: true });
}
