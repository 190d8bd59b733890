import { type Effect, UNKNOWN_REPOSITORY, unknown } from "./effect";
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

/** Undefined for a request that only reads. */
export function readGraphql(parameters: Parameters): Effect[] | undefined {
  const queries = parameters(/^query$/);
  if (queries.includes(undefined)) return [unknown("a GraphQL request that cannot be read beforehand")];
  const code = queries.map((query) => query?.replace(STRING_OR_COMMENT, " ")).join(" ");
  const tokens: string[] = code.match(/\$?\w+|[(){}:]/g) ?? [];
  if (!tokens.includes("mutation")) return undefined;

  const called = new Set(tokens.filter((_, index) => tokens[index + 1] === "("));
  const mayHold = (key: RegExp, text: RegExp): boolean =>
    parameters(key).some((value) => value === undefined || text.test(value));
  const forced = (): boolean =>
    tokens.some((token, index) => token === "force" && tokens[index + 2] !== "false") ||
    mayBeTrue(parameters(/\[force]$/)) ||
    mayHold(/^variables$/, /"force"(?!:false)/);
  if (called.has("updateRef") && forced()) {
    called.delete("updateRef");
    called.add("updateRef:forced");
  }
  if (called.has("updatePullRequestBranch") && mayHold(/./, /\bREBASE\b/)) called.add("updatePullRequestBranch:rebase");

  return MUTATIONS.flatMap(({ names, ...effect }) => {
    const subject = names.split(" ").find((name) => called.has(name));
    return subject ? [{ ...effect, subject, repository: UNKNOWN_REPOSITORY }] : [];
  });
}
