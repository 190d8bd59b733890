import { expect, test } from "bun:test";
import { join } from "node:path";
import { realWorld } from "../../src/recognise/real-world";
import { git } from "../../src/recognise/tools/git";
import { withOutgoingHarms } from "../../src/remote/secrets";
import { REAL_GIT, Sandbox, SYSTEM_PATH } from "../support/sandbox";
import { githubToken, privateKey, stripeKey } from "../support/secrets";
import { approved, arrange, countLooks, exitOf, onBranch, PRESET, questionOf } from "./team";

const PREPARE = `
TOKEN=${githubToken()}; STRIPE=${stripeKey()}
add() { mkdir -p "$(dirname "$1")"; printf '%b\\n' "$2" >>"$1"; git add -Af; git commit -qm "Change $1"; }
`;

async function harmsAfter(script: string, line = "push origin vat", directory = "") {
  const box = new Sandbox().withRepository();
  await arrange(box, `${PREPARE}git push -q; git checkout -qb vat\n${script}`);
  const world = realWorld(() => REAL_GIT);
  const args = line.replace("URL", box.remote).split(" ");
  const call = { tool: "git", args, cwd: join(box.work, directory), env: { ...box.env, PATH: SYSTEM_PATH } };
  const [push] = git.read(call, world).operations;
  const { harms } = withOutgoingHarms(push, world);
  expect(box.read("ran")).toBe("");
  return harms.map(({ kind, text }) => `${kind}: ${text.replace(/\b[0-9a-f]{7}\b/, "ID")}`);
}

const IN_A = "secret: sends a GitHub token in a.ts, line 1 (commit ID)";

test.each([
  ["an added file", "add a.ts $TOKEN; add a.ts more"],
  ["a file that a later commit removes", "add a.ts $TOKEN; git rm -q a.ts; git commit -qm Oops"],
  [
    "a merged branch",
    "git checkout -qb side; add a.ts $TOKEN; git checkout -q vat; change b; git merge -q --no-edit side",
  ],
  [
    "the merge commit itself",
    "git checkout -qb side; change b; git checkout -q vat; change c; git merge -q --no-commit side; add a.ts $TOKEN",
  ],
  ["a file that attributes call binary", "add .gitattributes '* -diff'; add a.ts $TOKEN"],
  ["a commit that is replaced locally", "add a.ts $TOKEN; git replace @ $(git commit-tree -p @~ -m Clean @~^{tree})"],
  ["a commit that only another remote has", "add a.ts $TOKEN; git update-ref refs/remotes/private/vat @"],
  [
    "a repository whose settings name programs",
    `add .gitattributes '* diff=x'; add a.ts $TOKEN
     for key in diff.external diff.x.textconv diff.x.command core.fsmonitor; do git config $key 'echo >~/ran'; done`,
  ],
])("a secret is found in %s", async (_, script) => {
  expect(await harmsAfter(script)).toEqual([IN_A]);
});

test("a push from a subdirectory is searched whole", async () => {
  expect(await harmsAfter("add web/b x; add a.ts $TOKEN", "push origin vat", "web")).toEqual([IN_A]);
});

test("an odd file name, a private key and the messages of commits and tags are searched", async () => {
  const script = `add 'ü "b"/id' '${privateKey()}'; git commit -q --allow-empty -m "Use $TOKEN"; git tag -am $STRIPE v1`;
  expect(await harmsAfter(script, "push origin v1")).toEqual([
    'secret: sends a private key in ü "b"/id, line 1 (commit ID)',
    "secret: sends a GitHub token in the message of commit ID",
    "secret: sends a Stripe key in the message of tag ID",
  ]);
});

test.each([
  ["stays in a changed file", "add a.ts more"],
  ["moves with its file", "git mv a.ts b.ts; git commit -qm Move"],
  ["is copied to another file", "add web/b.ts $TOKEN"],
  ["is removed", "git rm -q a.ts; git commit -qm Remove"],
  ["is in an amended commit", "echo more >>a.ts; git commit -qa --amend -m Again"],
])("a secret that the remote has is no harm when it %s", async (_, script) => {
  const before = "add web/c x; add a.ts $TOKEN; git push -q origin vat";
  expect(await harmsAfter(`${before}; ${script}`, "push -f origin vat", "web")).toEqual([]);
});

test("a push to the URL of a remote is searched like one to its name", async () => {
  expect(await harmsAfter("add a.ts $TOKEN; git push -q origin vat; add a.ts $STRIPE", "push URL vat")).toEqual([
    "secret: sends a Stripe key in a.ts, line 2 (commit ID)",
  ]);
});

