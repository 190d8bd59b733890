import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "./errors";
import { canonical } from "./quick-files";

/** No file can be opened by a longer path, so the directories below that length are left out. */
const LONGEST_PATH = 4096;

const chains = new Map<string, readonly string[]>();

/** `directory` and those above it, nearest first. */
export function ancestors(directory: string): readonly string[] {
  return chains.getOrInsertComputed(directory, () => {
    const parent = dirname(directory.slice(0, LONGEST_PATH));
    return parent === directory ? [directory] : [directory, ...ancestors(parent)];
  });
}

/** The directories in `directory`, and the targets of its symlinks. */
export function subdirectories(directory: string, isWanted: (name: string) => boolean): string[] {
  const entries = attempt(() => readdirSync(directory, { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => !entry.isFile() && isWanted(entry.name))
    .map((entry) => (entry.isSymbolicLink() ? canonical(join(directory, entry.name)) : join(directory, entry.name)));
}
