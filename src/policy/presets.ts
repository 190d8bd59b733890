import type { Operation } from "../recognise/vocabulary";
import type { Rule } from "./config";
import { matchingRules, mayTouch } from "./matching";

export const PRESETS = ["branches", "recommended"] as const;

/** These are written into the config. A branch glob never covers a tag, so `default_action` decides about tags. */
export const BRANCHES_RULES: readonly Rule[] = [
  { pattern: "git-push", branch: "*", safe: true, action: "allow" },
  { pattern: "git-push-force", branch: "*", lease: true, safe: true, action: "allow" },
  { pattern: "git-push", branch: "@default", action: "prompt" },
  { pattern: "gh-pr-create", safe: true, action: "allow" },
];

/** The recommended preset, as one directory has it. */
export interface Preset {
  /** The config that chose it. */
  file: string;
  /** The globs under `protected`, from the config and the projects' files. */
  protected: readonly string[];
}

const PROTECTED_BRANCHES: readonly string[] =
  "@default main master trunk develop staging prod production stable gh-pages release/* release-*".split(" ");

const FEATURE_WORK: readonly Rule[] = [
  { pattern: "git-push", branch: "*", safe: true, action: "allow" },
  { pattern: "git-push-force", branch: "*", safe: true, action: "allow" },
  { pattern: "git-push-delete", branch: "*", safe: true, action: "allow" },
  { pattern: "gh-pr-create", safe: true, action: "allow" },
  { pattern: "gh-pr-edit", safe: true, action: "allow" },
  { pattern: "glab-mr-create", safe: true, action: "allow" },
  { pattern: "glab-mr-edit", safe: true, action: "allow" },
];

/** The preset allows every write to a local target, even a harmful one such as dropping a table. */
const LOCAL_WORK: Rule = { pattern: "*", safe: false, action: "ignore" };

/** The destinations that are protected branches, or that stand for refs which may be. */
export function protectedRefs(operation: Operation, more: readonly string[]): string[] {
  const globs = [...PROTECTED_BRANCHES, ...more].filter((glob) => mayTouch(glob, operation));
  const isProtected = (ref: string): boolean =>
    globs.some((glob) => mayTouch(glob, { ...operation, destinations: [ref] }));
  return (operation.destinations ?? []).filter(isProtected);
}

function ruleFor(operation: Operation, preset: Preset): Rule | undefined {
  if (operation.target?.local) return LOCAL_WORK;
  const [rule] = matchingRules(operation, { directories: [], insideAgent: false }, FEATURE_WORK);
  if (!rule || operation.unusual) return undefined;
  if (rule.branch === undefined) return rule;
  const isConfiguredRemote = operation.remote?.name !== undefined;
  return isConfiguredRemote && protectedRefs(operation, preset.protected).length === 0 ? rule : undefined;
}

/** The rule by which the preset frees an operation, as long as no harm stops it. `number` counts from 1. */
export function presetRuleFor(operation: Operation, preset: Preset): (Rule & { number: number }) | undefined {
  const rule = ruleFor(operation, preset);
  return rule && { ...rule, number: [...FEATURE_WORK, LOCAL_WORK].indexOf(rule) + 1 };
}
