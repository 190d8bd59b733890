/** What a person is told about a pull request or a workflow run before it is changed. Only a question loads this. */
import * as v from "valibot";
import { attempt } from "../../../os/errors";
import { counted } from "../../../os/text";
import type { Line } from "../../tables/format";
import type { Call, World } from "../../vocabulary";
import { last } from "../options";
import { isFlagTrue } from "./options";

/** As gh takes them. Both are absent for the pull request of the current branch. */
export interface Merge {
  selector?: string;
  repository?: string;
  asAdmin?: boolean;
}

interface Description {
  harms?: string[];
  lines: string[];
}

/** With the time to start and end gh, this stays within three seconds. */
const GH_TIMEOUT_MS = 2500;
const GIT_TIMEOUT_MS = 500;
const NAMED_CHECKS = 3;

const Text = v.nullish(v.string(), "");
/** A check run has a name and a conclusion, and a commit status has a context and a state. */
const Check = v.object({ name: Text, conclusion: Text, context: Text, state: Text });
const PullRequest = v.object({
  number: v.number(),
  title: Text,
  baseRefName: Text,
  headRefName: Text,
  statusCheckRollup: v.nullish(v.array(Check), []),
});
const Run = v.object({ workflowName: Text, displayTitle: Text, headBranch: Text, status: Text, conclusion: Text });

/** A run's number does not tell whether it tests or deploys. */
export function describeRun(line: Line, world: World): Description {
  const [id] = line.operands;
  if (id === undefined) return { lines: [] };
  const repository = last(line, "-R --repo");
  const which = [...(repository ? [`--repo=${repository}`] : []), "--", id];
  const output = world.gh?.(["run", "view", "--json", Object.keys(Run.entries).join(), ...which], line, GH_TIMEOUT_MS);
  const run = attempt(() => v.parse(Run, JSON.parse(output?.stdout ?? "")));
  if (!run) return { lines: ["its workflow and branch could not be looked up"] };
  return { lines: [`${run.workflowName} on ${run.headBranch} (${run.conclusion || run.status}): ${run.displayTitle}`] };
}

export function describeMerge(merge: Merge, call: Call, world: World, online: boolean): Description {
  const admin = merge.asAdmin ? ["--admin merges past required reviews and checks"] : [];
  if (!online) return { harms: admin, lines: [] };
  const found = lookUp(merge, call, world);
  if (!found) return { harms: admin, lines: ["its title, base and checks could not be looked up"] };

  const { failing = [], pending = [], passed = [] } = Object.groupBy(found.statusCheckRollup, resultOf);
  const counts = Object.entries({ failing, pending, passed }).filter(([, checks]) => checks.length > 0);
  const checks = counts.map(([result, { length }]) => `${length} ${result}`).join(", ") || "none";
  const names = failing.slice(0, NAMED_CHECKS).map(({ name, context }) => name || context);
  const more = failing.length > NAMED_CHECKS ? ` and ${failing.length - NAMED_CHECKS} more` : "";
  const failures = names.length > 0 ? [`${counted(failing.length, "failing check")}: ${names.join(", ")}${more}`] : [];
  return {
    harms: [...failures, ...admin],
    lines: [`#${found.number} ${found.title}`, `${found.headRefName} into ${found.baseRefName}, checks: ${checks}`],
  };
}

function lookUp(
  { selector, repository }: Merge,
  call: Call,
  world: World,
): v.InferOutput<typeof PullRequest> | undefined {
  const fields = Object.keys(PullRequest.entries).join();
  const which = [...(repository ? [`--repo=${repository}`] : []), ...(selector ? ["--", selector] : [])];
  const output = world.gh?.(["pr", "view", "--json", fields, ...which], call, GH_TIMEOUT_MS);
  return attempt(() => v.parse(PullRequest, JSON.parse(output?.stdout ?? "")));
}

function resultOf({ conclusion, state }: v.InferOutput<typeof Check>): "failing" | "pending" | "passed" {
  const result = conclusion || state;
  if (/^(SUCCESS|NEUTRAL|SKIPPED)$/.test(result)) return "passed";
  return /^(|PENDING|EXPECTED|STALE)$/.test(result) ? "pending" : "failing";
}

/** Describes a new pull request. Whatever the flags leave open is taken from the checkout, as gh would take it. */
export function describeCreation(line: Line, remote: string | undefined, world: World): Description {
  const git = (...words: string[]): string => world.git(words, line, GIT_TIMEOUT_MS)?.stdout.trim() ?? "";
  const head = last(line, "H head") || git("branch", "--show-current");
  const base =
    last(line, "B base") ||
    git("config", `branch.${head}.gh-merge-base`) ||
    (remote && git("symbolic-ref", "--short", `refs/remotes/${remote}/HEAD`).slice(remote.length + 1));

  function filledTitle(): string | undefined {
    const fromFirst = isFlagTrue(line, "fill-first");
    if (!remote || !base || !(fromFirst || isFlagTrue(line, "f fill") || isFlagTrue(line, "fill-verbose")))
      return undefined;
    const subjects = git(
      "log",
      "--no-show-signature",
      "--format=%s",
      "--end-of-options",
      `${remote}/${base}..${head}`,
      "--",
    ).split("\n");
    return fromFirst || subjects.length === 1 ? subjects.at(-1) : head.replace(/[-_]/g, " ");
  }

  const title = last(line, "t title") || filledTitle();
  const branches = `${head || "the current branch"} into ${base || "the default branch"}`;
  return { lines: [...(title ? [title] : []), isFlagTrue(line, "d draft") ? `${branches}, as a draft` : branches] };
}
