import { toJsonSchema } from "@valibot/to-json-schema";
import { applyEdits, modify } from "jsonc-parser";
import { readText, writeAtomically } from "../os/files";
import { canonical, isPresent, linkTarget } from "../os/quick-files";
import { ConfigSchema, type Rule } from "../policy/config";
import { parseConfig } from "../policy/parse";
import { describeRule } from "../policy/rules";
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

/** The rules that the config lacks. */
export function missingRules(rules: readonly Rule[]): Rule[] {
  const present = parseConfig(configFile(), readText(configFile()) ?? "").rules.map(describeRule);
  return rules.filter((rule) => !present.includes(describeRule(rule)));
}

/** Keeps the file's other settings and comments, and a symlink in its place. */
export function appendRules(rules: readonly Rule[]): void {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const text = rules.reduce(
    (before, rule) => applyEdits(before, modify(before, ["rules", -1], rule, { formattingOptions })),
    readText(configFile()) ?? "",
  );
  parseConfig(configFile(), text);
  writeAtomically(canonical(configFile()), text);
}
