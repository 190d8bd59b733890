/** GitHub's REST endpoints, with the patterns of the commands that do the same. */
import { ANY_WRITE, type Effect, UNKNOWN_REPOSITORY } from "./effect";
import { mayBeTrue, type Parameters } from "./parameters";

/** Matched against `METHOD path`, where the path's `repos/OWNER/REPO` is written `repo`. */
type Endpoint = [request: RegExp, effect: Effect | ((parameters: Parameters, captured: string) => Effect | undefined)];

const ENDPOINTS: readonly Endpoint[] = [
  [/^POST repo\/pulls$/i, { pattern: "gh-pr-create" }],
  [/^PUT repo\/pulls\/[^/]+\/merge(-async)?$/i, { pattern: "gh-pr-merge", destinations: ["refs/heads/*"] }],
  [
    /^POST (user\/repos|(orgs|organizations)\/[^/]+\/repos|repo\/generate)$/i,
    { pattern: "gh-repo-create", repository: UNKNOWN_REPOSITORY },
  ],
  [/^DELETE repo$/i, { pattern: "gh-repo-delete" }],
  [/^POST repo\/releases$/i, { pattern: "gh-release-create" }],

  [/^DELETE repo\/git\/(refs\/.+)$/i, (_, ref) => writes("git-push-delete", "", [ref])],
  [
    /^(?:PATCH|POST) repo\/git\/(refs\/.+)$/i,
    (parameters, ref) => writes(mayBeTrue(parameters(/^force$/)) ? "git-push-force" : "git-push", "", [ref]),
  ],
  [/^POST repo\/git\/refs$/i, (parameters) => writes("git-push", "", parameters(/^ref$/))],
  [/^POST repo\/merges$/i, (parameters) => writes("git-push", "refs/heads/", parameters(/^base$/))],
  [
    /^((PUT|DELETE) repo\/contents\/.+|POST repo\/merge-upstream)$/i,
    (parameters) => writes("git-push", "refs/heads/", parameters(/^branch$/)),
  ],
  [
    /^POST repo\/branches\/(.+)\/rename$/i,
    (parameters, branch) => writes("git-push-delete", "refs/heads/", [branch, ...parameters(/^new_name$/)]),
  ],

  [/^DELETE repo\/releases\/(assets\/)?[^/]+$/i, { pattern: "gh-release-delete" }],
  [
    /^(PATCH|POST) repo$/i,
    (parameters) => (mayBeTrue(parameters(/^archived$/)) ? { pattern: "gh-repo-archive" } : undefined),
  ],
  [
    /^(PATCH|POST) repo$/i,
    (parameters) => (parameters(/^(private|visibility)$/).length > 0 ? { pattern: "gh-repo-visibility" } : undefined),
  ],
  [
    /^(PATCH|POST) repo$/i,
    (parameters) =>
      parameters(/^(?!(archived|private|visibility)$)/).length > 0 || parameters(/^archived$/).includes("false")
        ? { pattern: "gh-repo-settings" }
        : undefined,
  ],
  [
    /^(PUT|DELETE) .*\/(actions|agents|codespaces|dependabot|environments\/[^/]+)\/secrets\//i,
    { pattern: "gh-secret" },
  ],
  [
    /^POST repo\/((actions\/workflows\/.+\/)?dispatches|actions\/(runs|jobs)\/[^/]+\/rerun(-failed-jobs)?)$/i,
    { pattern: "gh-workflow-run" },
  ],
];

/** For a write that none of the above fits, by its path alone. The first that fits counts. */
const AREAS: readonly [path: RegExp, pattern: string | ((parameters: Parameters) => string)][] = [
  [
    /^(repo\/(issues|pulls|commits|releases|comments)|gists)\/(.+\/)?(comments|reactions)(\/|$)|^repo\/comments\//,
    "gh-comment",
  ],
  [/^repo\/pulls\/[^/]+\/reviews\/[^/]+\/dismissals$/, "gh-pr-review"],
  [
    /^repo\/pulls\/[^/]+\/reviews(\/|$)/,
    (parameters) => (parameters(/^event$/).every((event) => event === "COMMENT") ? "gh-comment" : "gh-pr-review"),
  ],
  [/^repo\/pulls\/\d+$/, (parameters) => (parameters(/^state$/).length > 0 ? "gh-pr-close" : "gh-pr-edit")],
  [/^repo\/pulls\/\d+\/requested_reviewers$/, "gh-pr-edit"],
  [/^repo\/pulls\/[^/]+\/update-branch$/, "gh-branch"],
  [/^repo\/issues(\/|$)/, "gh-issue"],
  [/^repo\/(labels|milestones)(\/|$)/, "gh-label"],
  [/^((repo|user|(orgs|users)\/[^/]+)\/)?projects(v2)?(\/|$)/, "gh-project"],
  [/^gists(\/|$)/, "gh-gist"],
  [/^repo\/releases\//, "gh-release-edit"],
  [/^repo\/forks$/, "gh-repo-fork"],
  [/^(repo|orgs\/[^/]+)\/(actions|agents|environments\/[^/]+)\/variables(\/|$)/, "gh-variable"],
  [
    /^repo\/((branches\/.+|tags)\/protection|environments)(\/|$)|^(repo|orgs\/[^/]+)\/rulesets(\/|$)/,
    "gh-repo-protection",
  ],
  [
    /^(repo|user|orgs\/[^/]+)\/((outside_)?collaborators|invitations|members(hips)?|teams|hooks|transfer|(gpg_|ssh_signing_)?keys)(\/|$)/,
    "gh-access",
  ],
  [
    /^repo\/actions\/(caches(\/|$)|artifacts\/|runs\/[^/]+(\/(logs|(force-)?cancel))?$|workflows\/.+\/(dis|en)able$)/,
    "gh-workflow-stop",
  ],
  [
    /^repo\/(topics|autolinks|pages|actions\/permissions|interaction-limits|vulnerability-alerts|automated-security-fixes)(\/|$)/,
    "gh-repo-settings",
  ],
  [/^(user|repo(\/pulls\/[^/]+)?)\/codespaces(\/|$)/, "gh-codespace"],
];

/** These take a body and change nothing. */
const RENDERS = /^POST (markdown(\/raw)?|repo\/releases\/generate-notes)$/i;

export function readRest(method: string, path: string, parameters: Parameters): Effect[] {
  const place = path.replace(/^(repos\/[^/]+|repositories)\/[^/]+/i, "repo");
  const request = `${method} ${place}`;
  const effects = ENDPOINTS.flatMap(([endpoint, effect]) => {
    const match = endpoint.exec(request);
    if (!match) return [];
    return typeof effect === "function" ? (effect(parameters, match[1] ?? "") ?? []) : effect;
  });
  if (effects.length > 0 || RENDERS.test(request)) return effects;
  const [, pattern] = AREAS.find(([area]) => area.test(place.toLowerCase())) ?? [];
  return [pattern ? { pattern: typeof pattern === "string" ? pattern : pattern(parameters) } : ANY_WRITE];
}

/** A name that is missing, unreadable or one of gh's placeholders may be any ref. */
function writes(pattern: string, prefix: string, names: readonly (string | undefined)[]): Effect {
  const destinations = (names.length > 0 ? names : [undefined]).map((name) => {
    const ref = name?.startsWith("refs/") ? name : prefix + (name || "*");
    return ref.startsWith("refs/") ? ref.replace(/[{:].*/s, "*") : "refs/*";
  });
  return { pattern, destinations };
}
