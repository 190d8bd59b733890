import { patterns } from "../../pattern-rows";
import type { Pattern } from "../../vocabulary";

export const GH_PATTERNS: readonly Pattern[] = patterns(
  {
    "gh-pr-create": [
      "opening a pull request, with the push that gh makes for it",
      "gh pr create --fill",
      "gh pr revert 7",
      "gh api repos/acme/shop/pulls -f head=fix -f base=main",
    ],
    "gh-pr-merge": [
      "merging a pull request, now or automatically",
      "gh pr merge 7 --squash",
      "gh api -X PUT repos/acme/shop/pulls/7/merge",
    ],
    "gh-repo-create": ["creating a repository, with its first push", "gh repo create shop --private --source . --push"],
    "gh-repo-delete": ["deleting a repository", "gh repo delete acme/shop", "gh api -X DELETE repos/acme/shop"],
    "gh-release-create": ["creating a release, also a draft", "gh release create v1.2.0"],
    "gh-unknown": ["a GraphQL request or an alias that cannot be read beforehand", "gh api graphql --input -"],
  },
  {
    "gh-comment": [
      "comments, replies, reactions, resolving a thread, and reviews without a verdict",
      "gh pr comment 7 --body Done",
      "gh issue comment 4 --body Done",
      "gh api repos/acme/shop/pulls/7/comments/11/replies -f body=Done",
    ],
    "gh-pr-review": [
      "approving a pull request, requesting changes, or dismissing a review",
      "gh pr review 7 --approve",
    ],
    "gh-pr-edit": [
      "editing a pull request, or marking it ready or a draft",
      "gh pr edit 7 --title VAT",
      "gh pr ready",
      "gh api -X PATCH repos/acme/shop/pulls/7 -f title=VAT",
    ],
    "gh-pr-close": ["closing, reopening or locking a pull request", "gh pr close 7"],
    "gh-branch": [
      "making a branch for an issue, or merging its base into a pull request",
      "gh issue develop 4",
      "gh pr update-branch 7",
    ],
    "gh-issue": [
      "opening, editing, closing or locking an issue or a discussion",
      "gh issue create --title Typo",
      "gh issue close 4",
    ],
    "gh-issue-delete": ["deleting an issue or a discussion, or moving an issue elsewhere", "gh issue delete 4"],
    "gh-label": ["changing a repository's labels and milestones", "gh label delete bug"],
    "gh-project": ["changing a project or its items", "gh project item-add 1 --owner acme"],
    "gh-gist": ["creating, changing or deleting a gist", "gh gist create --public notes.txt"],
    "gh-release-edit": [
      "editing a release, publishing a draft, or uploading files",
      "gh release edit v1.2.0 --draft=false",
      "gh release upload v1.2.0 shop.zip",
    ],
    "gh-release-delete": ["deleting a release or one of its files", "gh release delete v1.2.0"],
    "gh-repo-archive": ["archiving a repository", "gh repo archive acme/shop"],
    "gh-repo-visibility": ["making a repository public, private or internal", "gh repo edit --visibility public"],
    "gh-repo-fork": ["forking a repository", "gh repo fork acme/shop"],
    "gh-repo-settings": [
      "renaming a repository or changing its other settings",
      "gh repo edit --default-branch next",
      "gh repo rename store",
    ],
    "gh-repo-protection": [
      "changing branch protection, rulesets or environments",
      "gh api -X DELETE repos/acme/shop/branches/main/protection",
    ],
    "gh-access": [
      "changing collaborators, members, keys or webhooks; transferring a repository",
      "gh repo deploy-key add key.pub",
      "gh api -X PUT repos/acme/shop/collaborators/ada",
    ],
    "gh-variable": ["setting or deleting a variable", "gh variable set REGION"],
    "gh-secret": ["setting or deleting a secret", "gh secret set DEPLOY_KEY", "gh secret delete DEPLOY_KEY"],
    "gh-workflow-run": ["starting a workflow, or running one again", "gh workflow run deploy.yml", "gh run rerun 42"],
    "gh-workflow-stop": [
      "cancelling a run, deleting runs or caches, or switching a workflow off or on",
      "gh run cancel 42",
      "gh workflow disable ci.yml",
    ],
    "gh-agent-task": ["giving GitHub's coding agent a task", "gh agent-task create Tidy"],
    "gh-codespace": ["creating, changing or deleting a codespace, or opening its ports", "gh codespace delete --all"],
    "gh-api-write": [
      "any other write through gh api. A rule on it covers this table's writes through gh api as well",
      "gh api -X PUT user/starred/acme/shop",
    ],
  },
);

export function isOnByDefault({ pattern }: { pattern: string }): boolean {
  return !GH_PATTERNS.find(({ id }) => id === pattern)?.optional;
}
