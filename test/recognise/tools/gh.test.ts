import { describe, expect, test } from "bun:test";
import { realWorld } from "../../../src/recognise/real-world";
import { readCall } from "../../../src/recognise/tools/all-tools";
import { gh } from "../../../src/recognise/tools/gh";
import { splitWords } from "../../../src/recognise/tools/words";
import { REAL_GIT, Sandbox } from "../../support/sandbox";
import { CASES, FILES } from "./gh-cases";

const CONFIG = "/home/me/.config/gh/config.yml";
const OPTIONAL = gh.patterns.filter(({ optional }) => optional).map(({ id }) => id);

function untouchable(): never {
  throw new Error("the grammar looked beyond the call");
}

/** Reads a call in a world of nothing but `files`, named from /shop. */
function read(line: string | string[], files: Record<string, string> = {}, env = {}) {
  const args = Array.isArray(line) ? line : (splitWords(line) as string[]);
  const readFile = (path: string) => files[path.replace("/shop/", "")];
  const world = { git: untouchable, list: untouchable, readFile };
  return readCall({ tool: "gh", args, cwd: "/shop", env: { HOME: "/home/me", ...env } }, world);
}

function patterns(...call: Parameters<typeof read>) {
  const { operations = [], calls = [] } = read(...call);
  const handedOn = calls.flatMap(({ args }) => read([...args]).operations ?? []);
  return [...operations, ...handedOn].map(({ pattern }) => pattern);
}

function aliases(map = {}) {
  return { [CONFIG]: Bun.YAML.stringify({ aliases: map }, null, 2) };
}

