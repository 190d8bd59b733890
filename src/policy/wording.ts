/** Rules and grants in plain words. */
import { withTilde } from "../os/paths";
import { shortName } from "../recognise/tools/git/refs";
import type { Scope } from "../state/permissions";
import type { Rule } from "./config";
import { loosens } from "./matching";

const NAMES: Readonly<Record<string, string>> = {
  "*": "all watched writes",
  "git-push": "pushes",
  "git-push-*": "force pushes and deletions",
  "git-push-force": "force pushes",
  "git-push-delete": "deletions of branches and tags",
  "gh-pr-create": "new pull requests",
  "gh-pr-edit": "edits of pull requests",
  "gh-pr-merge": "merges",
  "gh-pr-review": "reviews",
  "gh-comment": "comments",
  "gh-pr-close": "commands that close pull requests",
  "gh-issue": "changes to issues",
  "gh-label": "changes to labels",
  "gh-secret": "changes to secrets",
  "gh-variable": "changes to variables",
  "gh-api-write": "other writes through gh api",
  "gh-release-edit": "edits of releases",
  "gh-workflow-stop": "stops of workflows",
  "gh-release-create": "new releases",
  "gh-workflow-run": "workflow runs",
  "kubectl-pod-write": "commands in pods",
  "kubectl-pod-delete": "deletions in pods",
  "vercel-deploy-prod": "vercel deploys to production",
  "http-write": "HTTP writes",
  "http-delete": "HTTP deletions",
  "db-write": "database writes",
  "db-delete": "deletions of data",
  "db-migrate": "migrations",
};

const BY_LAST_WORD: Readonly<Record<string, string>> = {
  write: "writes",
  delete: "deletions",
  deploy: "deploys",
  push: "pushes",
  comment: "comments",
  publish: "publishes",
  apply: "applies",
  upload: "uploads",
  data: "data changes",
  config: "changes of settings",
};

/** What a pattern stands for, in the plural: `merges`, `kubectl writes`, `terraform-apply commands`. */
export function commandsOf({ pattern, lease }: Pick<Scope, "pattern" | "lease">): string {
  if (lease)
    return pattern === "git-push-force" ? "--force-with-lease pushes" : `${commandsOf({ pattern })} with a lease`;
  if (Object.hasOwn(NAMES, pattern)) return NAMES[pattern] as string;
  if (/^\w+-\*$/.test(pattern)) return `all watched ${pattern.slice(0, -2)} writes`;
  const [, tool, last = ""] = /^(\w+)-(\w+)$/.exec(pattern) ?? [];
  return Object.hasOwn(BY_LAST_WORD, last) ? `${tool} ${BY_LAST_WORD[last]}` : `${pattern} commands`;
}

/** `force pushes to vat`, `deletions of vat`. Without `branches` it is the same as `commandsOf`. */
export function commandsOn(what: Pick<Scope, "pattern" | "lease">, branches: string | undefined): string {
  if (!branches) return commandsOf(what);
  if (what.pattern === "git-push-delete") return `deletions of ${branches}${what.lease ? " with a lease" : ""}`;
  return `${commandsOf(what)} to ${branches}`;
}

/** `pushes to vat on github.com/acme/shop` */
export function describeGrant(scope: Scope): string {
  const { refs, targets, repository, shown } = scope;
  if (!refs && !targets && !repository) {
    return `all ${commandsOf(scope)}${shown ? `, also on the protected ${shown.join(", ")}` : ""}`;
  }
  const parts = [
    commandsOn(scope, refs?.map(shortName).join(", ")),
    targets?.length && `on ${targets.map(withTilde).join(", ")}`,
    repository && `from ${withTilde(repository)}`,
  ];
  return parts.filter(Boolean).join(" ");
}

const VERBS: Readonly<Record<Rule["action"], string>> = {
  allow: "Allow",
  ignore: "Allow, without logging,",
  prompt: "Always ask about",
  deny: "Refuse",
};

function branchInWords(branch: string): string {
  return branch === "@default" ? "the default branch" : branch === "*" ? "any branch" : branch;
}

function harmInWords(rule: Rule): string {
  if (!loosens(rule)) return "";
  if (rule.safe || rule.lease) return ", unless they would do harm";
  return rule.safe === false ? ", even if they would do harm or send a secret" : ", even if they would do harm";
}

/** `Allow pushes to main on github.com/acme/shop, unless they would do harm` */
export function ruleInWords(rule: Rule): string {
  const { action, branch, remote, target, directory, lease, agent } = rule;
  const parts = [
    VERBS[action],
    commandsOn(rule, branch && [branch].flat().map(branchInWords).join(" or ")),
    lease === false && "without a lease",
    remote && `on the remote ${remote}`,
    target === null ? "on an unknown target" : target && `on ${target}`,
    directory && `from ${withTilde(directory)}`,
    agent !== undefined && (agent ? "by agents" : "that you run yourself"),
  ];
  return parts.filter(Boolean).join(" ") + harmInWords(rule);
}
