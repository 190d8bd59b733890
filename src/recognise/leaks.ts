/** The secrets that a text or some files would give away, as harms. */
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { counted } from "../os/text";
import { findSecrets, type Secret } from "../secrets/detect";
import { isSearchable } from "../secrets/files";
import type { Harm } from "./vocabulary";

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

/** Files that do not exist are left to the tool's own complaint. Reading a pipe would take its content from the tool. */
export function secretsInFiles(paths: readonly string[], cwd: string): Harm[] {
  const leaks: Leak[][] = [];
  const problems: Harm[] = [];
  let bytes = 0;
  for (const path of new Set(paths.filter(isSearchable))) {
    try {
      const file = resolve(cwd, path);
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile() || /^\/(?:dev|proc)\//.test(file)) continue;
      bytes += stats.size;
      if (bytes > SEARCHED_MEGABYTES * MEGABYTE) {
        problems.push(unchecked(`the files have more than ${SEARCHED_MEGABYTES} MB`));
        break;
      }
      leaks.push(leaksIn(readFileSync(file, "utf8"), path));
    } catch {
      problems.push(unchecked(`${path} cannot be read`));
    }
  }
  return [...harmsOfLeaks(leaks.flat()), ...problems.slice(0, 1)];
}
