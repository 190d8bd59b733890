/** Decides when two operations count as the same, so that an approval of one covers the other. */
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../os/errors";
import { isDescriptor } from "../os/paths";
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

/** A larger file is usually a build's output, which differs each time that the same line makes and sends it. */
const LARGEST_COVERED_BYTES = 1_000_000;

/** Hashes the files that the words name, as in `fix.sh`, `--values=web.yaml`, `body=@note.md` or `file://policy.json`. */
function namedFiles({ args, cwd }: Label): unknown[] {
  const names = args.flatMap((word) => [word, word.replace(/^[^=@:]*(=@?|@|:\/\/)/, "")]);
  return [...new Set(names)].flatMap((name) => {
    const path = resolve(cwd, name);
    const stats = isDescriptor(path) ? undefined : attempt(() => statSync(path));
    // A file in /proc claims to be empty and may never end.
    const isCovered = stats?.isFile() && stats.size > 0 && stats.size <= LARGEST_COVERED_BYTES;
    return isCovered ? [[name, attempt(() => Bun.SHA256.hash(readFileSync(path), "hex"))]] : [];
  });
}

/** Anything else is known by its command's words and the files they name, by where it goes, and by the commit at hand. */
function commandOf(operation: Operation, label: Label, world: World): unknown[] {
  const { directory, target, subject, remote, destinations, by = label } = operation;
  const place = isPush(operation) ? operation.git : { options: ["-C", directory], cwd: label.cwd, env: process.env };
  const head = world.git([...place.options, "rev-parse", "--verify", "--quiet", "HEAD"], place)?.stdout;
  const where = [canonical(directory), target?.name, target?.details, remote?.urls, destinations];
  const content = [head, operation.covers, isPush(operation) ? outcomeOf(operation) : namedFiles(label)];
  return [by.tool, by.args, where, subject, content];
}

/** The hash of everything that an operation does. A yes to one command covers exactly this. */
export function effectOf(operation: Operation, label: Label, world: World): string {
  const isFullyKnown = isPush(operation) && operation.options !== undefined;
  const what = isFullyKnown ? outcomeOf(operation) : commandOf(operation, label, world);
  return hash(operation.pattern, operation.also, what);
}