describe("patterns", () => {
  for (const { args, pattern, gh_aliases = {} } of CASES) {
    if (Object.values(gh_aliases).some((expansion) => expansion.startsWith("!"))) continue;
    test(`gh ${args.join(" ")} is ${pattern ?? "not watched"}`, () => {
      const watched = patterns(args, { ...FILES, ...aliases(gh_aliases) }).filter((id) => !OPTIONAL.includes(id));
      expect(watched).toEqual(pattern ? [pattern] : []);
    });
  }

  test.each([
    ["pr create --web", ["gh-pr-create"]],
    ["skills publish --tag v1", ["gh-release-create"]],
    ["skill publish --dry-run", []],
    ["repo sync --force", []],
    ["repo edit --description visibility", ["gh-repo-settings"]],
    ["repo edit", ["gh-repo-visibility", "gh-repo-settings"]],
    ["repo edit --visibility private --accept-visibility-change-consequences", ["gh-repo-visibility"]],
    ["pr close 7 -d", ["git-push-delete", "gh-pr-close"]],
    ["pr review 7", ["gh-pr-review"]],
    ["issue create --web", []],
    ["issue create -t --web", ["gh-issue"]],
    ["issue develop 4 --list", []],
    ["gist new --web notes.txt", ["gh-gist"]],
    ["cs ports visibility 80:public", ["gh-codespace"]],
    ["api markdown -f text=Hi", ["gh-api-write"]],
    ["api -X PATCH repos/acme/shop/pulls/7 -f state=closed", ["gh-pr-close", "gh-api-write"]],
    ["api -X PATCH repos/acme/shop/pulls/7 --input -", ["gh-pr-close", "gh-api-write"]],
    ["api repos/acme/shop/pulls/7/reviews --input -", ["gh-pr-review", "gh-api-write"]],
    ["api -X DELETE repos/acme/shop/labels/comments", ["gh-label", "gh-api-write"]],
    ["api -X PUT orgs/acme/rulesets/1", ["gh-repo-protection", "gh-api-write"]],
    ["api -X PUT repos/acme/shop/branches/release/1.x/protection", ["gh-repo-protection", "gh-api-write"]],
    ["api repos/acme/shop/transfer -f new_owner=ada", ["gh-access", "gh-api-write"]],
    [
      "api graphql -f 'query=mutation { resolveReviewThread(input:$a) { comments(first:1) { id } } }'",
      ["gh-comment", "gh-api-write"],
    ],
    [
      "api graphql -f 'query=mutation { updatePullRequest(input:{state:CLOSED}) { a } }'",
      ["gh-pr-close", "gh-api-write"],
    ],
    [
      "api graphql -f 'query=mutation { createPullRequest(input:$a) { a } addStar(input:$b) { a } }'",
      ["gh-pr-create", "gh-api-write"],
    ],
    [
      "api graphql -f 'query=mutation { deleteBranchProtectionRule(input:$a) { a } }'",
      ["gh-repo-protection", "gh-api-write"],
    ],
    ["secret set KEY --no-store", []],
    ["secret -R acme/shop remove KEY", ["gh-secret"]],
    ["release delete v1 --cleanup-tag", ["git-push-delete", "gh-release-delete"]],
    ["api -X DELETE repos/acme/shop/releases/1", ["gh-release-delete", "gh-api-write"]],
    ["api -X PATCH repos/acme/shop -F archived=true", ["gh-repo-archive", "gh-api-write"]],
    ["api -X PATCH repos/acme/shop -F private=false", ["gh-repo-visibility", "gh-api-write"]],
    ["api -X PATCH repos/acme/shop -f description=Shop", ["gh-repo-settings", "gh-api-write"]],
    ["api -X PUT orgs/acme/actions/secrets/KEY", ["gh-secret", "gh-api-write"]],
    ["api repos/acme/shop/actions/workflows/ci.yml/dispatches -f ref=main", ["gh-workflow-run", "gh-api-write"]],
    ["api -X DELETE https://git.acme.test/api/v3/repos/acme/x/../shop", ["gh-repo-delete"]],
    ["api -X PATCH repos/acme/shop/git/refs/heads/main --input -", ["git-push-force"]],
    ["api repos/acme/shop/issues --input -", ["gh-issue", "gh-api-write"]],
    ["api graphql -f 'query=query($mutation:ID!) { node(id:$mutation) { id } }'", []],
    [
      `api graphql -f 'query=mutation { addComment(input:{body:"""a " deleteRef(b)"""}) { id } }'`,
      ["gh-comment", "gh-api-write"],
    ],
    [`api graphql -f 'query=mutation { a(b:"#") { c } deleteRef,(d:1) { c } }'`, ["git-push-delete"]],
    [
      "api graphql -f 'query=mutation { createRef(a:1) { b } mergePullRequest(a:1) { b } }'",
      ["gh-pr-merge", "git-push"],
    ],
    ["api graphql -f 'query=mutation($f:Boolean) { updateRef(input:{force:$f}) { a } }'", ["git-push-force"]],
  ])("gh %s is %j once every pattern is on", (line, expected) => {
    expect(patterns(line)).toEqual(expected);
  });

  test.each(["--input -", "-F query=@-", "-F query=@/dev/stdin", "-F query=@missing", "--input broken.json"])(
    "a GraphQL request from %s cannot be told, so it asks",
    (source) => {
      const files = { "broken.json": "{", "/dev/stdin": "{ viewer { login } }" };
      expect(patterns(`api graphql ${source}`, files)).toEqual(["gh-unknown"]);
    },
  );

  test("the commands that push include that push", () => {
    for (const line of ["pr create --fill", "repo create shop --source . --push", "skill publish"]) {
      expect(read(line).operations?.[0].includes).toEqual(["git-push"]);
    }
  });

  test("everyday commands need neither a file nor a process", () => {
    let looks = 0;
    const look = () => void looks++;
    const lines =
      "|--version|pr list|pr view 7|issue create|run watch|auth status|api user|repo clone a/b|secret set A";
    for (const line of lines.split("|")) {
      readCall(
        { tool: "gh", args: line.split(" "), cwd: "/", env: {} },
        { git: look, readFile: look, list: untouchable },
      );
    }
    expect(looks).toBe(0);
  });

  test("a very long command line is read", () => {
    const fields = Array.from({ length: 100_000 }, (_, index) => `-fkey${index}=value`);
    expect(patterns(["post", ...fields], aliases({ post: "api user/repos" }))).toEqual(["gh-repo-create"]);
  });
});

