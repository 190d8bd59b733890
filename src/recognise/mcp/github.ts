/** A call to one of GitHub's MCP tools as the operations of its twin in git or gh. */
import { secretsInText } from "../leaks";
import { mergeDescription } from "../tools/gh/effect";
import { findRemote, whyNotARemote } from "../tools/gh/repository";
import type { Call, Harm, Operation, Remote, World } from "../vocabulary";
import type { McpCall } from "./call";
import { githubTool, patternOfTool } from "./github-tools";

type Input = McpCall["input"];

function field(input: Input, ...names: string[]): string | undefined {
  const value = names.map((name) => input[name]).find((each) => typeof each === "string" || typeof each === "number");
  return value === undefined || value === "" ? undefined : String(value);
}

/** Some tools do several jobs, and an argument says which. */
function patternOf(tool: string, input: Input): string {
  const usual = patternOfTool(tool) ?? "";
  if (usual === "gh-pr-edit" && input.state) return "gh-pr-close";
  if (usual === "gh-comment" && input.event && input.event !== "COMMENT") return "gh-pr-review";
  if (usual === "gh-workflow-run" && patternOfTool(field(input, "method") ?? "") === "gh-workflow-stop")
    return "gh-workflow-stop";
  return usual;
}

function destinationsOf(pattern: string, input: Input): string[] | undefined {
  if (pattern === "git-push") return [`refs/heads/${field(input, "branch")?.replace(/^(refs\/)?heads\//, "") ?? "*"}`];
  return pattern === "gh-pr-merge" || pattern === "gh-branch" ? ["refs/heads/*"] : undefined;
}

/**
 * Gives the repository as a remote. If the checkout has that remote, its name and default branch are added, so that
 * rules treat the call like a push there.
 */
function remoteOf(repository: string | undefined, call: Call, world: World): Remote {
  if (repository === undefined) return { urls: [] };
  const [named, own] = [findRemote(repository, call, world), findRemote(undefined, call, world)];
  if (!own.name || own.urls[0]?.toLowerCase() !== named.urls[0]?.toLowerCase()) return named;
  const prefix = `refs/remotes/${own.name}/`;
  const head = world.git(["symbolic-ref", "--quiet", `${prefix}HEAD`], call)?.stdout.trim();
  return { ...own, defaultBranch: head?.slice(prefix.length) || undefined };
}

/** The texts and files that a call posts or commits. A file stands as `path` and `content`, alone or in a list. */
function sentSecrets(input: Input): Harm[] {
  const files = [input, ...(Array.isArray(input.files) ? input.files : [])].flatMap((file) =>
    typeof file?.content === "string" ? secretsInText(file.content, field(file, "path", "filename") ?? "the file") : [],
  );
  const texts = ["title", "body", "message", "description"].flatMap((name) => {
    const text = field(input, name);
    return text ? secretsInText(text, `the ${name}`) : [];
  });
  return [...texts, ...files];
}

export function githubOperations(mcp: McpCall, cwd: string, world: World): Operation[] {
  const tool = githubTool(mcp);
  if (tool === undefined) return [];
  const { input } = mcp;
  const pattern = patternOf(tool, input);
  const [owner, name] = [field(input, "owner", "organization"), field(input, "repo", "name")];
  const repository = owner && name ? `${owner}/${name}` : field(input, "repository_full_name", "repo_full_name");
  const number = field(input, "pullNumber", "pull_number", "pr_number", "issue_number");
  const subject = number ? `${repository ?? ""}#${number}` : (repository ?? name);
  const call = { tool: "gh", args: [], cwd, env: process.env };
  const isMerge = pattern === "gh-pr-merge" && repository && number && /^\d+$/.test(number);
  const remote = remoteOf(repository, call, world);
  const harms = sentSecrets(input);
  return [
    {
      pattern,
      directory: cwd,
      remote,
      ...(harms.length > 0 && { harms }),
      unusual: pattern === "gh-pr-create" ? whyNotARemote(remote, call, world) : undefined,
      destinations: destinationsOf(pattern, input),
      // A push is shown by its branch.
      subject: pattern === "git-push" ? undefined : subject,
      ...(isMerge && { describe: mergeDescription({ selector: number, repository }, call) }),
    },
  ];
}
