import { readFileSync } from "node:fs";
import { join } from "node:path";
import { splitWords } from "../../../src/recognise/tools/words";

export interface Case {
  args: string[];
  /** With every optional pattern off. */
  pattern: string | null;
  gh_aliases?: Record<string, string>;
}

/** Files in the working directory of every case. */
export const FILES: Record<string, string> = {
  "body.json": '{"title":"Fix","head":"feat","base":"main"}',
  "force.json": '{"sha":"abc123","force":true}',
  "forward.json": '{"sha":"abc123","force":false}',
  "read.graphql": "# no mutation mergePullRequest(here)\r\n{ viewer { login } }",
  "merge.graphql": 'mutation {\r\n  done: mergePullRequest\r\n(input:{pullRequestId:"PR_1"}) { clientMutationId } }',
  "merge.json":
    '{"query":"mutation { \\u006dergePullRequest(input:{pullRequestId:\\"PR_1\\"}) { clientMutationId } }"}',
};

const UPDATE_REF = "'query=mutation($input:UpdateRefInput!) { updateRef(input:$input) { clientMutationId } }'";

const LINES: [line: string, pattern: string | null, aliases?: Record<string, string>][] = [
  ["pr new -H feat -t Fix -b Text", "gh-pr-create"],
  ["pr create -dt --dry-run -b Text -H feat", "gh-pr-create"],
  ["pr create -H feat -t Fix -b Text --dry-run=T", null],
  ["pr create -H feat -t Fix -b Text -dh", null],
  ["pr create -H feat -b Text -th", "gh-pr-create"],
  ["pr create -H feat -t Fix -b Text --help --help=false", "gh-pr-create"],
  ["pr revert 8", "gh-pr-create"],
  ["--help=false pr merge 7 -s", "gh-pr-merge"],
  ["--help pr merge 7 -s", null],
  ["help pr merge", null],
  ["pr -s=true merge 7", "gh-pr-merge"],
  ["pr --repo=acme/shop merge 7 --auto -s", "gh-pr-merge"],
  ["pr -- merge 7 -s", null],
  ["pr close 7", null],
  ["pr close 7 -d", "git-push-delete"],
  ["pr close 7 -dc Bye", "git-push-delete"],
  ["pr close 7 -cd", null],
  ["pr close 7 --delete-branch -d=false", null],
  ["pr update-branch 7", null],
  ["pr update-branch 7 --rebase", "git-push-force"],
  ["repo new shop --public", "gh-repo-create"],
  ["repo delete --yes -- acme/shop", "gh-repo-delete"],
  ["repo sync acme/shop -b main", "git-push"],
  ["repo sync acme/shop -b diverged --force", "git-push-force"],
  ["release delete v1 --yes", null],
  ["release delete v1 --yes --cleanup-tag", "git-push-delete"],
  ["api --method=delete repos/acme/shop/", "gh-repo-delete"],
  ["api -X DELETE repositories/42", "gh-repo-delete"],
  ["api -X DELETE repos/:owner/:repo", "gh-repo-delete"],
  ["api -X DELETE http://api.github.localhost/repos/acme/shop#top", "gh-repo-delete"],
  ["api -X '' repos/acme/shop/pulls -f title=Fix", null],
  ["api -X POST repos/acme/shop/%70ulls", "gh-pr-create"],
  ["api -ftitle=Fix repos/acme/shop/pulls", "gh-pr-create"],
  ["api orgs/acme/repos -f name=shop", "gh-repo-create"],
  ["api repos/acme/shop/releases -f tag_name=v1", "gh-release-create"],
  ["api repos/acme/shop/git/refs -f ref=refs/heads/fix -f sha=abc123", "git-push"],
  ["api -X PUT repos/acme/shop/contents/a.txt -f message=Add -f content=YQ==", "git-push"],
  ["api -X PATCH repos/acme/shop/git/refs/heads/main -F force=false -f sha=abc123", "git-push"],
  ["api -X PATCH repos/acme/shop/git/refs/heads/main --input forward.json", "git-push"],
  ["api -X PATCH repos/acme/shop/git/refs/heads/main --input force.json", "git-push-force"],
  ["api graphql -F query=@read.graphql", null],
  ["api graphql -F query=@merge.graphql", "gh-pr-merge"],
  ["api graphql -f query=@merge.graphql", null],
  ["api /graphql --input merge.json", "gh-pr-merge"],
  [`api graphql -f ${UPDATE_REF} -f input[refId]=R -f input[oid]=abc123`, "git-push"],
  [`api graphql -f ${UPDATE_REF} -f input[refId]=R -F input[force]=true`, "git-push-force"],
  [`api graphql -f 'query=mutation { deleteRef(input:{refId:"R"}) { clientMutationId } }'`, "git-push-delete"],
  ["land 7 --help", null, { land: "pr merge --squash" }],
  ["do 'merge 7 -s'", "gh-pr-merge", { do: "pr $1" }],
  ["do merge 7 -s", "gh-pr-merge", { do: "pr $1" }],
  ["do merge", null, { do: "pr $1 $2 -s" }],
  ["hold '7 -s #'", "gh-pr-merge", { hold: "pr merge $1 --disable-auto" }],
  ["land 7", "gh-pr-merge", { land: "pr merge -s # don't rebase" }],
  ["say 7 --disable-auto", "gh-pr-merge", { say: "pr merge -s -t 'Save $ now' $1" }],
  ["issue land 7", "gh-pr-merge", { "issue land": "pr merge -s" }],
  ["cs land 7", "gh-pr-merge", { "codespace land": "pr merge -s" }],
  ["repo autolink land 7", "gh-pr-merge", { "repo  autolink land": "pr merge -s" }],
  ["co 7", "gh-pr-merge", { co: "pr merge -s" }],
  ["constructor", null],
];

const shared = readFileSync(join(import.meta.dir, "../../cases/tools.jsonl"), "utf8")
  .trim()
  .split("\n");

export const CASES: Case[] = [
  ...shared.map((line) => JSON.parse(line)).filter(({ tool }) => tool === "gh"),
  ...LINES.map(([line, pattern, gh_aliases]) => ({ args: splitWords(line) as string[], pattern, gh_aliases })),
];
