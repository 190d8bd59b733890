/** The per-directory files, `.tollgate-off` and `.tollgate.json`, and whether a person has trusted them. */

import { join } from "node:path";
import * as v from "valibot";
import { ancestors } from "../os/directories";
import { attempt } from "../os/errors";
import { readText, remove } from "../os/files";
import { isPresent } from "../os/quick-files";
import { sha256 } from "../os/text";
import type { Config } from "../policy/config";
import { parseProjectRules } from "../policy/parse";
import type { PlacedRule } from "../policy/rules";
import { inHome } from "../state/home";
import { readRecord, writeRecord } from "../state/records";
import { inMainCheckout } from "../state/worktrees";
import { placeRules } from "./config";

export const OFF_FILE = ".tollgate-off";
export const RULES_FILE = ".tollgate.json";

const TrustSchema = v.object({ version: v.literal(1), path: v.string(), hash: v.string() });

export interface Project {
  /** Canonical. */
  directory: string;
  off: boolean;
  rulesText?: string;
  /** Of the very text above, so that what is trusted is what is used. */
  hash: string;
  trusted: boolean;
}

function trustFile(directory: string): string {
  return inHome("trust", sha256(directory));
}

function trustedHash(directory: string): string | undefined {
  const record = attempt(() => readRecord(TrustSchema, trustFile(directory)));
  return record?.path === directory ? record.hash : undefined;
}

/** A worktree and its main checkout share trust. */
function namesOf(directory: string): string[] {
  const main = inMainCheckout(directory);
  return main === undefined ? [directory] : [directory, main];
}

export function readProject(directory: string): Project {
  const [offText, rulesText] = [OFF_FILE, RULES_FILE].map((name) => readText(join(directory, name)));
  const hash = sha256(JSON.stringify([offText ?? null, rulesText ?? null]));
  const trusted = namesOf(directory).some((name) => trustedHash(name) === hash);
  return { directory, off: offText !== undefined, rulesText, hash, trusted };
}

/** Those in or above a canonical directory that hold one of the files, nearest first. */
export function projectDirectories(directory: string): string[] {
  return ancestors(directory).filter((each) => [OFF_FILE, RULES_FILE].some((name) => isPresent(join(each, name))));
}

export function projectRules({ directory, rulesText, trusted }: Project, watch: Config["watch"]): PlacedRule[] {
  const file = join(directory, RULES_FILE);
  return rulesText === undefined ? [] : placeRules(parseProjectRules(file, rulesText, watch), file, directory, trusted);
}

export function trust({ directory, hash }: Project): void {
  const main = inMainCheckout(directory);
  const shared = main !== undefined && (!isPresent(trustFile(main)) || attempt(() => readProject(main).hash) === hash);
  const path = shared ? main : directory;
  writeRecord(trustFile(path), { version: 1, path, hash });
}

/** Withdraws trust in and above a directory, also where the files are gone by now. Gives the directories it was for. */
export function untrust(directory: string): string[] {
  const trusted = ancestors(directory)
    .flatMap(namesOf)
    .filter((name) => isPresent(trustFile(name)));
  for (const name of trusted) remove(trustFile(name));
  return [...new Set(trusted)];
}
