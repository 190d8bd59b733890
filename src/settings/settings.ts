/** The user's config and the projects' files for one directory, with whatever is wrong with them kept aside. */

import { join } from "node:path";
import { attempt, errorText } from "../os/errors";
import { readText } from "../os/files";
import { canonical, isPresent } from "../os/quick-files";
import { globMatcher } from "../policy/glob";
import { salvageWatching } from "../policy/parse";
import { knownPatterns, type Watching } from "../policy/patterns";
import { recommendedRules } from "../policy/presets";
import { loosens, type PlacedRule } from "../policy/rules";
import type { WatchEntry } from "../recognise/tools/watchlist";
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
  trustedWatch,
} from "./projects";

export interface Settings extends Omit<LoadedConfig, "watching">, Watching {
  /** The names that the directory goes by. */
  directories: string[];
  projects: Project[];
  /** Those in force: an untrusted file's `allow` and `ignore` are left out. */
  rules: PlacedRule[];
  presetRules: PlacedRule[];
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
  const find = (directory: string): WatchEntry[] => [
    ...watching.watch,
    ...projectDirectories(canonical(directory)).flatMap(trustedWatch),
  ];
  return (directory) => known.getOrInsertComputed(directory, find);
}

/** Gives the branches that it protects. */
function addProject(settings: Settings, place: string): string[] {
  const project = readProject(place);
  const [file, offFile] = [join(place, RULES_FILE), join(place, OFF_FILE)];
  settings.projects.push(project);
  if (project.off && project.trusted) settings.offFile ??= offFile;
  if (project.off && !project.trusted) settings.ignoredFiles.push(offFile);

  const config = projectConfig(project);
  const rules = placeRules(config.rules, file, place, project.trusted);
  const inForce = rules.filter((rule) => rule.trusted || !loosens(rule));
  const ids = knownPatterns([...settings.watch, ...config.watch]).map(({ id }) => id);
  if (inForce.length < rules.length) settings.ignoredFiles.push(file);
  if (config.watch.length > 0 && !project.trusted) settings.waitingWatchlists.push(file);
  settings.idleRules.push(...rules.filter((rule) => !ids.some(globMatcher(rule.pattern))));
  settings.rules = settings.rules.concat(inForce);
  settings.named = settings.named.concat(inForce.map((rule) => rule.pattern));
  return config.protected;
}

export function settingsFor(directory: string, loaded: LoadedConfig): Settings {
  const { config, watching } = loaded;
  const real = canonical(directory);
  const settings: Settings = {
    ...loaded,
    watch: watchIn(loaded)(real),
    named: watching.named,
    directories: [real, inMainCheckout(real) ?? real],
    projects: [],
    rules: placeRules(config.rules, configFile(), "/", true),
    presetRules: [],
    ignoredFiles: [],
    waitingWatchlists: [],
    idleRules: [],
  };
  const protectedBranches = [...config.protected];
  for (const place of projectDirectories(real)) {
    try {
      protectedBranches.push(...addProject(settings, place));
    } catch (error) {
      settings.fault ??= errorText(error);
      const text = attempt(() => readText(join(place, RULES_FILE))) ?? "";
      settings.named = settings.named.concat(salvageWatching(text).named);
    }
  }
  if (config.preset) settings.presetRules = recommendedRules(protectedBranches, configFile());
  return settings;
}
