/** The secrets that a text or some files would give away, as harms. */

import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../os/errors";
import { isDescriptor, isStandardInput } from "../os/paths";
import { isTerminal } from "../os/terminal";
import { counted, sha256 } from "../os/text";
import { type Entry, isArchive, unpack } from "../secrets/archives";
import { findSecrets, type Secret } from "../secrets/detect";
import { isSearchable } from "../secrets/files";
import type { Call, Harm, Inspection } from "./vocabulary";

export const MEGABYTE = 1_000_000;
/** How much text one command may send and still be searched, which takes a few seconds. */
export const SEARCHED_MEGABYTES = 100;
const SHOWN_SECRETS = 5;

export interface Leak extends Secret {
  /** A path, or words such as `the body`. */
  where: string;
  /** More about the place, such as `commit 1a2b3c4`. */
  note?: string;
}

export function harmsOfLeaks(leaks: readonly Leak[]): Harm[] {
  const shown = leaks.slice(0, leaks.length > SHOWN_SECRETS + 1 ? SHOWN_SECRETS : undefined);
  const texts = shown.map(({ kind, where, line, note }) => {
    const place = line === undefined ? where : `${where}, line ${line}`;
    return `sends ${kind} in ${place}${note ? ` (${note})` : ""}`;
  });
  const more = shown.length < leaks.length ? [`sends ${counted(leaks.length - shown.length, "more secret")}`] : [];
  return [...texts, ...more].map((text) => ({ kind: "secret", text }));
}

export function leaksIn(text: string, where: string): Leak[] {
  return findSecrets(text, where).map((secret) => ({ ...secret, where }));
}

/** `where` is the path of the file that has this text, or words such as `the body`. */
export function secretsInText(text: string, where: string): Harm[] {
  return harmsOfLeaks(leaksIn(text, where));
}

export function unchecked(why: string): Harm {
  return { kind: "unchecked", text: `not searched for secrets, because ${why}` };
}

/** Searches what is piped in. What a person types at the terminal is their own affair. */
export function inspectInput({ stdin }: Pick<Call, "stdin">): Inspection {
  // The input of a script's step does not exist yet. The step is inspected again when it meets its shim.
  if (!stdin || isTerminal(0)) return {};
  const { text, problem } = stdin();
  const gaps = problem ? [unchecked(`its standard input ${problem}`)] : [];
  // The input has no name, so a line that sets a variable is what tells a piped `.env`.
  const leaks = findSecrets(text, /^(?:export )?[A-Z_]+=/m.test(text) ? ".env" : "").map((secret) => ({
    ...secret,
    where: "its input",
  }));
  return { harms: [...harmsOfLeaks(leaks), ...gaps], covers: sha256(text) };
}

/** twine, uv and gh expand a `*` themselves if the shell has left it. */
function expanded(path: string, cwd: string): string[] {
  return path.includes("*") ? (attempt(() => [...new Bun.Glob(path).scanSync({ cwd })]) ?? []) : [path];
}

/** A gem is an archive in an archive. */
const DEEPEST_ARCHIVE = 2;

/**
 * Archives are searched inside. A file that does not exist is left to the tool's own complaint, and standard input to
 * `inspectInput`. Any other pipe counts as unchecked, because reading it would take its content from the tool.
 */
export function secretsInFiles(paths: readonly string[], cwd: string, checkTime?: () => void): Harm[] {
  const tooLarge = `the files have more than ${SEARCHED_MEGABYTES} MB`;
  const leaks: Leak[][] = [];
  let gap: string | undefined;
  let bytesLeft = SEARCHED_MEGABYTES * MEGABYTE;

  function search(entry: Entry, archive?: string, depth = 0): void {
    checkTime?.();
    if (isArchive(entry.path) && depth < DEEPEST_ARCHIVE) {
      for (const inner of unpack(entry, bytesLeft)) search(inner, archive ?? entry.path, depth + 1);
    } else if (isSearchable(entry.path)) {
      bytesLeft -= entry.data.length;
      const found = leaksIn(new TextDecoder().decode(entry.data), entry.path);
      leaks.push(found.map((leak) => ({ ...leak, note: archive && `inside ${archive}` })));
    }
  }

  for (const path of new Set(paths.flatMap((each) => expanded(each, cwd)))) {
    if (isStandardInput(path) || (!isSearchable(path) && !isArchive(path))) continue;
    const file = resolve(cwd, path);
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (stats?.isFIFO() || (stats && isDescriptor(file))) gap ??= `${path} is a pipe that only the tool may read`;
      else if (!stats?.isFile()) continue;
      else if (stats.size > bytesLeft) gap ??= tooLarge;
      else search({ path, data: readFileSync(file) });
    } catch (error) {
      // Being out of time ends the whole search, and is not the fault of this file.
      checkTime?.();
      gap ??= error instanceof RangeError ? tooLarge : `${path} cannot be read`;
    }
  }
  return [...harmsOfLeaks(leaks.flat()), ...(gap ? [unchecked(gap)] : [])];
}
