import { expect, test } from "bun:test";
import { git } from "../../../src/recognise/tools/git";
import { shop } from "./git-shop";

const MAIN = "refs/heads/main";

function table(expected: Record<string, unknown>, probe: (line: string) => unknown) {
  expect(Object.fromEntries(Object.keys(expected).map((line) => [line, probe(line)]))).toEqual(expected);
}

test("a bare push is described in full, by two look-ups", () => {
  const { box, push, lookUps } = shop();
  box.git("remote", "set-head", "origin", "old");
  expect(push("-c color.ui=never -C work push", { cwd: box.root })).toEqual({
    pattern: "git-push",
    also: [],
    directory: box.work,
    remote: { name: "origin", urls: [box.remote], defaultBranch: "old" },
    destinations: [MAIN],
    updates: [
      {
        source: "main",
        commit: box.git("rev-parse", "main"),
        destination: MAIN,
        old: box.git("rev-parse", "origin/main"),
        force: false,
      },
    ],
    git: { cwd: box.root, env: box.env, options: ["-c", "color.ui=never", "-C", "work"] },
    options: ["-c", "color.ui=never"],
    against: expect.any(Function),
    needsRemote: false,
    lease: false,
    isRefusedByGit: false,
    command: { cwd: box.work, settings: [], skipsHooks: false, addresses: new Map([[box.remote, box.remote]]) },
  });
  expect(lookUps).toHaveLength(2);
});

test("every example has its pattern", () => {
  const { push } = shop();
  for (const { id, examples } of git.patterns) {
    for (const example of examples) expect([example, push(example.slice(4))?.pattern]).toEqual([example, id]);
  }
});

test("destinations are as narrow as can be proved", () => {
  const { push } = shop();
  table(
    {
      "push origin HEAD": [MAIN],
      "push origin feature/x": ["refs/heads/feature/x"],
      "push origin feature/x:main": [MAIN],
      "push origin feature/x main": ["refs/heads/feature/x", MAIN],
      "push origin v1": ["refs/tags/v1"],
      "push origin tag v1": ["refs/tags/v1"],
      "push origin v1:main": [MAIN],
      "push origin HEAD~1:old": ["refs/heads/old"],
      "push origin HEAD:new": ["refs/heads/new"],
      "push --force-with-lease origin HEAD:new": ["refs/heads/new"],
      "push --force origin HEAD:new": ["refs/heads/new", "refs/tags/new"],
      "push origin HEAD:heads/main": [MAIN, "refs/heads/heads/main"],
      "push origin :old": ["refs/heads/old"],
      "push --delete origin v1": ["refs/tags/v1", "refs/heads/v1"],
      "push origin not-made-yet": ["refs/heads/not-made-yet", "refs/tags/not-made-yet"],
      "push --all": ["refs/heads/*"],
      "push --tags": ["refs/tags/*"],
      "push --mirror": ["refs/*"],
      "push origin refs/heads/feature/*": ["refs/heads/feature/*"],
      "-c push.default=matching push": ["refs/heads/*"],
      "-c remote.origin.push=refs/heads/*:refs/for/* push origin main": ["refs/for/main"],
      "subtree -P docs push origin +pages": ["refs/heads/pages"],
    },
    (line) => push(line).destinations,
  );
});

test("a branch whose upstream is main goes to main unless push.default says otherwise", () => {
  const { box, push } = shop();
  box.git("switch", "-qc", "feature/y", "--track", "origin/main");
  table(
    {
      push: [MAIN],
      "-c push.default=upstream push": [MAIN],
      "-c push.default=upstream push origin feature/y": [MAIN],
      "-c push.default=current push": ["refs/heads/feature/y"],
      "-c remote.pushDefault=fork push": ["refs/heads/feature/y"],
      "push origin feature/y": ["refs/heads/feature/y"],
    },
    (line) => push(line).destinations,
  );
});

test("tags follow a push only if an annotated one exists", () => {
  const { box, push } = shop();
  expect(push("push --follow-tags").destinations).toEqual([MAIN]);
  box.git("tag", "-am", "Release", "v2");
  box.git("config", "push.followTags", "true");
  expect(push("push")).toMatchObject({ destinations: [MAIN, "refs/tags/*"], updates: [{}, { source: "v2" }] });
  expect(push("push --no-follow-tags").destinations).toEqual([MAIN]);
});

test("a push lists its milder patterns, and a lease only if nothing else forces", () => {
  const { push } = shop();
  table(
    {
      "push --force-with-lease": "git-push-force lease",
      "push --force-with-lease -f": "git-push-force",
      "push --force-with-lease origin +main": "git-push-force",
      "push --force-with-lease --no-force-with-lease": "git-push",
      "push --force-with-lease origin :old": "git-push-force git-push-delete lease",
      "push --mirror": "git-push-force git-push-delete",
      "push origin :old": "git-push-delete",
      [`push origin ${"0".repeat(40)}:old`]: "git-push-delete",
      "subtree push -Shub -P docs origin pages": "git-push",
      "push origin main :old": "git-push-delete git-push",
      "send-pack --stdin ../remote.git": "git-push-force git-push-delete",
      "http-push https://example.invalid/shop main": "git-push",
      "http-push https://example.invalid/shop --force main": "git-push-force",
      "http-push https://example.invalid/shop main --dry-run": "git-push",
      "http-push -D https://example.invalid/shop old": "git-push-delete",
    },
    (line) => {
      const { pattern, also, lease } = push(line);
      return [pattern, ...also, ...(lease ? ["lease"] : [])].join(" ");
    },
  );
});

