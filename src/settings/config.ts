import { resolve } from "node:path";
import { readText } from "../os/files";
import { userHome } from "../os/paths";
import { canonical } from "../os/quick-files";
import type { Config, Rule } from "../policy/config";
import { parseConfig } from "../policy/parse";
import type { PlacedRule } from "../policy/rules";
import { configFile } from "../state/home";

/** A missing file is the default config; an unusable one is a fault. */
export function loadConfig(): Config {
  return parseConfig(configFile(), readText(configFile()) ?? "");
}

/** Operations carry canonical directories, so the part of the glob before its first wildcard becomes one too. */
function anchor(glob: string, base: string): string {
  if (glob.startsWith("*")) return glob;
  const absolute = resolve(
    base,
    glob.replace(/^~(?=\/|$)/, () => userHome()),
  );
  const wildcard = absolute.search(/\/[^/]*[*?]/);
  if (wildcard < 0) return canonical(absolute);
  return wildcard === 0 ? absolute : canonical(absolute.slice(0, wildcard)) + absolute.slice(wildcard);
}

/** `base` is what a relative `directory` starts from. */
export function placeRules(rules: readonly Rule[], file: string, base: string, trusted: boolean): PlacedRule[] {
  return rules.map((rule, index) => ({
    ...rule,
    ...(rule.directory !== undefined && { directory: anchor(rule.directory, base) }),
    file,
    number: index + 1,
    trusted,
  }));
}

export function userRules(config: Config): PlacedRule[] {
  return placeRules(config.rules, configFile(), "/", true);
}
