/** Sorts the log and the queue by repository and target. Pure: what needs git or the config comes in as `Facts`. */
import type { Request } from "../../ask/requests";
import { harmsOf, type RecordedHarm, targetOf } from "../../audit/facts";
import { hasRun, type Logged, operationsOfEntry } from "../../audit/read";
import type { OperationRecord } from "../../recognise/record";

/** After so many yeses to one question, a rule is suggested. */
const REPEATED = 3;

export interface Facts {
  repositoryOf(directory: string): string;
  /** It was allowed, but the remote rejected it or was not reached. */
  hasFailed(entry: Logged): boolean;
  /** It was a push of what the remote had already. */
  changedNothing(entry: Logged): boolean;
  canBeUndone(entry: Logged): boolean;
  wasUndone(entry: Logged): boolean;
  /** Names the rules that `tollgate allow` would add for it. Undefined if it would add none. */
  rulesFor(entry: Logged): string | undefined;
}

export type Outcome = "ran" | "undone" | "no-op" | "failed" | "refused" | "unanswered" | "waiting";

/** A log entry or a request. Several that are alike are one item, which has the id and the time of the newest. */
export interface Item {
  id: string | null;
  time: string | null;
  agent: string | null;
  binary: string;
  args: readonly string[];
  outcome: Outcome;
  harms: RecordedHarm[];
  count: number;
  /** The command that acts on it. */
  next: string;
}

export const LISTS = ["waiting", "harmful", "refused", "undoable", "repeated"] as const;
export type List = (typeof LISTS)[number];

export interface TargetSummary extends Record<List, Item[]> {
  target: string | null;
  went_out: { agent: string | null; pattern: string; count: number }[];
}

export interface Summary {
  totals: Record<"went_out" | "harmful" | "refused" | "waiting", number>;
  repositories: { repository: string | null; targets: TargetSummary[] }[];
}

type Source = Logged | Request;

/** What the log and the queue have in common. */
interface Event {
  source: Source;
  records: OperationRecord[];
  outcome: Outcome;
  harms: RecordedHarm[];
  repository: string | null;
  target: string | null;
  /** The same for every run of one command line in one place. */
  command: string;
}

function eventOf(source: Source, records: OperationRecord[], outcome: Outcome, facts: Facts): Event {
  const { binary, args, pattern, cwd } = source;
  const main =
    records.find((record) => harmsOf([record]).length > 0) ??
    records.find((record) => record.pattern === pattern) ??
    records[0];
  const directory = main?.repository ?? cwd;
  const repository = directory === undefined ? null : facts.repositoryOf(directory);
  const target = main ? targetOf(main) : null;
  const command = JSON.stringify([cwd, target, binary, args]);
  return { source, records, outcome, harms: harmsOf(records), repository, target, command };
}

function outcomeOf(entry: Logged, facts: Facts): Outcome {
  if (facts.wasUndone(entry)) return "undone";
  if (hasRun(entry)) return facts.hasFailed(entry) ? "failed" : facts.changedNothing(entry) ? "no-op" : "ran";
  return entry.decision === "unanswered" ? "unanswered" : "refused";
}

function hasGoneOut({ outcome }: Pick<Event, "outcome">): boolean {
  return outcome === "ran" || outcome === "undone";
}

function wasStopped({ outcome }: Event): boolean {
  return outcome === "refused" || outcome === "unanswered" || outcome === "failed";
}

/** Oldest first. A question that nobody answered is left out if it was asked again, or still waits. */
function eventsOf(entries: readonly Logged[], requests: readonly Request[], facts: Facts): Event[] {
  const all = [
    ...entries.map((entry) => eventOf(entry, operationsOfEntry(entry), outcomeOf(entry, facts), facts)),
    ...requests.map((request) => eventOf(request, request.operations ?? [], "waiting", facts)),
  ];
  const latest = new Map(all.map((event) => [event.command, event]));
  return all.filter((event) => event.outcome !== "unanswered" || latest.get(event.command) === event);
}

