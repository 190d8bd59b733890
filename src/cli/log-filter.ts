/** The options of `tollgate log` as a query. */

import { targetsOf } from "../audit/facts";
import type { Query } from "../audit/query";
import { operationsOfEntry } from "../audit/read";
import { withTilde, workingDirectory } from "../os/paths";
import { oneOf } from "../os/text";
import { DECISIONS } from "../policy/decide";
import { matchesGlob } from "../policy/glob";
import { repositoryOf } from "../state/worktrees";
import { UsageError } from "./command";

const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

export function parseSince(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(text) ?? [];
  if (amount) return Math.max(Date.now() - Number(amount) * (UNIT_SECONDS[unit] ?? 0) * 1000, 0);
  if (text === "today") return new Date().setHours(0, 0, 0, 0);
  // A bare date would be read as UTC, and people mean their own midnight.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  if (Number.isNaN(time))
    throw new UsageError("--since takes an age such as 30m, 2h or 7d, a date such as 2026-12-24, or today");
  return time;
}

function byGlob(key: "pattern" | "decision", glob: string): Query {
  const known = new Map<string, boolean>();
  return (entry) => known.getOrInsertComputed(entry[key], (value) => matchesGlob(glob, value));
}

function byDecision(text: string): Query {
  const glob = text === "allowed" ? "allowed-*" : text;
  if (DECISIONS.some((decision) => matchesGlob(glob, decision))) return byGlob("decision", glob);
  throw new UsageError(
    `there is no decision "${text}"`,
    `Choose ${oneOf([...DECISIONS, "a glob such as 'denied*'"])}.`,
  );
}

function bySince(text: string): Query {
  const since = parseSince(text);
  return ({ time = "" }) => Date.parse(time) >= since;
}

/** A worktree that has been removed is still known by the repository in its entry. */
function here(): Query {
  const repository = repositoryOf(workingDirectory());
  const known = new Map<string, boolean>();
  const isHere = (directory: string): boolean =>
    `${directory}/`.startsWith(repository.replace(/\/?$/, "/")) || repositoryOf(directory) === repository;
  return (entry) => {
    const directory = entry.directory ?? entry.cwd;
    if (directory !== undefined && known.getOrInsertComputed(directory, isHere)) return true;
    return Array.isArray(entry.operations) && entry.operations.some((each) => each?.repository === repository);
  };
}

/** `none` stands for the commands that a person ran. */
function byAgent(glob: string): Query {
  return ({ agent = "none" }) => matchesGlob(glob.toLowerCase(), agent);
}

/** A target may also be given as the table shows it, with `~` for the home. */
function byTarget(text: string): Query {
  const glob = text.toLowerCase();
  const matches = (target: string): boolean =>
    [target, withTilde(target)].some((spelling) => matchesGlob(glob, spelling.toLowerCase()));
  return (entry) => targetsOf(operationsOfEntry(entry)).some(matches);
}

type Options = Partial<Record<"since" | "pattern" | "decision" | "agent" | "target", string>> & { here?: boolean };

export function queryFor({ since, pattern, decision, agent, target, here: onlyHere }: Options): Query {
  const parts = [
    ...(pattern === undefined ? [] : [byGlob("pattern", pattern)]),
    ...(decision === undefined ? [] : [byDecision(decision)]),
    ...(agent === undefined ? [] : [byAgent(agent)]),
    ...(since === undefined ? [] : [bySince(since)]),
    ...(target === undefined ? [] : [byTarget(target)]),
    ...(onlyHere ? [here()] : []),
  ];
  return (entry) => parts.every((matches) => matches(entry));
}
