/** Runs the real gh against a loopback stand-in for GitHub, and compares the requests it sent with the pattern. */
import { describe, expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { COMMANDS } from "../../../src/recognise/tools/gh/commands";
import { onCleanUp } from "../../support/cleanup";
import { preparedHome, REAL_GIT, Sandbox } from "../../support/sandbox";
import { CASES, FILES } from "./gh-cases";

const GH = Bun.which("gh") as string;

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

const OWNER = { id: "U_1", login: "acme" };

function pullRequest(number: number) {
  const state = number === 8 ? "MERGED" : "OPEN";
  const head = { headRefName: "feat", headRefOid: "abc123", headRepositoryOwner: OWNER };
  return { id: "PR_1", number, state, baseRefName: "main", mergeStateStatus: "CLEAN", ...head };
}

/** Just enough for each command to reach its write. gh rejects fields that a typed query did not ask for. */
function graphqlData({ query = "", variables = {} as Record<string, number> }) {
  const repository = { id: "R_1", name: "shop", owner: OWNER, defaultBranchRef: { name: "main" } };
  if (query.includes("PullRequestByNumber")) return { repository: { pullRequest: pullRequest(variables.pr_number) } };
  if (query.includes("RepositoryInfo")) return { repository: { ...repository, viewerPermission: "WRITE" } };
  if (query.includes("FindParent")) return { repository: { parent: { name: "shop", owner: { login: "up" } } } };
  if (query.includes("ComparePullRequest")) {
    return { repository: { pullRequest: { baseRef: { compare: { behindBy: 1 } } } } };
  }
  if (query.includes("createRepository")) return { createRepository: { repository } };
  return {};
}

function startGitHub() {
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const path = decodeURIComponent(new URL(request.url).pathname);
      const body = JSON.parse((await request.text()) || "{}");
      requests.push(`${request.method} ${path} ${JSON.stringify({ ...body, query: body.query?.trim() })}`);
      if (path === "/graphql") return Response.json({ data: graphqlData(body) });
      if (body.branch === "diverged") return Response.json({ message: "Merge conflict" }, { status: 409 });
      return Response.json({ id: 1, tag_name: "v1", url: "http://api.github.localhost/repos/acme/shop/releases/1" });
    },
  });
  onCleanUp(() => server.stop(true));
  return { requests, proxy: server.url.origin };
}

const featureBranch = preparedHome(`
  git init -q --template= -b main work
  cd work
  git commit --allow-empty -qm "Start the shop"
  git remote add origin http://github.localhost/acme/shop.git
  git update-ref refs/remotes/origin/main HEAD
  git switch -qc feat
  git commit --allow-empty -qm "Fix the VAT table"
  git update-ref refs/remotes/origin/feat HEAD`);

function checkout(proxy: string, aliases = {}) {
  const box = new Sandbox();
  cpSync(featureBranch(), box.root, { recursive: true });
  for (const [name, text] of Object.entries(FILES)) box.write(`work/${name}`, text);
  box.write(".config/gh/config.yml", Bun.YAML.stringify({ version: "1", aliases }, null, 2));
  box.script("gh", `exec "${GH}" "$@"`);
  box.script("git", `[[ " $* " == *" push "* ]] || exec "${REAL_GIT}" "$@"`);
  // gh speaks plain HTTP to this one host name, and the proxy keeps every request on the stand-in.
  Object.assign(box.env, { GH_HOST: "github.localhost", GH_TOKEN: "test", HTTP_PROXY: proxy, HTTPS_PROXY: proxy });
  Object.assign(box.env, { GH_NO_UPDATE_NOTIFIER: "1", DO_NOT_TRACK: "1", GIT_ALLOW_PROTOCOL: "file" });
  return box;
}

describe.skipIf(!GH)("the real gh (skipped unless it is on PATH)", () => {
  for (const { args, pattern, gh_aliases } of CASES) {
    test(`gh ${args.join(" ")} sends ${pattern ?? "nothing that is watched"}`, async () => {
      const { requests, proxy } = startGitHub();
      const { err } = await checkout(proxy, gh_aliases).run([GH, ...args]);
      const [effect = null] = EFFECTS.find(([, shape]) => requests.some((request) => shape.test(request))) ?? [];
      expect(effect, `${requests.join("\n")}\n${err}`).toBe(pattern);
    });
  }

  for (const { paths, valued } of COMMANDS) {
    test(`the flags of gh ${paths[0]} that take a value are the ones in its help`, async () => {
      const { out } = await checkout(startGitHub().proxy).run([GH, ...paths[0].split(" "), "--help"]);
      const names = [...out.matchAll(/^ +(?:-(\w), )?--([\w-]+) \S+ {2}/gm)].flatMap((match) => match.slice(1));
      expect(out).toContain(`gh ${paths[0]}`);
      expect(valued.split(" ").filter(Boolean).sort()).toEqual(names.filter(Boolean).sort());
    });
  }
});
