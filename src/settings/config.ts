import { resolve } from "node:path";
import * as v from "valibot";
import { attempt, errorText, Fault } from "../os/errors";
import { readText } from "../os/files";
import { userHome } from "../os/paths";
import { canonical, isPresent, linkTarget } from "../os/quick-files";
import type { Config, Rule } from "../policy/config";
import { defaultConfig, WatchSchema } from "../policy/config";
import { parseConfig, salvageWatching } from "../policy/parse";
import type { Watching } from "../policy/patterns";
import { EVERY_PATTERN, watchingOf } from "../policy/patterns";
import type { PlacedRule } from "../policy/rules";
import { ruleWarnings } from "../policy/warnings";
import { configFile, inHome, lastWatchedFile } from "../state/home";
import { readRecord, writeRecord } from "../state/records";

export interface LoadedConfig {
  /** The defaults if there is a fault. */
  config: Config;
  fault?: string;
  warnings: readonly string[];
  /**
   * What is watched. If the config is broken, this includes what it watched before, so that breaking it lets nothing
   * through.
   */
  watching: Watching;
}

/** Releases before 0.3.0 stored only the pattern. */
export const NamingSchema = v.union([
  v.object({ pattern: v.string(), agent: v.optional(v.boolean()) }),
  v.pipe(
    v.string(),
    v.transform((pattern) => ({ pattern })),
  ),
]);

const WatchingSchema = v.object({ version: v.literal(1), watch: v.array(WatchSchema), named: v.array(NamingSchema) });

/** Undefined if there is no such file. A link to nothing is a fault: its rules would be gone without a word. */
export function readSettings(file: string): string | undefined {
  const text = readText(file);
  if (text === undefined && linkTarget(file) !== undefined)
    throw new Fault(`${file} is a link to nothing: repair or remove it`);
  return text;
}

/** No record means that nothing more was watched. One that cannot be read may have named any pattern. */
function lastWatched(): Watching {
  const record = attempt(() => readRecord(WatchingSchema, lastWatchedFile()));
  if (record) return { watch: record.watch, named: record.named };
  return { watch: [], named: isPresent(lastWatchedFile()) ? EVERY_PATTERN : [] };
}

function remember(watching: Watching): void {
  if (isPresent(inHome()) && !Bun.deepEquals(lastWatched(), watching))
    writeRecord(lastWatchedFile(), { version: 1, ...watching });
}

/** A missing file is the default config. */
export function tryConfig(): LoadedConfig {
  const file = configFile();
  let text: string | undefined;
  try {
    text = readSettings(file);
    const config = parseConfig(file, text ?? "");
    const watching = watchingOf(config);
    if (text?.trim() === "") {
      const warning = `${file} is empty, so no rule or watchlist of yours applies: restore it, or write {} in it`;
      return { config, watching, warnings: [warning] };
    }
    attempt(() => remember(watching));
    return { config, watching, warnings: ruleWarnings(config.rules, file, config.watch) };
  } catch (error) {
    const [before, now] = [lastWatched(), salvageWatching(text ?? "")];
    const watching = { watch: [...before.watch, ...now.watch], named: [...before.named, ...now.named] };
    return { config: defaultConfig(), fault: errorText(error), watching, warnings: [] };
  }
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