describe("aliases", () => {
  const land = "aliases:\n  land: pr merge\n";

  test("a shell alias is handed on as a script with its arguments", () => {
    expect(read("-R acme/shop ship 7", aliases({ ship: '!gh pr merge "$@"' })).scripts).toEqual([
      {
        line: 'gh pr merge "$@"',
        args: ["-R", "acme/shop", "7"],
        cwd: "/shop",
        env: expect.objectContaining({ HOME: "/home/me" }),
      },
    ]);
  });

  test("the config is looked for where gh looks", () => {
    const env = { GH_CONFIG_DIR: "own", XDG_CONFIG_HOME: "/xdg" };
    expect(patterns("land", { "own/config.yml": land }, env)).toEqual(["gh-pr-merge"]);
    expect(patterns("land", { "/xdg/gh/config.yml": land, [CONFIG]: land }, env)).toEqual([]);
    expect(patterns("land", { "/xdg/gh/config.yml": land }, { ...env, GH_CONFIG_DIR: "" })).toEqual(["gh-pr-merge"]);
  });

  test.each([
    "# mine\r\naliases:\r\n    land: 'pr merge' # squash?\r\n",
    "aliases:\n  land: |-\n    pr\n    merge\n",
    "---\naliases: {land: pr merge}\n---\nother: 1\n",
  ])("the alias in %j is found", (text) => {
    expect(patterns("land", { [CONFIG]: text })).toEqual(["gh-pr-merge"]);
  });

  test.each(["", "aliases:\n", "# nothing\n"])("the config %j has no aliases", (text) => {
    expect(read("land", { [CONFIG]: text })).toEqual({});
  });

  test("with a broken config a possible alias asks and a built-in command passes", () => {
    const files = { [CONFIG]: "aliases: {land: [" };
    expect(patterns("land", files)).toEqual(["gh-unknown"]);
    expect(patterns("project delete 1", files)).toEqual(["gh-unknown", "gh-project"]);
    expect(patterns("pr list", files)).toEqual([]);
  });

  // The real gh accepts one on some runs only: it registers its aliases in random order.
  test("an alias of an alias is followed", () => {
    expect(patterns("go 7", aliases({ go: "land", land: "pr merge" }))).toEqual(["gh-pr-merge"]);
  });

  test("a loop of aliases ends and asks", () => {
    expect(patterns("a", aliases({ a: "b x", b: "a y" }))).toEqual(["gh-unknown"]);
  });

  test("an expansion that no default pattern covers is handed on for the watchlist", () => {
    const { calls } = read("drop 7", aliases({ drop: "issue delete" }));
    expect(calls).toMatchObject([{ tool: "gh", args: ["issue", "delete", "7"] }]);
  });

  test("an alias reaches an optional pattern", () => {
    expect(patterns("deploy", aliases({ deploy: "workflow run deploy.yml" }))).toEqual(["gh-workflow-run"]);
  });
});

test.each([
  ["pr create --fill", false],
  ["pr create --fill -R Acme/Shop", false],
  ["pr create --fill -R me/shop", false],
  ["api repos/acme/shop/pulls -f head=fix", false],
  ["pr merge 7 -R stranger/project", false],
  ["pr create --fill --repo stranger/project", true],
  ["pr create --fill --repo git.acme.test/acme/shop", true],
  ["pr revert https://github.com/stranger/project/pull/7", true],
  ["api repos/stranger/project/pulls -f head=fix", true],
  ["api graphql -f 'query=mutation { createPullRequest(input:$a) { a } }'", true],
])("whether gh %s opens a pull request outside the remotes is %p", (line, isOutside) => {
  const box = new Sandbox();
  box.git("init", "-q");
  box.git("remote", "add", "origin", "git@work-alias:me/shop.git");
  box.git("remote", "add", "upstream", "https://github.com/acme/shop");
  const call = { tool: "gh", args: splitWords(line), cwd: box.work, env: box.env };
  const [{ unusual }] = readCall(
    call,
    realWorld(() => REAL_GIT),
  ).operations;
  expect(unusual !== undefined).toBe(isOutside);
});

test.each([
  ["pr create -t Fix -b 'use KEY'", true],
  ["issue comment 4 --body-file notes.md", true],
  ["gist create notes.md", true],
  ["release create v1 'notes.md#Notes'", true],
  ["api repos/acme/shop/issues -f 'body=use KEY'", true],
  ["pr create -t Fix -b 'use the key'", false],
  ["secret set TOKEN -b KEY", false],
])("whether gh %s posts a credential is %p", (line, posts) => {
  const key = `gh${"p"}_${"aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iL2oR4"}`;
  const box = new Sandbox();
  box.write("work/notes.md", `Log in with ${key}\n`);
  const call = { tool: "gh", args: splitWords(line.replace("KEY", key)), cwd: box.work, env: box.env };
  const [{ harms = [] }] = readCall(
    call,
    realWorld(() => undefined),
  ).operations;
  expect(harms.map(({ kind }) => kind)).toEqual(posts ? ["secret"] : []);
});

