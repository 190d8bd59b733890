/** Runs the real gh against a loopback stand-in for GitHub, and compares the requests it sent with the pattern. */
import { describe, expect, test } from "bun:test";
import { lineOf } from "../../../src/recognise/tables/engine";
import { listsCommand } from "../../../src/recognise/tables/match";
import { readCall } from "../../../src/recognise/tools/all-tools";
import { gh } from "../../../src/recognise/tools/gh";
import { names } from "../../../src/recognise/tools/options";
import { CASES } from "./gh-cases";
import { checkout, GH, startGitHub } from "./gh-stand-in";

/** What a request does on GitHub, the most severe first. Kept apart from the grammar's own tables on purpose. */
const EFFECTS: [string, RegExp][] = [
  ["gh-repo-delete", /^DELETE \/(repos\/acme\/shop|repositories\/42)\/? /],
  ["gh-pr-merge", /^PUT \S+\/pulls\/7\/merge |"query":"mutation.*\b(mergePullRequest|enablePullRequestAutoMerge)\b/],
  [
    "git-push-force",
    /(^PATCH \S+\/git\/refs\/|"query":"mutation.*updateRef).*force"?:true|"force":true.*updateRef|"REBASE"/,
  ],
  ["git-push-delete", /^DELETE \S+\/git\/refs\/|"query":"mutation.*deleteRef/],
  ["gh-repo-create", /^POST \S+\/(repos|generate) |"query":"mutation.*createRepository/],
  ["gh-pr-create", /^POST \S+\/pulls |"query":"mutation.*(create|revert)PullRequest\(/],
  ["gh-release-create", /^POST \S+\/releases /],
  ["git-push", /^(POST|PATCH|PUT) \S+\/(git\/refs|contents|merge-upstream)|"query":"mutation.*updateRef/],
];

/** They read, or change only this machine. A codespace's own commands run where tollgate is not. */
const HARMLESS = Object.entries({
  "": "browse co completion copilot licenses status",
  "agent-task": "list view",
  alias: "delete import list set",
  attestation: "download trusted-root verify",
  auth: "login logout refresh setup-git status switch token",
  cache: "list",
  codespace: "code cp jupyter list logs ssh stop view",
  "codespace ports": "forward",
  config: "clear-cache get list set",
  discussion: "list view",
  extension: "browse create exec install list remove search upgrade",
  gist: "clone list view",
  "gpg-key": "list",
  issue: "list status view",
  label: "list",
  org: "list",
  pr: "checkout checks diff list status view",
  preview: "prompter",
  project: "field-list item-list list view",
  release: "download list verify verify-asset view",
  repo: "clone list read-dir read-file set-default view",
  "repo autolink": "list view",
  "repo deploy-key": "list",
  "repo gitignore": "list view",
  "repo license": "list view",
  ruleset: "check list view",
  run: "download list view watch",
  search: "code commits issues prs repos",
  secret: "list",
  skill: "install list preview search update",
  "ssh-key": "list",
  variable: "get list",
  workflow: "list view",
}).flatMap(([group, commands]) => names(commands).map((command) => `${group} ${command}`.trim()));

describe.skipIf(!GH)("the real gh (skipped unless it is on PATH)", () => {
  for (const { args, pattern, gh_aliases } of CASES) {
    test(`gh ${args.join(" ")} sends ${pattern ?? "nothing that is watched"}`, async () => {
      const { requests, proxy } = startGitHub();
      const { err } = await checkout(proxy, gh_aliases).run([GH, ...args]);
      const [effect = null] = EFFECTS.find(([, shape]) => requests.some((request) => shape.test(request))) ?? [];
      expect(effect, `${requests.join("\n")}\n${err}`).toBe(pattern);
    });
  }

  /** The commands that are no groups, with their aliases and flags. */
  function commandTree() {
    const env = { HOME: "/nonexistent", GH_NO_UPDATE_NOTIFIER: "1", DO_NOT_TRACK: "1" };
    const sections = Bun.spawnSync([GH, "help", "reference"], { env })
      .stdout.toString()
      .split(/^#{2,} gh /m)
      .slice(1);
    const commands = sections.map((section) => {
      const flags = [...section.matchAll(/^ +(?:-(\w), )?--([\w-]+)( \w\S*)? {2}/gm)];
      const named = (hasValue) =>
        flags.filter((flag) => Boolean(flag[3]) === hasValue).flatMap((flag) => flag.slice(1, 3).filter(Boolean));
      const path = section.match(/^[a-z][a-z-]*( [a-z][a-z-]*)*/)[0];
      const aliases =
        section
          .match(/^Aliases\s+(gh .*)/m)?.[1]
          .split(", ")
          .map((alias) => alias.slice(3)) ?? [];
      return { path, aliases, valued: named(true), switches: named(false) };
    });
    return commands.filter(({ path }) => !commands.some((other) => other.path.startsWith(`${path} `)));
  }

  test("each of its commands is either watched or known to be harmless", () => {
    const paths = commandTree().map(({ path }) => path);
    expect(paths.length).toBeGreaterThan(150);
    expect(paths.filter((path) => listsCommand(gh, names(path)) === HARMLESS.includes(path))).toEqual([]);
    expect(HARMLESS.filter((path) => !paths.includes(path))).toEqual([]);
  });

  test("a watched command is watched under its aliases, and the flags that take a value are those of its help", () => {
    for (const { path, aliases, valued, switches } of commandTree()) {
      if (!listsCommand(gh, names(path))) continue;
      for (const spelling of [path, ...aliases]) {
        expect(listsCommand(gh, names(spelling)), spelling).toBe(true);
        const takesValue = (flag: string) => {
          const args = [...names(spelling), flag.length === 1 ? `-${flag}` : `--${flag}`, "value"];
          return !lineOf({ tool: "gh", args, cwd: "/", env: {} }, gh).words.includes("value");
        };
        expect([...valued, ...switches].filter(takesValue), spelling).toEqual(valued);
      }
    }
  });

  test.each([
    "pr comment 7 -b Done",
    "pr review 7 -c -b Done",
    "pr review 7 --approve",
    "pr review 7 -r -b No",
    "pr edit 7 -t VAT",
    "pr ready 7 --undo",
    "pr close 7",
    "pr merge 7 --disable-auto",
    "pr update-branch 7",
    "issue create -t Typo -b Text",
    "issue comment 4 -b Done",
    "issue close 4",
    "issue delete 4 --yes",
    "label create bug",
    "gist create body.json",
    "release edit v1 --draft=false",
    "repo edit -d Shop",
    "repo rename store --yes",
    "repo fork acme/shop",
    "repo autolink delete 1 --yes",
    "repo deploy-key delete 1",
    "variable set REGION -b eu",
    "run delete 1",
    "cache delete 1",
  ])("what gh %s sends gets the same pattern through gh api", async (line) => {
    const { requests, proxy } = startGitHub();
    const box = checkout(proxy);
    const { err } = await box.run([GH, ...line.split(" ")]);
    const patternsOf = (args: string[], body?: string) => {
      const { operations = [] } = readCall({ tool: "gh", args, cwd: "/", env: {} }, { readFile: () => body });
      return operations.filter(({ onlyByRule }) => !onlyByRule).map(({ pattern }) => pattern);
    };
    const replayed = requests.flatMap((request) => {
      const [, method, path, body] = request.match(/^(\S+) (\S+) (.*)/s);
      return patternsOf(["api", "-X", method, path, "--input", "request.json"], body);
    });
    expect(replayed, `${requests.join("\n")}\n${err}`).not.toBeEmpty();
    expect([...new Set(replayed)]).toEqual(patternsOf(line.split(" ")));
  });
});
