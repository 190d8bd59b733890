import { ANY_WRITE, type Effect, UNKNOWN_REPOSITORY, unknown } from "./effect";
import { mayBeTrue, type Parameters } from "./parameters";

const STRING_OR_COMMENT = /"""(?:\\"""|[\s\S])*?(?:"""|$)|"(?:\\.|[^"\\])*"?|#[^\r\n]*/g;

/** The most severe first. Mutations name their targets by opaque ids, so neither repository nor ref is known. */
const MUTATIONS: readonly (Effect & { names: string })[] = [
  { names: "updateRefs", pattern: "git-push-force", also: ["git-push-delete"], destinations: ["refs/*"] },
  { names: "updateRef:forced updatePullRequestBranch:rebase", pattern: "git-push-force", destinations: ["refs/*"] },
  { names: "deleteRef", pattern: "git-push-delete", destinations: ["refs/*"] },
  {
    names: "mergePullRequest enablePullRequestAutoMerge enqueuePullRequest",
    pattern: "gh-pr-merge",
    destinations: ["refs/heads/*"],
  },
  { names: "createRef updateRef createCommitOnBranch mergeBranch", pattern: "git-push", destinations: ["refs/*"] },
  { names: "createRepository cloneTemplateRepository", pattern: "gh-repo-create" },
  { names: "createPullRequest revertPullRequest", pattern: "gh-pr-create" },
  { names: "archiveRepository", pattern: "gh-repo-archive" },
];

/** For every other mutation, by its name. The first that fits counts. */
const AREAS: readonly [name: RegExp, pattern: string][] = [
  [/:verdict$|^dismissPullRequestReview$/, "gh-pr-review"],
  [/Comment$|Reaction$|Upvote$|PullRequestReview|ReviewThread$|AsAnswer$/, "gh-comment"],
  [/^(close|reopen)PullRequest$|:state$/, "gh-pr-close"],
  [
    /^(updatePullRequest|markPullRequestReadyForReview|convertPullRequestToDraft|requestReviews(ByLogin)?|disablePullRequestAutoMerge)$/,
    "gh-pr-edit",
  ],
  [/^(updatePullRequestBranch|createLinkedBranch)$/, "gh-branch"],
  [/Project/, "gh-project"],
  [/^(delete|transfer)(Issue|Discussion)$/, "gh-issue-delete"],
  [/(Issue|Discussion|Labelable|Assignable|Lockable|BlockedBy)$/, "gh-issue"],
  [/Label$/, "gh-label"],
  [/(BranchProtectionRule|Ruleset|Environment)$/, "gh-repo-protection"],
  [/^(updateRepository|unarchiveRepository|updateTopics)$/, "gh-repo-settings"],
];

/** Undefined for a request that only reads. */
export function readGraphql(parameters: Parameters): Effect[] | undefined {
  const queries = parameters(/^query$/);
  if (queries.includes(undefined)) return [unknown("a GraphQL request that cannot be read beforehand")];
  const code = queries.map((query) => query?.replace(STRING_OR_COMMENT, " ")).join(" ");
  const tokens: string[] = code.match(/\$?\w+|[(){}:]/g) ?? [];
  if (!tokens.includes("mutation")) return undefined;

  const mayHold = (key: RegExp, text: RegExp): boolean =>
    parameters(key).some((value) => value === undefined || text.test(value));
  const forced = (): boolean =>
    tokens.some((token, index) => token === "force" && tokens[index + 2] !== "false") ||
    mayBeTrue(parameters(/\[force]$/)) ||
    mayHold(/^variables$/, /"force"(?!:false)/);
  const mayMention = (text: RegExp): boolean => mayHold(/./, text);

  function refine(name: string): string {
    if (name === "updateRef" && forced()) return `${name}:forced`;
    if (name === "updatePullRequestBranch" && mayMention(/\bREBASE\b/)) return `${name}:rebase`;
    if (/^(add|submit)PullRequestReview$/.test(name) && mayMention(/\b(APPROVE|REQUEST_CHANGES)\b/))
      return `${name}:verdict`;
    return name === "updatePullRequest" && mayMention(/\b(OPEN|CLOSED)\b/) ? `${name}:state` : name;
  }

  const called = new Map<string, boolean>();
  for (const [index, token] of tokens.entries()) {
    // Each of GitHub's mutations takes one argument, `input`, which tells it from a field of the result.
    if (tokens[index + 1] === "(") called.set(token, called.get(token) || tokens[index + 2] === "input");
  }
  const refined = new Map([...called].map(([name, takesInput]) => [refine(name), takesInput]));
  const effects: Effect[] = MUTATIONS.flatMap(({ names, ...effect }) => {
    const [subject] = names.split(" ").filter((name) => refined.delete(name));
    return subject ? [{ ...effect, subject, repository: UNKNOWN_REPOSITORY }] : [];
  });
  const others = [...refined.keys()].filter((name) => refined.get(name));
  for (const [pattern, [subject]] of Map.groupBy(others, (name) => AREAS.find(([area]) => area.test(name))?.[1])) {
    effects.push(pattern ? { pattern, subject } : ANY_WRITE);
  }
  return effects.length > 0 ? effects : [ANY_WRITE];
}