describe("where it lands", () => {
  const SHOP = "https://github.com/acme/shop";

  test.each([
    ["pr merge 7 -R acme/other -R acme/shop", { GH_REPO: "acme/other" }, [SHOP]],
    ["pr merge 7", { GH_REPO: "acme/shop" }, [SHOP]],
    ["pr merge https://www.github.com/acme/shop/pull/7 -R acme/other", {}, [SHOP]],
    ["pr merge 7 -R git@github.com:acme/shop.git", {}, [SHOP]],
    ["pr merge 7 -R https://me:secret@github.com/acme/shop", {}, [SHOP]],
    ["release create v1 -R acme/shop", { GH_HOST: "git.acme.test" }, ["https://git.acme.test/acme/shop"]],
    ["repo delete git.acme.test/acme/shop", {}, ["https://git.acme.test/acme/shop"]],
    ["repo delete shop", {}, []],
    ["repo create", {}, []],
    ["secret set KEY --org acme -R acme/shop", {}, []],
    ["api -X DELETE https://api.github.com/repos/acme/shop", {}, [SHOP]],
    ["api -X DELETE repos/acme/shop --hostname git.acme.test", {}, ["https://git.acme.test/acme/shop"]],
    ["api -X DELETE repos/{owner}/{repo}", { GH_REPO: "acme/shop" }, [SHOP]],
    ["api -X DELETE repos/{owner}/other", { GH_REPO: "acme/shop" }, []],
    ["api repos/acme/template/generate -f name=shop", {}, []],
  ])("gh %s with %j acts on %j", (line, env, urls) => {
    expect(read(line, {}, env).operations?.[0].remote).toEqual({ urls });
  });

  test.each([
    ["pr merge 7 -R acme/shop", "acme/shop#7"],
    ["pr merge '#7' -R acme/shop", "acme/shop#7"],
    ["pr comment https://github.com/acme/shop/pull/7/files -R acme/other", "acme/shop#7"],
    ["api -X PUT repos/acme/shop/pulls/7/merge", "acme/shop#7"],
    ["pr merge 7-vat -R acme/shop", "7-vat"],
    ["issue create -R acme/shop -t Typo", "acme/shop"],
  ])("the subject of gh %s is %s", (line, subject) => {
    expect(read(line).operations?.[0].subject).toBe(subject);
  });

  test("the only host that gh is logged in to is the default", () => {
    const files = { "/home/me/.config/gh/hosts.yml": "git.acme.test:\n  user: me\n" };
    expect(read("repo delete acme/shop", files).operations?.[0].remote?.urls).toEqual([
      "https://git.acme.test/acme/shop",
    ]);
  });

  test("a checkout's repository is its only remote, or the one that set-default chose", () => {
    const box = new Sandbox();
    const call = { tool: "gh", args: ["pr", "merge"], cwd: box.work, env: box.env };
    const world = realWorld(() => REAL_GIT);
    const remote = () => readCall(call, world).operations?.[0].remote;
    expect(remote()).toEqual({ urls: [] });
    box.git("init", "-q");
    box.git("remote", "add", "origin", "git@github.com:me/shop.git");
    expect(remote()).toEqual({ name: "origin", urls: ["https://github.com/me/shop"] });
    box.git("remote", "add", "upstream", SHOP);
    expect(remote()).toEqual({ urls: [] });
    box.git("config", "remote.upstream.gh-resolved", "base");
    expect(remote()).toEqual({ name: "upstream", urls: [SHOP] });
    box.git("config", "remote.upstream.gh-resolved", "acme/other");
    expect(remote()).toEqual({ urls: ["https://github.com/acme/other"] });
  });

  test.each([
    ["api -X DELETE repos/acme/shop/git/refs/heads/feature%2Fcart", ["refs/heads/feature/cart"]],
    ["api -X DELETE repos/acme/shop/git/refs/heads/{branch}", ["refs/heads/*"]],
    ["api repos/acme/shop/git/refs -f ref=refs/tags/v1", ["refs/tags/v1"]],
    ["api repos/acme/shop/git/refs --input -", ["refs/*"]],
    ["api -X PUT repos/acme/shop/contents/a.txt -f branch=fix", ["refs/heads/fix"]],
    ["api -X PUT repos/acme/shop/contents/a.txt", ["refs/heads/*"]],
    ["api repos/acme/shop/branches/old/rename -f new_name=new", ["refs/heads/old", "refs/heads/new"]],
    ["pr close me:feature/cart -d", ["refs/heads/feature/cart"]],
    ["pr close '#7' -d", ["refs/heads/*"]],
    ["release delete v1 --cleanup-tag", ["refs/tags/v1"]],
    ["repo sync acme/shop -b main --force", ["refs/heads/main"]],
  ])("gh %s may write %j", (line, destinations) => {
    expect(read(line).operations?.[0].destinations).toEqual(destinations);
  });
});
