/** The per-directory files, `.tollgate-off` and `.tollgate.json`, and whether a person has trusted them. */

import { join } from "node:path";
import * as v from "valibot";
import { ancestors } from "../os/directories";
import { attempt } from "../os/errors";
import { list, remove } from "../os/files";
import { isPresent, linkTarget } from "../os/quick-files";
import { sha256 } from "../os/text";
import type { ProjectConfig } from "../policy/config";
import { WatchSchema } from "../policy/config";
import { parseProject } from "../policy/parse";
import { namingsOf, type Watching, watchedTools } from "../policy/patterns";
import { inHome, projectToolsFile } from "../state/home";
import { readRecord, writeRecord } from "../state/records";
import { inMainCheckout } from "../state/worktrees";
import { NamingSchema, readSettings } from "./config";

export const OFF_FILE = ".tollgate-off";
export const RULES_FILE = ".tollgate.json";

const TrustSchema = v.object({
  version: v.literal(1),
  path: v.string(),
  hash: v.string(),
  watch: v.optional(v.array(WatchSchema), []),
  named: v.optional(v.array(NamingSchema), []),
});

export interface Project {
  /** Its path, with every link resolved. */
  directory: string;
  off: boolean;
  rulesText?: string;
  /** The hash of the very text that was read, so that what is trusted is what is used. */
  hash: string;
  trusted: boolean;
}

function trustFile(directory: string): string {
  return inHome("trust", sha256(directory));
}

/** A damaged record counts as no trust, and `status` then says that the project is not trusted. */
function trustIn(directory: string): v.InferOutput<typeof TrustSchema> | undefined {
  const record = attempt(() => readRecord(TrustSchema, trustFile(directory)));
  return record?.path === directory ? record : undefined;
}

/** A worktree and its main checkout share trust. */
function namesOf(directory: string): string[] {
  const main = inMainCheckout(directory);
  return main === undefined ? [directory] : [directory, main];
}

export function readProject(directory: string): Project {
  const [offText, rulesText] = [OFF_FILE, RULES_FILE].map((name) => readSettings(join(directory, name)));
  const hash = sha256(JSON.stringify([offText ?? null, rulesText ?? null]));
  const trusted = namesOf(directory).some((name) => trustIn(name)?.hash === hash);
  return { directory, off: offText !== undefined, rulesText, hash, trusted };
}

/** The directories at or above a canonical directory that hold one of the two files, nearest first. */
export function projectDirectories(directory: string): string[] {
  const isNamed = (path: string): boolean => isPresent(path) || linkTarget(path) !== undefined;
  return ancestors(directory).filter((each) => [OFF_FILE, RULES_FILE].some((name) => isNamed(join(each, name))));
}

export function projectConfig({ directory, rulesText = "" }: Project): ProjectConfig {
  return parseProject(join(directory, RULES_FILE), rulesText);
}

/**
 * What the projects in and above a canonical directory watched when they were last trusted. Changing, breaking or
 * removing a project's file therefore takes nothing off the list.
 */
export function trustedWatching(directory: string): Watching {
  const places = isPresent(inHome("trust")) ? ancestors(directory) : [];
  const records = places.flatMap((place) => namesOf(place).map(trustIn).find(Boolean) ?? []);
  return { watch: records.flatMap(({ watch }) => watch), named: records.flatMap(({ named }) => named) };
}

/** The tools that a project watches also outside an agent, beyond those that are always watched. */
function toolsAddedBy({ watch, named }: Watching): string[] {
  const always = watchedTools({ watch: [], named: [] }, "outside");
  const byRules = watchedTools({ watch: [], named }, "outside").filter((tool) => !always.includes(tool));
  return [...watch.map(({ tool }) => tool), ...byRules];
}

/** The pass-through reads this list, since it cannot afford to look for projects' files. */
function listProjectTools(): void {
  const records = list(inHome("trust")).map((name) => attempt(() => readRecord(TrustSchema, inHome("trust", name))));
  const tools = [...new Set(records.flatMap((record) => (record ? toolsAddedBy(record) : [])))];
  if (tools.length > 0) writeRecord(projectToolsFile(), { version: 1, tools });
  else remove(projectToolsFile());
}

export function trust(project: Project): void {
  const { directory, hash } = project;
  const main = inMainCheckout(directory);
  const shared = main !== undefined && (!isPresent(trustFile(main)) || attempt(() => readProject(main).hash) === hash);
  const path = shared ? main : directory;
  const { watch, rules } = projectConfig(project);
  writeRecord(trustFile(path), { version: 1, path, hash, watch, named: namingsOf(rules) });
  listProjectTools();
}

/** Withdraws trust in and above a directory, also where the files are gone by now. Gives the directories it was for. */
export function untrust(directory: string): string[] {
  const trusted = ancestors(directory)
    .flatMap(namesOf)
    .filter((name) => isPresent(trustFile(name)));
  for (const name of trusted) remove(trustFile(name));
  if (trusted.length > 0) listProjectTools();
  return [...new Set(trusted)];
}
