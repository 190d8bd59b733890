/** A loopback stand-in for GitHub, and a checkout whose real gh speaks to it. */
import { cpSync } from "node:fs";
import { onCleanUp } from "../../support/cleanup";
import { preparedHome, REAL_GIT, Sandbox } from "../../support/sandbox";
import { FILES } from "./gh-cases";

export const GH = Bun.which("gh") as string;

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
  if (query.includes("RepositoryInfo"))
    return { repository: { ...repository, viewerPermission: "WRITE", hasIssuesEnabled: true } };
  if (query.includes("IssueByNumber")) {
    return {
      repository: { hasIssuesEnabled: true, issue: { __typename: "Issue", id: "I_1", number: 4, state: "OPEN" } },
    };
  }
  if (query.includes("FindParent")) return { repository: { parent: { name: "shop", owner: { login: "up" } } } };
  if (query.includes("ComparePullRequest")) {
    return { repository: { pullRequest: { baseRef: { compare: { behindBy: 1 } } } } };
  }
  if (query.includes("createRepository")) return { createRepository: { repository } };
  return {};
}

/** `answer` may take a request over. */
export function startGitHub(answer = (_body, _path?): Response | Promise<Response> | undefined => undefined) {
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const path = decodeURIComponent(new URL(request.url).pathname);
      const body = JSON.parse((await request.text()) || "{}");
      requests.push(`${request.method} ${path} ${JSON.stringify({ ...body, query: body.query?.trim() })}`);
      if (path === "/graphql") return answer(body) ?? Response.json({ data: graphqlData(body) });
      if (path.includes("/actions/")) return answer(body, path) ?? Response.json({ id: 1 });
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

export function checkout(proxy: string, aliases = {}) {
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
