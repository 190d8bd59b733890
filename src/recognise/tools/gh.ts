/** A test compares this table with the real gh's own list of commands. `mcp` names the tools of GitHub's MCP servers. */
import type { Code, Line, Sent, Table } from "../tables/format";
import { listsCommand } from "../tables/match";
import { resolveCommand } from "./gh/aliases";
import { deletedHead, deletedTag, rebasedHead, syncedBranch } from "./gh/branches";
import { GH_OPTIONS, isFlagTrue } from "./gh/options";
import * as place from "./gh/targets";

const POST: Sent = { texts: "-t --title -b --body", files: "-F --body-file" };
const REMARK: Sent = { texts: "-c --comment" };
const RELEASE: Sent = { texts: "-t --title -n --notes", files: "-F --notes-file", filesFrom: 1 };

function has(flag: string): Code<boolean> {
  return (line) => isFlagTrue(line, flag);
}

function lacks(flag: string): Code<boolean> {
  return (line) => !isFlagTrue(line, flag);
}

/** Without flags, `repo edit` offers every setting in a menu. */
function editsNo(setting: RegExp): Code<boolean> {
  return ({ options }: Line) => options.length > 0 && !options.some(([name]) => setting.test(name));
}

export const gh: Table = {
  names: ["gh"],
  resolve: (line, world) => resolveCommand(line, (path) => listsCommand(gh, path), world),
  options: GH_OPTIONS,
  secrets: [{ only: "secret|variable", options: "-b --body" }],
  action: (line) => (require("./gh/actions") as typeof import("./gh/actions")).actionOf(line),
  readers: {
    // Its lists of endpoints are long, so only `gh api` loads them.
    api: (line, world) => (require("./gh/api") as typeof import("./gh/api")).readApi(line, world),
    "pr close": deletedHead,
    "pr update-branch": rebasedHead,
    "repo sync": syncedBranch,
    "release delete": deletedTag,
  },
  patterns: [
    {
      id: "gh-pr-create",
      summary: "opening a pull request, with the push that gh makes for it",
      commands: [
        // A dry run may still push. gh finds git through PATH, so that push meets the shim.
        {
          match: "pr create|new",
          except: has("--dry-run"),
          includes: ["git-push"],
          sends: POST,
          details: place.opened,
        },
        { match: "pr revert", sends: POST, details: place.reverted },
      ],
      mcp: "create_pull_request",
      examples: ["gh pr create --fill", "gh pr revert 7", "gh api repos/acme/shop/pulls -f head=fix -f base=main"],
    },
    {
      id: "gh-pr-merge",
      summary: "merging a pull request, now or automatically",
      commands: [
        {
          match: "pr merge",
          except: has("--disable-auto"),
          sends: { ...POST, texts: "-t --subject -b --body" },
          details: place.merged,
        },
      ],
      mcp: "merge_pull_request",
      examples: ["gh pr merge 7 --squash", "gh api -X PUT repos/acme/shop/pulls/7/merge"],
    },
    {
      id: "gh-repo-create",
      summary: "creating a repository, with its first push",
      commands: [{ match: "repo create|new", includes: ["git-push"], details: place.created }],
      mcp: "create_repository",
      examples: ["gh repo create shop --private --source . --push"],
    },
    {
      id: "gh-repo-delete",
      summary: "deleting a repository",
      commands: [{ match: "repo delete", details: place.named }],
      mcp: "delete_repository",
      examples: ["gh repo delete acme/shop", "gh api -X DELETE repos/acme/shop"],
    },
    {
      id: "gh-release-create",
      summary: "creating a release, also a draft",
      commands: [
        { match: "release create|new", sends: RELEASE, details: place.item },
        {
          match: "skill publish",
          except: (line) => isFlagTrue(line, "--dry-run") || isFlagTrue(line, "--fix"),
          includes: ["git-push"],
          details: place.tagged,
        },
      ],
      examples: ["gh release create v1.2.0"],
    },
    {
      id: "gh-unknown",
      summary: "a GraphQL request or an alias that cannot be read beforehand",
      examples: ["gh api graphql --input -"],
    },
    {
      id: "gh-comment",
      optional: true,
      summary: "comments, replies, reactions, resolving a thread, and reviews without a verdict",
      commands: [
        { match: "pr|issue|discussion comment", except: has("-w --web"), sends: POST, details: place.numbered },
        { match: "pr review", except: lacks("-c --comment"), sends: POST, details: place.numbered },
      ],
      mcp: `add_issue_comment add_issue_reaction add_issue_comment_reaction add_comment_to_pending_review
        add_pull_request_review_comment add_pull_request_review_comment_reaction add_reply_to_pull_request_comment
        pull_request_review_write create_pull_request_review submit_pending_pull_request_review
        create_and_submit_pull_request_review create_pending_pull_request_review delete_pending_pull_request_review
        resolve_review_thread unresolve_review_thread discussion_comment_write`,
      examples: [
        "gh pr comment 7 --body Done",
        "gh issue comment 4 --body Done",
        "gh api repos/acme/shop/pulls/7/comments/11/replies -f body=Done",
      ],
    },
    {
      id: "gh-pr-review",
      optional: true,
      summary: "approving a pull request, requesting changes, or dismissing a review",
      // Without a flag it offers every verdict in a menu.
      commands: [{ match: "pr review", except: has("-c --comment"), sends: POST, details: place.numbered }],
      examples: ["gh pr review 7 --approve"],
    },
    {
      id: "gh-pr-edit",
      optional: true,
      summary: "editing a pull request, or marking it ready or a draft",
      commands: [
        { match: "pr edit|ready", sends: POST, details: place.numbered },
        { match: "pr merge", except: lacks("--disable-auto"), details: place.numbered },
      ],
      mcp: `update_pull_request update_pull_request_body update_pull_request_title update_pull_request_draft_state
        request_pull_request_reviewers request_copilot_review`,
      examples: ["gh pr edit 7 --title VAT", "gh pr ready", "gh api -X PATCH repos/acme/shop/pulls/7 -f title=VAT"],
    },
    {
      id: "gh-pr-close",
      optional: true,
      summary: "closing, reopening or locking a pull request",
      commands: [{ match: "pr close|reopen|lock|unlock", sends: REMARK, details: place.numbered }],
      mcp: "update_pull_request_state",
      examples: ["gh pr close 7"],
    },
    {
      id: "gh-branch",
      optional: true,
      summary: "making a branch for an issue, or merging its base into a pull request",
      commands: [
        { match: "issue develop", except: has("-l --list"), details: place.numbered },
        { match: "pr update-branch", except: has("--rebase"), details: place.headOfPullRequest },
      ],
      mcp: "update_pull_request_branch",
      examples: ["gh issue develop 4", "gh pr update-branch 7"],
    },
    {
      id: "gh-issue",
      optional: true,
      summary: "opening, editing, closing or locking an issue or a discussion",
      commands: [
        { match: "issue create|new", except: has("-w --web"), sends: POST, details: place.item },
        { match: "issue edit, discussion create|edit", sends: POST, details: place.numbered },
        { match: "issue close|reopen|lock|unlock|pin|unpin", sends: REMARK, details: place.numbered },
      ],
      mcp: `issue_write create_issue update_issue update_issue_assignees update_issue_body update_issue_labels
        update_issue_milestone update_issue_state update_issue_title update_issue_type set_issue_fields sub_issue_write
        add_sub_issue remove_sub_issue reprioritize_sub_issue issue_dependency_write`,
      examples: ["gh issue create --title Typo", "gh issue close 4"],
    },
    {
      id: "gh-issue-delete",
      optional: true,
      summary: "deleting an issue or a discussion, or moving an issue elsewhere",
      commands: [{ match: "issue delete|transfer", details: place.numbered }],
      examples: ["gh issue delete 4"],
    },
    {
      id: "gh-label",
      optional: true,
      summary: "changing a repository's labels and milestones",
      commands: [{ match: "label clone|create|delete|edit", details: place.item }],
      mcp: "label_write",
      examples: ["gh label delete bug"],
    },
    {
      id: "gh-project",
      optional: true,
      summary: "changing a project or its items",
      commands: [
        {
          match: `project close|copy|create|delete|edit|link|unlink|mark-template|field-create|field-delete,
            project item-add|item-archive|item-create|item-delete|item-edit`,
          sends: { texts: "--title --body --text --readme" },
          details: place.account,
        },
      ],
      mcp: "projects_write add_project_item update_project_item delete_project_item",
      examples: ["gh project item-add 1 --owner acme"],
    },
    {
      id: "gh-gist",
      optional: true,
      summary: "creating, changing or deleting a gist",
      commands: [
        {
          match: "gist create|new",
          sends: { texts: "-d --desc", filesFrom: 0, readsInput: true },
          details: place.account,
        },
        { match: "gist edit", sends: { texts: "-d --desc", files: "-a --add", filesFrom: 1 }, details: place.account },
        { match: "gist delete|rename", details: place.account },
      ],
      mcp: "create_gist update_gist",
      examples: ["gh gist create --public notes.txt"],
    },
    {
      id: "gh-release-edit",
      optional: true,
      summary: "editing a release, publishing a draft, or uploading files",
      commands: [{ match: "release edit|upload", sends: RELEASE, details: place.item }],
      examples: ["gh release edit v1.2.0 --draft=false", "gh release upload v1.2.0 shop.zip"],
    },
    {
      id: "gh-release-delete",
      optional: true,
      summary: "deleting a release or one of its files",
      commands: [{ match: "release delete|delete-asset", details: place.item }],
      examples: ["gh release delete v1.2.0"],
    },
    {
      id: "gh-repo-archive",
      optional: true,
      summary: "archiving a repository",
      commands: [{ match: "repo archive", details: place.named }],
      examples: ["gh repo archive acme/shop"],
    },
    {
      id: "gh-repo-visibility",
      optional: true,
      summary: "making a repository public, private or internal",
      commands: [{ match: "repo edit", except: editsNo(/^visibility$/), details: place.named }],
      examples: ["gh repo edit --visibility public"],
    },
    {
      id: "gh-repo-fork",
      optional: true,
      summary: "forking a repository",
      commands: [{ match: "repo fork", details: place.named }],
      mcp: "fork_repository",
      examples: ["gh repo fork acme/shop"],
    },
    {
      id: "gh-repo-settings",
      optional: true,
      summary: "renaming a repository or changing its other settings",
      commands: [
        { match: "repo edit", except: editsNo(/^(?!.*visibility)/), details: place.named },
        { match: "repo unarchive", details: place.named },
        { match: "repo rename, repo autolink create|new|delete", details: place.item },
      ],
      examples: ["gh repo edit --default-branch next", "gh repo rename store"],
    },
    {
      id: "gh-repo-protection",
      optional: true,
      summary: "changing branch protection, rulesets or environments",
      examples: ["gh api -X DELETE repos/acme/shop/branches/main/protection"],
    },
    {
      id: "gh-access",
      optional: true,
      summary: "changing collaborators, members, keys or webhooks; transferring a repository",
      commands: [
        { match: "repo deploy-key add|delete", details: place.item },
        { match: "ssh-key|gpg-key add|delete", details: place.account },
      ],
      examples: ["gh repo deploy-key add key.pub", "gh api -X PUT repos/acme/shop/collaborators/ada"],
    },
    {
      id: "gh-variable",
      optional: true,
      summary: "setting or deleting a variable",
      commands: [{ match: "variable set|delete|remove", details: place.owned }],
      examples: ["gh variable set REGION"],
    },
    {
      id: "gh-secret",
      optional: true,
      summary: "setting or deleting a secret",
      commands: [{ match: "secret set|delete|remove", except: has("--no-store"), details: place.owned }],
      examples: ["gh secret set DEPLOY_KEY", "gh secret delete DEPLOY_KEY"],
    },
    {
      id: "gh-workflow-run",
      optional: true,
      summary: "starting a workflow, or running one again",
      commands: [
        { match: "workflow run", details: place.item },
        { match: "run rerun", details: place.run },
      ],
      mcp: "actions_run_trigger run_workflow rerun_workflow_run rerun_failed_jobs",
      examples: ["gh workflow run deploy.yml", "gh run rerun 42"],
    },
    {
      id: "gh-workflow-stop",
      optional: true,
      summary: "cancelling a run, deleting runs or caches, or switching a workflow off or on",
      commands: [
        { match: "run cancel|delete", details: place.run },
        { match: "cache delete, workflow disable|enable", details: place.item },
      ],
      mcp: "cancel_workflow_run delete_workflow_run_logs",
      examples: ["gh run cancel 42", "gh workflow disable ci.yml"],
    },
    {
      id: "gh-agent-task",
      optional: true,
      summary: "giving GitHub's coding agent a task",
      commands: [{ match: "agent-task create", details: place.item }],
      mcp: "assign_copilot_to_issue assign_copilot_to_issue_with_intent create_pull_request_with_copilot",
      examples: ["gh agent-task create Tidy"],
    },
    {
      id: "gh-codespace",
      optional: true,
      summary: "creating, changing or deleting a codespace, or opening its ports",
      commands: [{ match: "codespace create|delete|edit|rebuild, codespace ports visibility", details: place.account }],
      examples: ["gh codespace delete --all"],
    },
    {
      id: "gh-api-write",
      optional: true,
      summary: "any other write through gh api. A rule on it also covers the preset's patterns, where gh api is used",
      mcp: `star_repository unstar_repository dismiss_notification mark_all_notifications_read
        manage_notification_subscription manage_repository_notification_subscription`,
      examples: ["gh api -X PUT user/starred/acme/shop"],
    },
  ],
  passes: ["gh pr list", "gh pr create --dry-run", "gh issue create --web", "gh api user", "gh pr merge --help"],
};
