import { readLast } from "../../audit/query";
import { closeParts, type Logged, openParts } from "../../audit/read";
import { Fault } from "../../os/errors";
import { withTilde, workingDirectory } from "../../os/paths";
import { counted } from "../../os/text";
import { describeRule, type PlacedRule } from "../../policy/rules";
import { ruleInWords } from "../../policy/wording";
import { tryConfig } from "../../settings/config";
import { removeRule } from "../../settings/edit-rules";
import { type Settings, settingsFor } from "../../settings/settings";
import { configFile } from "../../state/home";
import { command, JSON_FLAG, UsageError } from "../command";
import { out, printJson, printLines, terminalWidth, wrapped } from "../output";
import { refuseInsideAgent } from "../person";

interface ListedRule extends PlacedRule {
  text: string;
  /** How many log entries name it. Null for an `ignore` rule, whose commands are not logged. */
  used: number | null;
}

/** The decisions in which a rule had the last word, or asked the question. */
function isDecidedByRule({ decision, rule }: Logged): boolean {
  // The command that was answered with `always` names the new rule, but it was the person who allowed it.
  if (String(rule).includes(" (allow ")) return decision === "allowed-rule";
  return !["allowed-off", "allowed-paused", "error"].includes(decision);
}

/** A rule's number changes when one above it is removed, so its uses are counted by its file and its keys. */
function usesByRule(): Map<string, number> {
  const uses = new Map<string, number>();
  const count = ({ rule }: Logged): void => {
    const name = String(rule).replace(/^rule \d+ in /, "");
    uses.set(name, (uses.get(name) ?? 0) + 1);
  };
  const parts = openParts();
  readLast(parts, isDecidedByRule, Number.POSITIVE_INFINITY, {
    entries: (batch) => batch.forEach(count),
    damaged() {},
  });
  closeParts(parts);
  return uses;
}

function listed({ rules }: Settings): ListedRule[] {
  const uses = usesByRule();
  return rules.map((rule) => ({
    ...rule,
    text: ruleInWords(rule),
    used: rule.action === "ignore" ? null : (uses.get(`${rule.file} (${describeRule(rule)})`) ?? 0),
  }));
}

function linesOf({ number, text, used, reason }: ListedRule): string[] {
  const uses = used === null ? "" : used === 0 ? " (never used)" : ` (used ${counted(used, "time")})`;
  const line = `${text}${uses}.${reason ? ` Reason: ${reason}` : ""}`;
  return wrapped(`${String(number).padStart(3)}  `, line, terminalWidth() ?? Number.MAX_SAFE_INTEGER);
}

function printRules(rules: readonly ListedRule[], { config, ignoredFiles }: Settings): void {
  if (rules.length === 0) out.log("There are no rules. Answer `always` to a question, or run `tollgate allow <id>`.");
  for (const [file, own] of Map.groupBy(rules, (rule) => rule.file)) {
    printLines([`${withTilde(file)}:`, ...own.flatMap(linesOf)]);
  }
  printLines(ignoredFiles.map((file) => `${withTilde(file)} is not trusted, so what it allows is ignored.`));
  if (config.preset) out.log("Where no rule matches, the preset allows feature work and local changes.");
  if (rules.some(({ file }) => file === configFile()))
    out.log("To remove one of yours, run `tollgate rules --remove <number>`.");
}

function remove(typed: string, json: boolean | undefined): void {
  refuseInsideAgent("rules --remove");
  if (!/^[1-9]\d*$/.test(typed))
    throw new UsageError("--remove takes the number of a rule, as `tollgate rules` lists it");
  const number = Number(typed);
  const rule = removeRule(number);
  if (json) printJson({ file: configFile(), removed: { ...rule, number, text: ruleInWords(rule) } });
  else
    printLines([
      `Removed rule ${number}: ${ruleInWords(rule)}.`,
      ...(number <= tryConfig().config.rules.length ? ["The rules below it have moved up by one."] : []),
    ]);
}

export default command({
  description: "List your rules and how often each was used, or remove one",
  examples: ["tollgate rules", "tollgate rules --remove 2"],
  args: {
    remove: { type: "string", valueHint: "number", description: "Remove the rule with this number from your config" },
    ...JSON_FLAG,
  },
  run(args) {
    if (args.remove !== undefined) return remove(args.remove, args.json);
    const settings = settingsFor(workingDirectory(), tryConfig());
    if (settings.fault) throw new Fault(settings.fault);
    const rules = listed(settings);
    if (args.json) printJson(rules);
    else printRules(rules, settings);
    for (const warning of settings.warnings) out.warn(warning);
  },
});
