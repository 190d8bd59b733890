import { contextLines, painted } from "../../ask/layout";
import { findRequest, isAwaited, pendingRequests, type Request } from "../../ask/requests";
import { harmsOf, targetOf } from "../../audit/facts";
import { entryNamed, lastEntry } from "../../audit/query";
import { type Logged, operationsOfEntry } from "../../audit/read";
import { shortRef } from "../../gate/preview";
import { Fault } from "../../os/errors";
import { withTilde } from "../../os/paths";
import { isTerminal } from "../../os/terminal";
import { printable, shellWord } from "../../os/text";
import type { OperationRecord } from "../../recognise/record";
import { linesOf, rangeOf } from "../../remote/git";
import { restoreObjects } from "../../remote/keep";
import { changesOf, gitOfRecord } from "../../remote/logged-push";
import { readResult } from "../../remote/results";
import { maskText } from "../../secrets/mask";
import { world } from "../../shim/real-tool";
import { command } from "../command";
import { write } from "../output";

function describeRef({ ref, old, new: sent }: NonNullable<OperationRecord["refs"]>[number]): string {
  if (sent === undefined) return `  ${ref}`;
  return `  ${ref}  ${old === undefined ? "unknown" : (old ?? "nothing")} → ${sent ?? "deleted"}`;
}

/** What it sends, with the files of each commit. A new branch is measured against the remote's other branches. */
function commitsOf(record: OperationRecord): string[] {
  const changes = changesOf(record);
  const tips = changes.flatMap((change) => change.new ?? []);
  if (tips.length === 0) return [];
  const git = gitOfRecord(record, world);
  restoreObjects(record.kept, git);
  const own = changes.map(({ ref }) => `--exclude=${record.remote}/${shortRef(ref)}`).slice(0, 100);
  const others = changes.every(({ old }) => old) ? [] : ["--not", ...own, `--remotes=${record.remote ?? "*"}`];
  const ids = git(
    ["rev-list", "--ignore-missing", "--stdin", ...others],
    rangeOf(
      tips,
      changes.flatMap(({ old }) => old ?? []),
    ),
  );
  if (ids === undefined) return ["  its commits cannot be listed, as the repository is gone"];
  const listing = git(
    ["diff-tree", "--stdin", "-r", "--root", "--always", "--name-status", "--format=%x00%h %an: %s"],
    ids,
  );
  const lines = linesOf(listing).map((line) =>
    line.startsWith("\0") ? `    ${line.slice(1)}` : `      ${line.replace("\t", " ")}`,
  );
  return lines.length > 0 ? ["  sends:", ...lines.map(maskText)] : [];
}

function describeRecord(record: OperationRecord): string[] {
  const { pattern, subject, remote, url, refs = [], lost = [], as_of: asOf } = record;
  const place = [remote, withTilde(url ?? targetOf(record) ?? "")].filter(Boolean).join(" ");
  return [
    "",
    [pattern, subject, place && `→ ${place}`].filter(Boolean).join("  "),
    ...harmsOf([record]).map(({ text }) => `  ! ${text}`),
    // A merge is recorded with a `*`, since its base branch was not looked up.
    ...refs.filter(({ ref }) => pattern.startsWith("git-") || !ref.includes("*")).map(describeRef),
    ...(record.more_refs ? [`  and ${record.more_refs} more refs`] : []),
    ...(asOf === "last-fetch"
      ? ["  the remote was not asked, so the id before each arrow is from your last fetch"]
      : []),
    ...(lost.length > 0 ? ["  discards:"] : []),
    ...lost.map(({ id, author, subject, ref }) => `    ${id.slice(0, 7)} ${author}: ${subject} (${shortRef(ref)})`),
    ...commitsOf(record),
  ];
}

function describe(
  item: Request | Logged,
  facts: Record<string, unknown>,
  records: readonly OperationRecord[],
): string[] {
  const rows = Object.entries({
    time: item.time,
    directory: item.cwd && withTilde(item.cwd),
    agent: item.agent,
    ...facts,
  });
  const lines = rows.flatMap(([name, value]) => (typeof value === "string" ? [`  ${name}: ${value}`] : []));
  return [
    `${item.id ?? "-"}  ${[item.binary, ...item.args].map(shellWord).join(" ")}`,
    ...lines,
    ...records.flatMap(describeRecord),
  ].map(printable);
}

function describeRequest(request: Request): string[] {
  const state = request.answer
    ? `answered (${request.answer.choice})`
    : isAwaited(request.id)
      ? "waiting"
      : "stopped waiting";
  const asked = contextLines(request).map((line) => ({ ...line, text: printable(line.text) }));
  const question = asked.map((line) => (isTerminal(1) ? painted(line) : line.text));
  return [...describe(request, { state }, request.operations ?? []), "", "The question:", ...question];
}

function describeEntry(entry: Logged): string[] {
  const { decision, channel, rule, why, reason } = entry;
  const facts = {
    "asked because": why,
    decision,
    channel,
    rule,
    "reason given": reason,
    "undone by": readResult(entry.id)?.undoneBy,
  };
  return describe(entry, facts, operationsOfEntry(entry));
}

/** A request comes first, so the log is read only if there is none. */
function linesFor(id: string | undefined): string[] | undefined {
  const request = id === undefined ? pendingRequests().findLast((each) => isAwaited(each.id)) : findRequest(id);
  if (request) return describeRequest(request);
  const entry = id === undefined ? lastEntry(() => true) : entryNamed(id);
  return entry && describeEntry(entry);
}

export default command({
  description: "Show a question or a log entry in full",
  examples: ["tollgate show", "tollgate show c41d07"],
  args: {
    id: {
      type: "positional",
      required: false,
      description: "Default: the newest request that waits, or else the last log entry",
    },
  },
  run({ id }) {
    const lines = linesFor(id);
    if (!lines)
      throw new Fault(
        `there is no request or log entry${id ? ` ${id}` : ""}`,
        "`tollgate pending` and `tollgate log` list the ids.",
      );
    write(`${lines.join("\n")}\n`);
  },
});
