/** Adds a rule to the user's config, or takes one out, and leaves every other byte as it was. */
import { checkWritable, readDotfile, writeDotfile } from "../os/dotfiles";
import { Fault } from "../os/errors";
import { writeAtomically } from "../os/files";
import { withLock } from "../os/lock";
import { withTilde } from "../os/paths";
import { isPresent } from "../os/quick-files";
import { counted } from "../os/text";
import type { Config, Rule } from "../policy/config";
import { parseConfig } from "../policy/parse";
import { describeRule } from "../policy/rules";
import { ruleInWords } from "../policy/wording";
import { configFile, inHome } from "../state/home";
import { tryConfig } from "./config";
import { append, cutOut, member, readTree } from "./json-edit";

export interface NumberedRule extends Rule {
  /** Its position in the config, from 1. */
  number: number;
}

/** `bytes` has one character to a byte, as the editing functions need it. */
function configIn(bytes: string): Config {
  return parseConfig(configFile(), new TextDecoder().decode(Buffer.from(bytes, "latin1")));
}

/** A config that is broken before the change, or would be after it, is left as it is. */
function changeConfig(change: (bytes: string, config: Config) => string): Config {
  const file = configFile();
  return withLock(inHome("locks", "config"), () => {
    const before = readDotfile(file) ?? "";
    const after = change(before, configIn(before));
    const config = configIn(after);
    if (after === before) return config;
    checkWritable(file, "make it writable, or edit the rules where the file comes from");
    if (isPresent(file)) writeDotfile(file, after);
    else writeAtomically(file, Buffer.from(after, "latin1"));
    // Loading the config records what is watched now, for a time when the config is broken.
    tryConfig();
    return config;
  });
}

function withRule(bytes: string, rule: Rule): string {
  const root = readTree(configFile(), bytes, { allowTrailingComma: true });
  // The file is empty, or holds only comments.
  if (!root) return withRule(`${bytes}${/[^\n]$/.test(bytes) ? "\n" : ""}{}\n`, rule);
  const rules = member(root, "rules");
  return rules ? append(bytes, rules, rule) : append(bytes, root, [rule], "rules");
}

/** Adds those that the config does not have yet, and gives all of them with their numbers. */
export function addRules(rules: readonly Rule[]): NumberedRule[] {
  const wanted = [...new Map(rules.map((rule) => [describeRule(rule), rule])).values()];
  const numberIn = (config: Config, rule: Rule): number =>
    config.rules.map(describeRule).indexOf(describeRule(rule)) + 1;
  const config = changeConfig((bytes, old) =>
    wanted.filter((rule) => numberIn(old, rule) === 0).reduce(withRule, bytes),
  );
  return wanted.map((rule) => ({ ...rule, number: numberIn(config, rule) }));
}

export function additionInWords(rule: NumberedRule): string[] {
  return [
    `Added rule ${rule.number}: ${ruleInWords(rule)}.`,
    `It can be removed with \`tollgate rules --remove ${rule.number}\`.`,
  ];
}

/** Gives the rule that was removed. */
export function removeRule(number: number): Rule {
  const file = configFile();
  let removed: Rule | undefined;
  changeConfig((bytes, { rules }) => {
    removed = rules[number - 1];
    const node = member(readTree(file, bytes, { allowTrailingComma: true }), "rules")?.children?.[number - 1];
    if (node) return cutOut(bytes, node);
    const known = `${withTilde(file)} has ${counted(rules.length, "rule")}`;
    throw new Fault(`there is no rule ${number}, as ${known}`, "`tollgate rules` lists the rules with their numbers.");
  });
  return removed as Rule;
}
