import { toJsonSchema } from "@valibot/to-json-schema";
import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import { writeAtomically } from "../os/files";
import { canonical, isPresent, linkTarget } from "../os/quick-files";
import { ConfigSchema } from "../policy/config";
import { parseConfig } from "../policy/parse";
import { BRANCHES_RULES, type PRESETS } from "../policy/presets";
import { describeRule } from "../policy/rules";
import { readSettings, tryConfig } from "../settings/config";
import { configFile, inHome } from "../state/home";

const SCHEMA_FILE = "config.schema.json";

function configJsonSchema(): string {
  return `${JSON.stringify(toJsonSchema(ConfigSchema, { typeMode: "input", ignoreActions: ["check"] }), null, 2)}\n`;
}

/** Refreshes the schema for editors, and writes a config only where there is none. */
export function writeDefaults(): void {
  writeAtomically(inHome(SCHEMA_FILE), configJsonSchema());
  if (isPresent(configFile()) || linkTarget(configFile()) !== undefined) return;
  const config = { $schema: `./${SCHEMA_FILE}`, default_action: "prompt", rules: [] };
  writeAtomically(configFile(), `${JSON.stringify(config, null, 2)}\n`);
}

export interface PresetChange {
  edits: [path: JSONPath, value: unknown][];
  /** What is added, for a person. */
  lines: string[];
  /** It switches on every built-in pattern. */
  watchesAll?: boolean;
}

/** Undefined if the config has all of it already. */
export function planPreset(preset: (typeof PRESETS)[number]): PresetChange | undefined {
  const config = parseConfig(configFile(), readSettings(configFile()) ?? "");
  if (preset === "recommended") {
    return config.preset ? undefined : { edits: [[["preset"], preset]], lines: [`preset ${preset}`], watchesAll: true };
  }
  const present = config.rules.map(describeRule);
  const missing = BRANCHES_RULES.filter((rule) => !present.includes(describeRule(rule)));
  const edits = missing.map((rule): PresetChange["edits"][number] => {
    // Earlier releases wrote these rules without `safe`. Left as it is, such a rule would go on allowing harm.
    const earlier = present.indexOf(describeRule({ ...rule, safe: undefined }));
    return earlier < 0 ? [["rules", -1], rule] : [["rules", earlier, "safe"], true];
  });
  return missing.length > 0 ? { edits, lines: missing.map(describeRule) } : undefined;
}

/** Keeps the file's other settings and comments, and a symlink in its place. An undefined value removes the key. */
export function editConfig(edits: PresetChange["edits"]): void {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const text = edits.reduce(
    (before, [path, value]) => applyEdits(before, modify(before, path, value, { formattingOptions })),
    readSettings(configFile()) ?? "",
  );
  parseConfig(configFile(), text);
  writeAtomically(canonical(configFile()), text);
  // Loading the config records what is watched now, for a time when the config is broken.
  tryConfig();
}
