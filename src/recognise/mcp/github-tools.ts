/** Finds the tools that write, of github/github-mcp-server and of the older @modelcontextprotocol/server-github. */
import { gh } from "../tools/gh";
import { git } from "../tools/git";
import { among } from "../tools/options";
import { type McpCall, nameSplitsOf } from "./call";

/** Names that servers for files, databases and issue trackers use too. */
const COMMON = /^(delete_file|create_branch|run_workflow|(create|update)_issue.*|add_issue_comment)$/;

export function patternOfTool(tool: string): string | undefined {
  return [...git.patterns, ...gh.patterns].find(({ mcp }) => mcp && among(tool, mcp))?.id;
}

/** The tool of GitHub's that a call writes with. A gateway puts a prefix of its own before the name. */
export function githubTool(call: McpCall): string | undefined {
  const words =
    nameSplitsOf(call)[0]
      ?.join("_")
      .split(/[_.:/-]+/)
      .slice(-8) ?? [];
  const tool = words.map((_, index) => words.slice(index).join("_")).find(patternOfTool);
  const looksLikeGithub = "repo" in call.input || /github/i.test(call.name);
  return tool !== undefined && (looksLikeGithub || !COMMON.test(tool)) ? tool : undefined;
}