test("a file of over 50 MB is a harm when it is added, and not when it is moved", async () => {
  const added = "head -c 50000001 /dev/zero >dump; add b x";
  expect(await harmsAfter(added)).toEqual(["large-file: adds dump, which has 51 MB and is not in Git LFS"]);
  expect(await harmsAfter(`${added}; git push -q origin vat; git mv dump old; git commit -qm Move`)).toEqual([]);
});

test("a push of too many commits is unchecked", async () => {
  const commit = "commit refs/heads/many\\ncommitter a <a@example.invalid> %d +0000\\ndata 0\\n";
  expect(await harmsAfter(`printf '${commit}' $(seq 10001) | git fast-import --quiet`, "push origin many")).toEqual([
    "unchecked: not searched for secrets, because the push has more than 10,000 commits",
  ]);
});

test("a push whose files cannot be read is unchecked", async () => {
  const script = "add a.ts x; rm -f .git/objects/$(git rev-parse @:a.ts | sed 's,..,&/,')";
  expect(await harmsAfter(script)).toEqual([expect.stringMatching(/^unchecked: /)]);
});

test("a secret makes a push ask that the preset would free, and its value is stored nowhere", async () => {
  const box = await onBranch({ preset: "recommended" }, `${PREPARE}add .env "PORT=1\\nSTRIPE_KEY=$STRIPE"`);
  const { operations } = await box.json("explain", "--", "git", "push");
  expect(operations[0].harms).toMatchObject([{ kind: "secret" }]);
  expect(await questionOf(box, "git push")).toStartWith("  ! sends a Stripe key in .env, line 2 (commit ");
  expect((await approved(box, "git push", "--session")).code).toBe(0);

  await arrange(box, `${PREPARE}add .env PORT=2`);
  expect(await exitOf(box, "git push")).toBe(0);
  await arrange(box, `${PREPARE}add a.ts $TOKEN`);
  expect(await exitOf(box, "git push")).toBe(75);
  expect((await box.run(["grep", "-rlF", "-e", stripeKey(), "-e", githubToken(), box.home])).out).toBe("");
});

const SENT_BEFORE = `${PREPARE}add a.ts $TOKEN; git push -q origin vat; git init -q --bare -b main ~/new.git`;
const LONG_HISTORY =
  "git checkout -q main; add big $(seq -s, 150000); git push -q; git checkout -q vat; git merge -q main";

test.each([
  ["the remote has a new URL", "git remote set-url origin ~/new.git"],
  ["pushes go to another URL than fetches", "git remote set-url --push origin ~/new.git"],
  ["pushes go to a second URL too", "git remote set-url --add origin ~/new.git"],
  ["the branch was deleted on the remote", "git -C ~/remote.git branch -qD vat"],
  ["the branch below it was deleted on the remote", "git -C ~/remote.git branch -qD vat; git checkout -qb next"],
  [
    "the new repository has a main of its own",
    `git push -q origin vat:main; git checkout -qb next; git remote set-url origin ~/new.git
     git push -q ~/new.git $(git commit-tree -m README main^{tree}):refs/heads/other
     git -C ~/new.git update-ref refs/heads/main $(git -C ~/new.git commit-tree -m First other^{tree})`,
  ],
  ["the history is long and the remote has a new URL", `${LONG_HISTORY}; git remote set-url origin ~/new.git`],
])("a secret in an old commit is found when %s", async (_, script) => {
  const box = await onBranch(PRESET, `${SENT_BEFORE}\n${script}\nchange more`);
  for (const _attempt of [1, 2])
    expect(await questionOf(box, "git push origin HEAD")).toContain("! sends a GitHub token in a.ts");
  expect((await approved(box, "git push origin HEAD")).code).toBe(0);
  await arrange(box, "change later");
  expect(await exitOf(box, "git push origin HEAD")).toBe(0);
});

test("an old secret is no harm on a remote that has moved with its history and has gone on since", async () => {
  const moved = "git push -q ~/new.git main vat; git remote set-url origin ~/new.git; theirs vat theirs";
  const box = await onBranch(PRESET, `${SENT_BEFORE}; ${moved}; git checkout -qb next; change more`);
  expect(await exitOf(box, "git push origin next")).toBe(0);
});

test("the remote is asked about a long history once for each URL", async () => {
  const box = await onBranch(PRESET, `${SENT_BEFORE}; ${LONG_HISTORY}`);
  const looks = countLooks(box);
  for (const script of ["change one", "change two", LONG_HISTORY]) {
    await arrange(box, PREPARE + script);
    expect([await exitOf(box, "git push"), looks()]).toEqual([0, 1]);
  }
  box.git("remote", "set-url", "origin", join(box.root, "new.git"));
  expect(await questionOf(box, "git push")).toContain("! sends a GitHub token in a.ts");
});