/** One item for each key, newest first. Events without a key are left out. */
function itemsOf(
  events: readonly Event[],
  keyOf: (event: Event) => string | false | undefined,
  verbFor: (event: Event) => string,
): Item[] {
  const groups = Map.groupBy(events.toReversed(), keyOf);
  return [...groups].flatMap(([key, [newest, ...older]]) => {
    if (!key || !newest) return [];
    const { source, outcome, harms } = newest;
    const { id = null, time = null, agent = null, binary, args } = source;
    const next = id === null ? "tollgate log" : `tollgate ${verbFor(newest)} ${id}`;
    return [{ id, time, agent, binary, args, outcome, harms, count: older.length + 1, next }];
  });
}

/** A command with several operations, such as a release, goes out to each of their targets. */
function whatWentOut(events: readonly Event[], target: string | null): TargetSummary["went_out"] {
  const sent = events.filter(hasGoneOut).flatMap(({ source, records }) => {
    const all = records.length > 0 ? records : [{ pattern: source.pattern }];
    // The only command of tollgate's own that has a target is `undo`.
    const isUndo = source.binary === "tollgate" && target !== null;
    const patterns = all
      .filter((record) => targetOf(record) === target)
      .map(({ pattern }) => (isUndo ? "undo" : pattern));
    return [...new Set(patterns)].map((pattern) => ({ agent: source.agent ?? null, pattern }));
  });
  const groups = [...Map.groupBy(sent, (each) => JSON.stringify(each)).values()];
  return groups.flatMap(([first, ...rest]) => (first ? [{ ...first, count: rest.length + 1 }] : []));
}

function summariseTarget(inRepository: readonly Event[], target: string | null, facts: Facts): TargetSummary {
  const events = inRepository.filter((event) => event.target === target);
  const isUndoable = ({ source, outcome }: Event): boolean => outcome === "ran" && facts.canBeUndone(source as Logged);
  const isYes = ({ source, harms }: Event): boolean =>
    "decision" in source && hasRun(source) && source.channel !== undefined && harms.length === 0;
  const verbFor = (event: Event): string =>
    event.outcome === "waiting" ? "approve" : isUndoable(event) ? "undo" : "show";
  const alike = ({ command, outcome, harms }: Event): string => JSON.stringify([command, outcome, harms]);
  const list = (belongs: (event: Event) => boolean, keyOf = alike): Item[] =>
    itemsOf(events, (event) => belongs(event) && keyOf(event), verbFor);
  const byId = ({ source }: Event): string => String(source.id);
  const yeses = itemsOf(
    events,
    (event) => isYes(event) && facts.rulesFor(event.source as Logged),
    () => "allow",
  );
  return {
    target,
    went_out: whatWentOut(inRepository, target),
    waiting: list(({ outcome }) => outcome === "waiting", byId),
    harmful: list(({ harms }) => harms.length > 0),
    refused: list(wasStopped),
    undoable: list(isUndoable, byId),
    repeated: yeses.filter(({ count }) => count >= REPEATED),
  };
}

/** `entries` come oldest first. In the summary, the repository and the target that were used last come first. */
export function summarise(entries: readonly Logged[], requests: readonly Request[], facts: Facts): Summary {
  const events = eventsOf(entries, requests, facts);
  const count = (holds: (event: Event) => boolean): number => events.filter(holds).length;
  const repositories = [...Map.groupBy(events.toReversed(), (event) => event.repository)].map(([repository, own]) => {
    const targets = own.flatMap(({ target, records, outcome }) => [
      target,
      ...(hasGoneOut({ outcome }) ? records.map(targetOf) : []),
    ]);
    const oldestFirst = own.toReversed();
    return { repository, targets: [...new Set(targets)].map((target) => summariseTarget(oldestFirst, target, facts)) };
  });
  const totals = {
    went_out: count(hasGoneOut),
    harmful: count(({ harms }) => harms.length > 0),
    refused: count(wasStopped),
    waiting: count(({ outcome }) => outcome === "waiting"),
  };
  return { totals, repositories };
}
