/** What comes to the gate, and when two of them count as the same. */
import { canonical } from "../os/quick-files";
import { sha256 } from "../os/text";
import { maskArguments } from "../recognise/mask";
import { type Call, isPush, type Operation, type Push, type World } from "../recognise/vocabulary";

/** What a person and the log are told it is. The gate decides nothing by it. */
export interface Label extends Pick<Call, "tool" | "args" | "cwd"> {
  /** What `tollgate exec` was given: a bare name, or a full path. */
  program?: string;
  /** The very file that would run. */
  real?: string;
}

export interface Intent {
  label: Label;
  operations: readonly Operation[];
}

export function shownAs({ tool, args }: Label): { binary: string; args: string[] } {
  return { binary: tool, args: maskArguments(tool, args) };
}

function hash(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts));
}

function pushOf(operation: Operation): unknown[] {
  const { remote, destinations } = operation;
  const updates = isPush(operation) ? operation.updates : undefined;
  return [remote?.urls, destinations, updates?.map((update) => [update.destination, update.commit, update.force])];
}

/** The same for a retry, whatever has been committed since. */
export function commandHash({ tool, args, cwd, program }: Label): string {
  return hash(program ?? tool, args, cwd);
}

/** These very words at this commit. The first release keyed every approval so. */
export function keyByWords({ label, operations }: Intent, world: World): string {
  const parts = operations.map((operation) => {
    const { directory, pattern, subject } = operation;
    const place = isPush(operation) ? operation.git : { options: ["-C", directory], cwd: label.cwd, env: process.env };
    const head = world.git([...place.options, "rev-parse", "--verify", "--quiet", "HEAD"], place);
    return [pattern, canonical(directory), head?.stdout, subject, pushOf(operation)];
  });
  return hash(commandHash(label), parts);
}

function outcomeOf({
  pattern,
  also,
  lease,
  repository,
  remote,
  destinations,
  updates,
  options,
  findings,
}: Push): unknown[] {
  // What a force or a deletion destroys is part of what it does.
  const refs = updates.map(({ destination, commit, force, old }) => [destination, commit, (force || !commit) && [old]]);
  const globs = findings?.source === "remote" ? [] : destinations?.filter((ref) => ref.includes("*"));
  return [
    pattern,
    also,
    lease,
    repository,
    remote?.urls,
    refs.map((ref) => JSON.stringify(ref)).sort(),
    globs,
    options,
  ];
}

/** What an approval is good for: the outcome where all of it is known, however that is spelled. */
export function approvalKey(intent: Intent, world: World): string {
  const { operations } = intent;
  const isKnown = operations.every(isPush) && operations.every(({ options }) => options);
  return isKnown ? hash(operations.map(outcomeOf)) : keyByWords(intent, world);
}

/** The same for one operation that is seen again a level down, with other options or none. */
export function effectHash(label: Label, operation: Operation): string {
  const { tool, args } = operation.by ?? label;
  const what = isPush(operation) && operation.updates.length > 0 ? pushOf(operation) : [tool, args];
  return hash(operation.pattern, canonical(operation.directory), what);
}
