/** Decides when two operations count as the same, so that an approval of one covers the other. */
import { canonical } from "../os/quick-files";
import { sha256 } from "../os/text";
import { isPush, type Operation, type Push, type World } from "../recognise/vocabulary";
import type { Label } from "./intent";

export function hash(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts));
}

/** A push is known by what it does to the remote, however it is spelled. */
function outcomeOf(push: Push): unknown[] {
  const { lease, repository, remote, destinations, updates, options, findings } = push;
  // What a force or a deletion overwrites is part of what it does.
  const refs = updates.map(({ destination, commit, force, old }) => [destination, commit, (force || !commit) && [old]]);
  const globs = findings?.source === "remote" ? [] : destinations?.filter((ref) => ref.includes("*"));
  return [lease, repository, remote?.urls, refs.map((ref) => JSON.stringify(ref)).sort(), globs, options];
}

/** Anything else is known by the words of the command that does it, by where it goes, and by the commit at hand. */
function commandOf(operation: Operation, label: Label, world: World): unknown[] {
  const { directory, target, subject, remote, destinations, by = label } = operation;
  const place = isPush(operation) ? operation.git : { options: ["-C", directory], cwd: label.cwd, env: process.env };
  const head = world.git([...place.options, "rev-parse", "--verify", "--quiet", "HEAD"], place)?.stdout;
  const where = [canonical(directory), target?.name, target?.details, remote?.urls, destinations];
  return [by.tool, by.args, where, subject, head, operation.covers, isPush(operation) && outcomeOf(operation)];
}

/** The hash of everything that an operation does. A yes to one command covers exactly this. */
export function effectOf(operation: Operation, label: Label, world: World): string {
  const isFullyKnown = isPush(operation) && operation.options !== undefined;
  const what = isFullyKnown ? outcomeOf(operation) : commandOf(operation, label, world);
  return hash(operation.pattern, operation.also, what);
}
