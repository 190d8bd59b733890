/** GitHub's REST endpoints that do what a watched command does. */
import { type Effect, UNKNOWN_REPOSITORY } from "./effect";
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
    /^(PUT|DELETE) .*\/(actions|agents|codespaces|dependabot|environments\/[^/]+)\/secrets\//i,
    { pattern: "gh-secret" },
  ],
  [
    /^POST repo\/((actions\/workflows\/.+\/)?dispatches|actions\/(runs|jobs)\/[^/]+\/rerun(-failed-jobs)?)$/i,
    { pattern: "gh-workflow-run" },
  ],
];

export function readRest(method: string, path: string, parameters: Parameters): Effect[] {
  const request = `${method} ${path.replace(/^(repos\/[^/]+|repositories)\/[^/]+/i, "repo")}`;
  return ENDPOINTS.flatMap(([endpoint, effect]) => {
    const match = endpoint.exec(request);
    if (!match) return [];
    return typeof effect === "function" ? (effect(parameters, match[1] ?? "") ?? []) : effect;
  });
}

/** A name that is missing, unreadable or one of gh's placeholders may be any ref. */
function writes(pattern: string, prefix: string, names: readonly (string | undefined)[]): Effect {
  const destinations = (names.length > 0 ? names : [undefined]).map((name) => {
    const ref = name?.startsWith("refs/") ? name : prefix + (name || "*");
    return ref.startsWith("refs/") ? ref.replace(/[{:].*/s, "*") : "refs/*";
  });
  return { pattern, destinations };
}
