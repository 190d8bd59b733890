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
    "gh-api-write": ["any other write through gh api", "gh api repos/acme/shop/issues -f title=Typo"],
    "gh-release-delete": ["deleting a release or one of its files", "gh release delete v1.2.0"],
    "gh-repo-archive": ["archiving a repository", "gh repo archive acme/shop"],
    "gh-repo-visibility": ["making a repository public, private or internal", "gh repo edit --visibility public"],
    "gh-secret": ["setting or deleting a secret", "gh secret set DEPLOY_KEY", "gh secret delete DEPLOY_KEY"],
    "gh-workflow-run": ["starting a workflow, or running one again", "gh workflow run deploy.yml", "gh run rerun 42"],
  },
);
