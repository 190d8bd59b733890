/** The lines above the question: the harm, then what would change. */

import { errorText } from "../os/errors";
import { withTilde } from "../os/paths";
import { counted, listOf, printable } from "../os/text";
import { remoteIdentity } from "../policy/remote";
import { findPattern } from "../recognise/tools/all-tools";
import { HEADS } from "../recognise/tools/git/refs";
import { isPush, type Operation, type Push, type RefUpdate, type World } from "../recognise/vocabulary";
import { type Git, gitIn, linesOf, rangeOf } from "../remote/git";
import { maskText } from "../secrets/mask";
import { harmOf } from "./harm";
import { withTimeLimit } from "./time-limit";

/** What git cannot tell about the commits within this time is left out. */
const PREVIEW_MS = 1500;
/** For what the operations say about themselves, all together. */
const DETAILS_SECONDS = 6;
const SHOWN_COMMITS = 5;
const SHOWN_REFS = 4;
const LONGEST_LINE = 200;

interface Preview {
  harms: string[];
  lines: string[];
}

type Details = ReturnType<NonNullable<Operation["describe"]>>;

export function shortRef(ref: string): string {
  return ref.replace(/^refs\/heads\//, "").replace(/^refs\/tags\//, "tag ");
}

function describeUpdate({ source, destination }: RefUpdate, isUndo?: boolean): string {
  const target = shortRef(destination);
  if (source === undefined) return `delete ${target}`;
  const from = shortRef(source).replace(/^([0-9a-f]{7})[0-9a-f]{33,}$/, "$1");
  if (isUndo) return `put ${target} back to ${from}`;
  return [source, shortRef(source), `tag ${source}`].includes(target) ? target : `${from}:${target}`;
}

function describeRefs({ updates = [], destinations = [], findings, isUndo }: Partial<Push>): string {
  if (updates.length === 0 && findings?.source === "remote") return "no ref would change";
  if (updates.length === 0) return listOf(destinations.filter((ref) => !ref.includes("*")).map(shortRef), SHOWN_REFS);
  // What is destroyed must not hide behind "and 4 more".
  const weight = ({ commit, old, force }: RefUpdate): number =>
    !commit ? 0 : old === commit ? 3 : force && old ? 1 : 2;
  const sorted = updates.toSorted((a, b) => weight(a) - weight(b));
  return listOf(
    sorted.map((update) => describeUpdate(update, isUndo)),
    SHOWN_REFS,
  );
}

/** The repository is named beside it. */
function describeSubject(operation: Operation): string | undefined {
  const { pattern, subject, remote } = operation;
  const action = operation.action?.();
  if (action) return action;
  return pattern.startsWith("gh-pr-") && remote?.urls.length
    ? subject?.replace(/^\S+#(?=\d+$)/, "pull request ")
    : subject;
}

function describeRemote({ remote }: Operation): string {
  const places = remote?.urls.map((url) => withTilde(remoteIdentity(url))).join(", ");
  return remote?.name && places ? `${remote.name} (${places})` : places || remote?.name || "";
}

/** A remote is named with its URL, which is the target. */
function describePlace(operation: Operation): string {
  const { target } = operation;
  const remote = describeRemote(operation);
  if (remote) return remote;
  if (!target?.name) return target?.kind ? `unknown target (no ${target.kind} was found)` : "unknown target";
  const remarks = [target.details, target.protected && "protected", target.local && "on this machine"].filter(Boolean);
  const name = [target.kind, withTilde(target.name)].filter(Boolean).join(" ");
  return name + (remarks.length > 0 ? ` (${remarks.join(", ")})` : "");
}

/** What the commits are measured against: the branch as it stands, so that pushing old work to main shows all of it. */
function knownTo({ updates, remote }: Push): string[] {
  const main = `refs/remotes/${remote?.name}/${remote?.defaultBranch ?? "main"}`;
  const [only, ...others] = updates.filter(({ commit }) => commit);
  if (!only?.old || others.length > 0) return [remote?.name ? `--remotes=${remote.name}` : "--remotes"];
  // A rebased branch brings the default branch's commits along, which are no news.
  return only.force && only.destination !== HEADS + (remote?.defaultBranch ?? "main") ? [only.old, main] : [only.old];
}

function describeCommits(operation: Push, git: Git): { total: string; lines: string[] } {
  const tips = [...new Set(operation.updates.flatMap(({ commit }) => commit ?? []))];
  const list = (...args: string[]): string | undefined =>
    git(["rev-list", "--ignore-missing", ...args, "--stdin", "--not", ...knownTo(operation), "--"], rangeOf(tips, []));
  const rows = tips.length > 0 ? list("--boundary") : undefined;
  if (rows === undefined) return { total: "", lines: [] };
  const commits = linesOf(rows).filter((line) => !line.startsWith("-"));
  const total = commits.length > 0 ? `, ${counted(commits.length, "commit")}` : ", no new commits";
  const [newest] = commits;
  if (!newest) return { total, lines: [] };

  const listed = linesOf(
    git(["rev-list", "--oneline", "--no-walk=unsorted", ...commits.slice(0, SHOWN_COMMITS), "--"]),
  );
  const more =
    listed.length > 0 && commits.length > listed.length ? [`and ${commits.length - listed.length} more`] : [];
  const base = /^-(.+)/m.exec(rows)?.[1] ?? git(["hash-object", "-t", "tree", "--stdin"])?.trim() ?? "";
  const stat = linesOf(git(["diff-tree", "-r", "-M", "--shortstat", base, newest])).map((line) => line.trim());
  return { total, lines: [...listed, ...more, ...stat].map((line) => `    ${line}`) };
}

function staleness({ findings }: Partial<Push>): string[] {
  if (findings?.source === "failed") return ["  the remote could not be asked, so all this is as of the last fetch"];
  return findings?.source === "off" ? ["  check_remote is off, so all this is as of the last fetch"] : [];
}

/** A number or a name alone says little, so an operation with no details of its own gets its pattern's summary. */
function summaryOf(operation: Operation): string[] {
  const { pattern, release, action } = operation;
  const isSaid = pattern.startsWith("git-push") || release || action;
  const summary = isSaid ? undefined : findPattern(pattern)?.summary;
  // "Any other" refers to the patterns that the manual lists before this one.
  return summary ? [`It counts as ${pattern}: ${summary.replace(/^any other /, "a ")}.`] : [];
}

/** The question is put even if its details fail, and says that they are missing. */
function detailsOf(operation: Operation, world: World, online: boolean): Details | undefined {
  try {
    return operation.describe?.(world, online);
  } catch (error) {
    return { lines: [`What it would change could not be found out: ${errorText(error)}`] };
  }
}

function describe(operation: Operation, own: Details | undefined, world: World, ms: number): Preview {
  const commits = isPush(operation) ? describeCommits(operation, gitIn(operation.git, world, ms)) : undefined;
  const what = `${describeSubject(operation) ?? describeRefs(operation)} → ${describePlace(operation)}`.trimStart();
  const headline = `  ${withTilde(operation.directory)}  ${what}${commits?.total ?? ""}`.trimEnd();
  return {
    harms: [...harmOf(operation), ...(own?.harms ?? []).map((line) => `  ! ${line}`)],
    lines: [
      headline,
      ...staleness(operation),
      ...(commits?.lines ?? []),
      ...(own?.lines.length ? own.lines : summaryOf(operation)).map((line) => `    ${line}`),
    ],
  };
}

/** Safe to print. */
export function preview(
  operations: readonly Operation[],
  world: World,
  online: boolean,
  notes: readonly string[],
): Preview {
  const limited = withTimeLimit(world, DETAILS_SECONDS);
  const details = operations.map((operation) => detailsOf(operation, limited, online));
  const deadline = performance.now() + PREVIEW_MS;
  const previews = operations.map((each, at) => describe(each, details[at], world, deadline - performance.now()));
  const unique = (blocks: string[][]): string[] =>
    [...new Map(blocks.map((lines) => [lines.join(), lines])).values()].flat();
  const safe = (line: string): string => {
    const masked = maskText(line);
    return printable(
      line.startsWith("    ") && masked.length > LONGEST_LINE ? `${masked.slice(0, LONGEST_LINE)}…` : masked,
    );
  };
  return {
    harms: unique(previews.map(({ harms }) => harms)).map(safe),
    lines: [...unique(previews.map(({ lines }) => lines)), ...notes.map((note) => `  ${note}`)].map(safe),
  };
}
