import type { Pattern } from "../../vocabulary";

export const GH_PATTERNS: readonly Pattern[] = [
  {
    id: "gh-pr-create",
    summary: "opening a pull request, with the push that gh makes for it",
    examples: ["gh pr create --fill", "gh pr revert 7", "gh api repos/acme/shop/pulls -f head=fix -f base=main"],
  },
  {
    id: "gh-pr-merge",
    summary: "merging a pull request, now or automatically",
    examples: ["gh pr merge 7 --squash", "gh api -X PUT repos/acme/shop/pulls/7/merge"],
  },
  {
    id: "gh-repo-create",
    summary: "creating a repository, with its first push",
    examples: ["gh repo create shop --private --source . --push"],
  },
  {
    id: "gh-repo-delete",
    summary: "deleting a repository",
    examples: ["gh repo delete acme/shop", "gh api -X DELETE repos/acme/shop"],
  },
  { id: "gh-release-create", summary: "creating a release, also a draft", examples: ["gh release create v1.2.0"] },
  {
    id: "gh-unknown",
    summary: "a GraphQL request or an alias that cannot be read beforehand",
    examples: ["gh api graphql --input -"],
  },
  {
    id: "gh-api-write",
    summary: "any other write through gh api",
    optional: true,
    examples: ["gh api repos/acme/shop/issues -f title=Typo"],
  },
  {
    id: "gh-release-delete",
    summary: "deleting a release or one of its files",
    optional: true,
    examples: ["gh release delete v1.2.0"],
  },
  { id: "gh-repo-archive", summary: "archiving a repository", optional: true, examples: ["gh repo archive acme/shop"] },
  {
    id: "gh-repo-visibility",
    summary: "making a repository public, private or internal",
    optional: true,
    examples: ["gh repo edit --visibility public"],
  },
  {
    id: "gh-secret",
    summary: "setting or deleting a secret",
    optional: true,
    examples: ["gh secret set DEPLOY_KEY", "gh secret delete DEPLOY_KEY"],
  },
  {
    id: "gh-workflow-run",
    summary: "starting a workflow, or running one again",
    optional: true,
    examples: ["gh workflow run deploy.yml", "gh run rerun 42"],
  },
];
