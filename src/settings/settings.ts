/** The user's config and the projects' files for one directory, with whatever is wrong with them kept aside. */
import { join } from "node:path";
import { errorText } from "../os/errors";
import { canonical } from "../os/quick-files";
import { type Config, defaultConfig } from "../policy/config";
import { loosens, type PlacedRule } from "../policy/rules";
import { inMainCheckout } from "../state/worktrees";
import { loadConfig, userRules } from "./config";
import { OFF_FILE, type Project, projectDirectories, projectRules, RULES_FILE, readProject } from "./projects";

export interface LoadedConfig {
  /** The defaults if there is a fault. */
  config: Config;
  fault?: string;
}

export interface Settings extends LoadedConfig {
  /** The names that the directory goes by. */
  directories: string[];
  projects: Project[];
  /** Those in force: an untrusted file's `allow` and `ignore` are left out. */
  rules: PlacedRule[];
  /** The trusted `.tollgate-off` that applies. */
  offFile?: string;
  /** Files with something that would loosen the gate, if they were trusted. */
  ignoredFiles: string[];
}

export function tryConfig(): LoadedConfig {
  try {
    return { config: loadConfig() };
  } catch (error) {
    return { config: defaultConfig(), fault: errorText(error) };
  }
}

export function settingsFor(directory: string, loaded: LoadedConfig): Settings {
  const real = canonical(directory);
  const directories = [real, inMainCheckout(real) ?? real];
  const settings: Settings = {
    ...loaded,
    directories,
    projects: [],
    rules: userRules(loaded.config),
    ignoredFiles: [],
  };
  for (const place of projectDirectories(real)) {
    try {
      const project = readProject(place);
      settings.projects.push(project);
      if (project.off && project.trusted) settings.offFile ??= join(place, OFF_FILE);
      if (project.off && !project.trusted) settings.ignoredFiles.push(join(place, OFF_FILE));
      const rules = projectRules(project, loaded.config.watch);
      const inForce = rules.filter((rule) => rule.trusted || !loosens(rule));
      if (inForce.length < rules.length) settings.ignoredFiles.push(join(place, RULES_FILE));
      settings.rules = settings.rules.concat(inForce);
    } catch (error) {
      settings.fault ??= errorText(error);
    }
  }
  return settings;
}
