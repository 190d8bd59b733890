/**
 * The tools that write, of github/github-mcp-server and of the older @modelcontextprotocol/server-github, under the
 * patterns of their git and gh twins. Every MCP call is looked up here, so this imports nothing that runs.
 */
import { cutsOf, type McpCall } from "./call";

const WRITERS: Readonly<Record<string, string>> = {
  "git-push": "push_files create_or_update_file delete_file create_branch",
  "gh-pr-create": "create_pull_request",
  "gh-pr-merge": "merge_pull_request",
  "gh-pr-edit":
    "update_pull_request update_pull_request_body update_pull_request_title update_pull_request_draft_state " +
    "request_pull_request_reviewers request_copilot_review",
  "gh-pr-close": "update_pull_request_state",
  "gh-branch": "update_pull_request_branch",
  "gh-comment":
    "add_issue_comment add_issue_reaction add_issue_comment_reaction add_comment_to_pending_review " +
    "add_pull_request_review_comment add_pull_request_review_comment_reaction add_reply_to_pull_request_comment " +
    "pull_request_review_write create_pull_request_review submit_pending_pull_request_review " +
    "create_and_submit_pull_request_review create_pending_pull_request_review delete_pending_pull_request_review " +
    "resolve_review_thread unresolve_review_thread discussion_comment_write",
  "gh-issue":
    "issue_write create_issue update_issue update_issue_assignees update_issue_body update_issue_labels " +
    "update_issue_milestone update_issue_state update_issue_title update_issue_type set_issue_fields " +
    "sub_issue_write add_sub_issue remove_sub_issue reprioritize_sub_issue issue_dependency_write",
  "gh-label": "label_write",
  "gh-project": "projects_write add_project_item update_project_item delete_project_item",
  "gh-gist": "create_gist update_gist",
  "gh-repo-create": "create_repository",
  "gh-repo-delete": "delete_repository",
  "gh-repo-fork": "fork_repository",
  "gh-workflow-run": "actions_run_trigger run_workflow rerun_workflow_run rerun_failed_jobs",
  "gh-workflow-stop": "cancel_workflow_run delete_workflow_run_logs",
  "gh-agent-task": "assign_copilot_to_issue assign_copilot_to_issue_with_intent create_pull_request_with_copilot",
  "gh-api-write":
    "star_repository unstar_repository dismiss_notification mark_all_notifications_read " +
    "manage_notification_subscription manage_repository_notification_subscription",
};

/** Names that servers for files, databases and issue trackers use too. */
const COMMON = /^(delete_file|create_branch|run_workflow|(create|update)_issue.*|add_issue_comment)$/;

export function patternOfTool(tool: string): string | undefined {
  return Object.keys(WRITERS).find((pattern) => WRITERS[pattern]?.split(" ").includes(tool));
}

/** The tool of GitHub's that a call writes with. A gateway puts a prefix of its own before the name. */
export function githubTool(call: McpCall): string | undefined {
  const words =
    cutsOf(call)[0]
      ?.join("_")
      .split(/[_.:/-]+/)
      .slice(-8) ?? [];
  const tool = words.map((_, index) => words.slice(index).join("_")).find(patternOfTool);
  const looksLikeGithub = "repo" in call.input || /github/i.test(call.name);
  return tool !== undefined && (looksLikeGithub || !COMMON.test(tool)) ? tool : undefined;
}
