/** The user's config and the projects' files for one directory, with whatever is wrong with them kept aside. */

import { join } from "node:path";
import { attempt, errorText } from "../os/errors";
import { readText } from "../os/files";
import { canonical, isPresent } from "../os/quick-files";
import { loosens } from "../policy/matching";
import { salvageWatching } from "../policy/parse";
import { idsNamedBy, type Naming, namingsOf, type Watching } from "../policy/patterns";
import type { PlacedRule } from "../policy/rules";
import { ruleWarnings } from "../policy/warnings";
import type { WatchEntry } from "../recognise/tables/watchlist";
import { configFile, projectToolsFile } from "../state/home";
import { inMainCheckout } from "../state/worktrees";
import { type LoadedConfig, placeRules } from "./config";
import {
  OFF_FILE,
  type Project,
  projectConfig,
  projectDirectories,
  RULES_FILE,
  readProject,
  trustedWatching,
} from "./projects";

export interface Settings extends Omit<LoadedConfig, "watching">, Watching {
  /** The directory itself, and the same place in the main checkout if it lies in a worktree. */
  directories: string[];
  projects: Project[];
  /** The rules in force. The `allow` and `ignore` rules of an untrusted file are left out. */
  rules: PlacedRule[];
  /** The globs under `protected`, from the config and the projects. */
  protected: string[];
  /** The trusted `.tollgate-off` that applies. */
  offFile?: string;
  /** Files with something that would loosen the gate, if they were trusted. */
  ignoredFiles: string[];
  /** Files whose watchlist waits for trust. */
  waitingWatchlists: string[];
  /** Projects' rules that name no pattern known here. */
  idleRules: PlacedRule[];
}

/** The watchlist for a directory: the user's, and those of the trusted projects around it. */
export function watchIn({ watching }: LoadedConfig): (directory: string) => readonly WatchEntry[] {
  if (!isPresent(projectToolsFile())) return () => watching.watch;
  const known = new Map<string, WatchEntry[]>();
  const find = (directory: string): WatchEntry[] => [...watching.watch, ...trustedWatching(canonical(directory)).watch];
  return (directory) => known.getOrInsertComputed(directory, find);
}

function addNamings(settings: Settings, named: readonly Naming[], trusted: boolean): void {
  settings.named = settings.named.concat(named.map((naming) => ({ ...naming, untrusted: !trusted })));
}

function addProject(settings: Settings, place: string): void {
  const project = readProject(place);
  const [file, offFile] = [join(place, RULES_FILE), join(place, OFF_FILE)];
  settings.projects.push(project);
  if (project.off && project.trusted) settings.offFile ??= offFile;
  if (project.off && !project.trusted) settings.ignoredFiles.push(offFile);

  const config = projectConfig(project);
  const rules = placeRules(config.rules, file, place, project.trusted);
  const inForce = rules.filter((rule) => rule.trusted || !loosens(rule));
  const watch = [...settings.watch, ...config.watch];
  if (inForce.length < rules.length) settings.ignoredFiles.push(file);
  if (config.watch.length > 0 && !project.trusted) settings.waitingWatchlists.push(file);
  settings.idleRules.push(...rules.filter((rule) => idsNamedBy(rule.pattern, watch).length === 0));
  settings.rules = settings.rules.concat(inForce);
  settings.protected = settings.protected.concat(config.protected);
  settings.warnings = settings.warnings.concat(ruleWarnings(config.rules, file, watch));
  addNamings(settings, namingsOf(inForce), project.trusted);
}

export function settingsFor(directory: string, loaded: LoadedConfig): Settings {
  const { config, watching } = loaded;
  const real = canonical(directory);
  const trusted = trustedWatching(real);
  const settings: Settings = {
    ...loaded,
    watch: [...watching.watch, ...trusted.watch],
    named: [...watching.named, ...trusted.named],
    directories: [real, inMainCheckout(real) ?? real],
    projects: [],
    rules: placeRules(config.rules, configFile(), "/", true),
    protected: config.protected,
    ignoredFiles: [],
    waitingWatchlists: [],
    idleRules: [],
  };
  for (const place of projectDirectories(real)) {
    try {
      addProject(settings, place);
    } catch (error) {
      settings.fault ??= errorText(error);
      const text = attempt(() => readText(join(place, RULES_FILE))) ?? "";
      addNamings(settings, salvageWatching(text).named, false);
    }
  }
  return settings;
}