test.each([
  "push --git-completion-helper",
  "push origin --help",
  "push -fh",
  "send-pack --stateless-rpc --helper-status https://example.invalid/shop --stdin",
  "http-push --dry-run https://example.invalid/shop main",
  "subtree pull -P push origin main",
])("git %s pushes nothing", (line) => {
  expect(shop().push(line)).toBeUndefined();
});

test("a group of remotes gets one operation for each", () => {
  const { read } = shop();
  const { operations } = read(["-c", "remotes.both=origin /backup.git", "push", "both", "main"]);
  expect(operations).toMatchObject([{ remote: { name: "origin" } }, { remote: { urls: ["/backup.git"] } }]);
  expect(read("-c remotes.both=origin push both -- --force").operations[0].pattern).toBe("git-push-force");
});

test("a mirror sends every ref, also with --all", () => {
  const { updates } = shop().push("-c remote.origin.mirror=true push --all");
  expect(updates).toContainEqual(expect.objectContaining({ destination: "refs/tags/v1", force: true }));
});

test("subtree's approval includes the push that it runs", () => {
  expect(shop().push("subtree push --prefix docs origin pages").includes).toEqual(["git-push"]);
});

test("the remote's URLs are those that git writes to", () => {
  const { box, push } = shop();
  box.git("remote", "add", "hub", "gh:acme/shop");
  box.git("config", "url.https://example.invalid/.insteadOf", "gh:");
  const settings = [
    ["url.https://acme.invalid/.insteadOf", "gh:acme/"],
    ["remote.hub.url", "gh:other/shop"],
    ["url.git@example.invalid:.pushInsteadOf", "gh:other/"],
    ["remote.hub.pushurl", "gh:mirror/one"],
    ["remote.hub.pushurl", "gh:mirror/two"],
  ];
  for (const setting of settings) {
    box.git("config", "--add", ...setting);
    expect(push("push hub").remote.urls).toEqual(box.git("remote", "get-url", "--push", "--all", "hub").split("\n"));
  }
});

test("a relative path starts at the top of the working tree", () => {
  const { box, push } = shop();
  box.write("work/docs/index.md", "");
  expect(push("-C docs push ../remote.git main").remote).toEqual({ urls: [box.remote] });
});

test("a remote's default branch is known when it is named by its URL", () => {
  const { box, push } = shop();
  box.git("remote", "set-head", "origin", "old");
  expect(push(["push", box.remote, "main"]).remote).toEqual({ urls: [box.remote], defaultBranch: "old" });
});

test("the directory is the repository's, however it is chosen", () => {
  const { box, push } = shop();
  const cwd = box.root;
  expect(push("--git-dir=work/.git push", { cwd }).directory).toBe(box.work);
  expect(push("push", { cwd, env: { GIT_DIR: "work/.git" } }).directory).toBe(box.work);
  expect(push("--git-dir remote.git --work-tree tools push", { cwd }).directory).toBe(box.tools);
  expect(push("--git-dir remote.git push", { cwd }).directory).toBe(box.remote);
  box.git("worktree", "add", "-q", "../linked", "bug-fix");
  const inHook = { cwd: `${cwd}/linked`, env: { GIT_DIR: `${box.work}/.git/worktrees/linked` } };
  expect(push("push", inHook).directory).toBe(inHook.cwd);
});

test("a failed look-up never makes a push milder", () => {
  const { box, read, push } = shop();
  const worst = { pattern: "git-push-force", destinations: ["refs/*"] };
  expect(push("push", { failing: "config" })).toMatchObject({ ...worst, also: ["git-push-delete"] });
  expect(push("push origin main", { failing: "config" })).toMatchObject(worst);
  expect(push("push origin HEAD~:old", { failing: "rev-parse" }).destinations).toEqual(["refs/*"]);
  box.git("config", "remote.backup.mirror", "true");
  box.git("config", "branch.main.pushRemote", "backup");
  expect(read("push", { failing: "for-each-ref" }).operations).toContainEqual(expect.objectContaining(worst));
});

test("a remote that is defined outside the config may do anything", () => {
  const { box, push } = shop();
  box.write("work/.git/remotes/ancient", `URL: ${box.remote}\nPush: +main:old\n`);
  expect(push("push ancient")).toMatchObject({ pattern: "git-push-force", destinations: ["refs/*"] });
});

test("outside a repository a push has the pattern of its words", () => {
  const { box, push } = shop();
  expect(push("push origin main", { cwd: box.tools })).toMatchObject({ pattern: "git-push", destinations: ["refs/*"] });
  expect(push("-C missing push").pattern).toBe("git-push");
});

test("a hundred thousand refspecs need no more look-ups than one", () => {
  const { push, lookUps } = shop();
  expect(push(["push", "origin", ...Array(100_000).fill("main"), ":old"]).pattern).toBe("git-push-delete");
  expect(lookUps).toHaveLength(2);
});
